extends "res://soldier.gd"
## It runs in a circle, rests and crouches. Only the server moves it.

var time := 0.0


func _physics_process(delta: float) -> void:
	if not multiplayer.is_server():
		return
	time += delta
	var runs := fmod(time, 5.0) < 3.5 and not character.is_dead
	if runs:
		rotation.y += 1.6 * delta
	move(Vector2.UP if runs else Vector2.ZERO, fmod(time, 7.0) > 5.5, delta)


func spawn_point() -> Vector3:
	return Vector3(0.0, 0.1, -3.0)
