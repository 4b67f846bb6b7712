extends SceneTree
## Runs the demo with a bot for a player, whose hits are found by Godot's own ray. A client prints its counts as JSON.

const Main := preload("res://main.gd")
## Metres. Godot's ray is in single precision, so it goes no further than it must.
const REACH := 60.0
## Metres within which a bot holds its fire. Bodies pass through each other, and Godot's ray has another rule for a muzzle
## that is inside a hitbox.
const ELBOW_ROOM := 2.0
## On a layer of its own, which nothing else collides with.
const REFERENCE_LAYER := 1 << 9

var main: Node3D = load("res://main.tscn").instantiate()
var hitreg: HitregMatch = main.get_node("HitregMatch")
var wanted := int(Main.option("hits", "0"))
var random := RandomNumberGenerator.new()
var counts := {"shots": 0, "seen_hits": 0, "confirmed": 0, "wrong_box": 0, "lost": 0, "phantom": 0, "refused": {}}
## By shot, the body and the hitbox that Godot's ray has met.
var seen: Dictionary[int, Array] = {}
var colliders: Dictionary[HitregHitbox, RID] = {}
var target: Node3D
var until_change := 0.0
var until_end := 2.0


func _initialize() -> void:
	Engine.max_fps = int(Main.option("fps", "144"))
	hitreg.weapon_file = "res://test/range.toml"
	hitreg.debug_view = false
	hitreg.record_path = Main.option("record", "")
	# Nobody dies, as in the range.
	hitreg.hit.connect(func(hit: Dictionary) -> void: hit.damage = 0.0)
	hitreg.shot_fired.connect(on_shot_fired)
	hitreg.hit_confirmed.connect(on_hit_confirmed)
	hitreg.shot_refused.connect(func(refusal: Dictionary) -> void: counts.refused[refusal.reason] = counts.refused.get(refusal.reason, 0) + 1)
	hitreg.ended.connect(func(reason: String) -> void: push_error(reason); quit(1))
	node_added.connect(on_node_added)
	root.add_child(main)


## Gives another model its rig, and the demo's names for its clips.
func on_node_added(node: Node) -> void:
	if node is HitregCharacter:
		node.rig_file = Main.option("rig", "")
	elif node is AnimationPlayer and Main.option("rig", ""):
		var library: AnimationLibrary = node.get_animation_library("")
		for role: String in ["idle", "run", "crouch"]:
			var clip := Main.option(role, "").trim_suffix("_Loop")
			var animation := library.get_animation(clip if library.has_animation(clip) else library.get_animation_list()[0])
			animation.loop_mode = Animation.LOOP_LINEAR
			library.add_animation(role, animation)


func _process(delta: float) -> bool:
	var characters := get_nodes_in_group("hitreg_characters")
	var own := characters.filter(func(character: HitregCharacter) -> bool: return character.is_local)
	if own and (characters.size() == 3 or counts.shots > 0):
		play(own[0], characters, delta)
	if wanted > 0 and counts.seen_hits >= wanted:
		until_end -= delta
	if until_end < 0.0 and wanted > 0:
		wanted = 0
		counts.lost = seen.size()
		print(JSON.stringify(counts))
	return false


func play(own: HitregCharacter, characters: Array[Node], delta: float) -> void:
	var body: Node3D = own.get_parent()
	until_change -= delta
	if until_change < 0.0 or not is_instance_valid(target):
		until_change = random.randf_range(0.2, 1.0)
		var others := characters.filter(func(other: Node) -> bool: return other != own)
		target = others[random.randi() % others.size()].get_parent()
		var way := Vector3(random.randf_range(-9.0, 9.0), 0.0, random.randf_range(-9.0, 9.0)) - body.position
		way = body.basis.inverse() * way
		own.walk = Vector2(way.x, way.z) if random.randf() < 0.8 else Vector2.ZERO
		# The commonest slip, which must change nothing.
		target.clips.play("run")
		own.buttons = [0, 0, 0, 1, 2][random.randi() % 5]
	var hitboxes := target.find_children("*", "HitregHitbox", true, false)
	if hitboxes:
		var error := Vector3(random.randfn(), random.randfn(), random.randfn()) * 0.06
		var aim: Vector3 = hitboxes[random.randi() % hitboxes.size()].global_position + error - own.eye.global_position
		body.rotation.y = atan2(-aim.x, -aim.z)
		own.eye.rotation.x = asin(aim.normalized().y)
	var is_near := func(other: Node) -> bool: return other != own and other.get_parent().position.distance_to(body.position) < ELBOW_ROOM
	own.trigger = counts.seen_hits < wanted and not characters.any(is_near)


func on_shot_fired(shot: Dictionary) -> void:
	if not shot.has("ends"):
		return
	counts.shots += 1
	var space := main.get_world_3d().direct_space_state
	var query := PhysicsRayQueryParameters3D.create(shot.muzzle, shot.muzzle + shot.muzzle.direction_to(shot.ends[0]) * REACH)
	var excluded: Array[RID] = []
	for character in get_nodes_in_group("hitreg_characters"):
		excluded.append(character.get_parent().get_rid())
		for hitbox: HitregHitbox in character.get_parent().find_children("*", "HitregHitbox", true, false):
			var collider := place_collider(hitbox)
			if character.is_local:
				excluded.append(collider)
	query.exclude = excluded
	var met := space.intersect_ray(query)
	if met and met.collider is HitregHitbox:
		var body: Node = met.collider
		while not body is CharacterBody3D:
			body = body.get_parent()
		seen[shot.shot] = [body, String(met.collider.name)]
		counts.seen_hits += 1


## Puts a shape where Godot has drawn the hitbox's node, which follows its bone.
func place_collider(hitbox: HitregHitbox) -> RID:
	if not colliders.has(hitbox):
		var made := PhysicsServer3D.body_create()
		PhysicsServer3D.body_set_mode(made, PhysicsServer3D.BODY_MODE_STATIC)
		PhysicsServer3D.body_add_shape(made, hitbox.shape.get_rid())
		PhysicsServer3D.body_attach_object_instance_id(made, hitbox.get_instance_id())
		PhysicsServer3D.body_set_collision_layer(made, REFERENCE_LAYER)
		PhysicsServer3D.body_set_collision_mask(made, 0)
		PhysicsServer3D.body_set_space(made, main.get_world_3d().space)
		colliders[hitbox] = made
	PhysicsServer3D.body_set_state(colliders[hitbox], PhysicsServer3D.BODY_STATE_TRANSFORM, hitbox.global_transform)
	return colliders[hitbox]


func on_hit_confirmed(hit: Dictionary) -> void:
	var met: Array = seen.get(hit.shot, [null])
	if met[0] == hit.victim:
		counts["confirmed" if met[1] == hit.hitbox else "wrong_box"] += 1
		seen.erase(hit.shot)
	elif met[0] == null:
		counts.phantom += 1
