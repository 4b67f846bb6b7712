extends CharacterBody3D
## What the players and the guard share. It runs as in a game for one, and hitreg shows the result to every client.

const SPEED := 5.0
const GRAVITY := 18.0
const FULL_HEALTH := 100.0

@onready var character: HitregCharacter = $HitregCharacter
@onready var clips: AnimationPlayer = $Model.find_child("AnimationPlayer")


func _ready() -> void:
	character.state = FULL_HEALTH
	character.hurt.connect(_on_hurt)


func move(walk: Vector2, crouches: bool, delta: float) -> void:
	var wanted := basis * Vector3(walk.x, 0.0, walk.y) * (SPEED / 2.0 if crouches else SPEED)
	velocity = velocity.move_toward(Vector3(wanted.x, velocity.y, wanted.z), (50.0 if is_on_floor() else 5.0) * delta)
	velocity.y -= GRAVITY * delta
	move_and_slide()
	var clip := "dead" if character.is_dead else "crouch" if crouches else "run" if walk else "idle"
	if clip != clips.assigned_animation and not character.is_replaying:
		clips.play(clip, 0.15)


func spawn_point() -> Vector3:
	return Vector3(randf_range(-6.0, 6.0), 0.1, 8.0)


func _on_hurt(hit: Dictionary) -> void:
	character.state -= hit.damage
	if character.state <= 0.0:
		character.die()
		await get_tree().create_timer(2.0).timeout
		character.state = FULL_HEALTH
		character.respawn(spawn_point())
