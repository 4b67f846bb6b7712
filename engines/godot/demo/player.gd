extends "res://soldier.gd"

enum { JUMP = 1, CROUCH = 2 }

@onready var eye: Camera3D = $Eye


func _unhandled_input(event: InputEvent) -> void:
	if not character.is_local:
		return
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotation.y -= event.relative.x * 0.002
		eye.rotation.x = clampf(eye.rotation.x - event.relative.y * 0.002, -1.5, 1.5)
	elif event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		character.weapon = "grenade" if event.button_index == MOUSE_BUTTON_RIGHT else "rifle"
		character.trigger = event.pressed
	elif event is InputEventKey:
		character.walk = Vector2(held(KEY_D) - held(KEY_A), held(KEY_S) - held(KEY_W))
		character.buttons = JUMP * held(KEY_SPACE) + CROUCH * held(KEY_C)
		if held(KEY_R):
			character.reload()
		if held(KEY_ESCAPE):
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _process(_delta: float) -> void:
	$Model.visible = not character.is_local
	$Status.visible = character.is_local
	$Status.text = "Health %d   Rounds %d" % [maxf(character.state, 0.0), character.weapon_state.get("ammunition", 0)]


func held(key: Key) -> int:
	return int(Input.is_physical_key_pressed(key))


func _on_stepped(walk: Vector2, buttons: int, delta: float) -> void:
	if buttons & JUMP and is_on_floor():
		velocity.y = 6.0
	eye.position.y = 1.25 if buttons & CROUCH else 1.65
	move(walk, buttons & CROUCH, delta)
