extends SceneTree
## Tests of the addon. Each peer is a world of its own in this process, and they talk over loopback.

const FAR_AWAY := Vector3(-12.0, 0.0, -12.0)

var views: Array[SubViewport] = []
var port := 0


func _initialize() -> void:
	Engine.max_fps = 144
	await process_frame
	for method in get_script().get_script_method_list():
		if method.name.begins_with("test_"):
			await call(method.name)
			while views:
				leave(views.back().get_child(0))
			await wait(0.1)
	quit()


func expect(is_true: bool, what: Variant) -> void:
	if not is_true:
		push_error("Not as expected: %s" % [what])


func wait(seconds: float) -> void:
	await create_timer(seconds).timeout


func until(condition: Callable) -> void:
	for frame in 1500:
		if condition.call():
			return
		await process_frame
	expect(false, "a wait that should have ended")
	quit(1)


## The demo's scene, with a guard who stands at the origin.
func level() -> Node3D:
	var main: Node3D = load("res://main.tscn").instantiate()
	var hitreg: HitregMatch = main.get_node("HitregMatch")
	for link in ["hit_confirmed", "marked", "player_joined"]:
		hitreg.disconnect(link, Callable(main, "_on_" + link))
	main.set_script(null)
	hitreg.weapon_file = "res://test/behaviour.toml"
	hitreg.surfaces = ["wood"]
	hitreg.player_joined.connect(func(_peer: int, body: Node3D) -> void: body.position.z = 8.0)
	main.get_node("Guard").position = Vector3.ZERO
	main.get_node("Guard").ready.connect(main.get_node("Guard").set_physics_process.bind(false))
	return main


func start(is_server: bool, host_plays := false) -> Node3D:
	var view := SubViewport.new()
	view.own_world_3d = true
	root.add_child(view)
	views.append(view)
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	if is_server:
		peer.create_server(0)
		port = peer.host.get_local_port()
	else:
		peer.create_client("127.0.0.1", port)
	set_multiplayer(SceneMultiplayer.new(), view.get_path())
	view.multiplayer.multiplayer_peer = peer
	var main := level()
	main.get_node("HitregMatch").host_plays = host_plays
	view.add_child(main)
	return main


func leave(main: Node3D) -> void:
	var view: SubViewport = main.get_parent()
	view.multiplayer.multiplayer_peer.close()
	set_multiplayer(null, view.get_path())
	views.erase(view)
	view.free()


func player(main: Node3D, of: Node3D = main) -> CharacterBody3D:
	return main.get_node_or_null("HitregMatch/Player%d" % of.multiplayer.get_unique_id())


func in_play(main: Node3D) -> CharacterBody3D:
	await until(func() -> bool: return player(main) != null and player(main).character.is_local)
	await wait(0.4)
	return player(main)


func heard(main: Node3D, signal_name: String) -> Array:
	var all := []
	main.get_node("HitregMatch").connect(signal_name, func(details: Variant) -> void: all.append(details))
	return all


func aim(body: CharacterBody3D, at: Vector3) -> void:
	var way: Vector3 = at - body.eye.global_position
	body.rotation.y = atan2(-way.x, -way.z)
	body.eye.rotation.x = asin(way.normalized().y)


func fire(body: CharacterBody3D, weapon: String, at: Vector3) -> void:
	aim(body, at)
	body.character.weapon = weapon
	body.character.trigger = true
	await wait(0.05)
	body.character.trigger = false
	await wait(0.25)


func head_of(body: Node3D) -> Vector3:
	return body.find_child("head").global_position


func add_wall(main: Node3D, thickness: float) -> StaticBody3D:
	var wall := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(4.0, 6.0, thickness)
	wall.add_child(shape)
	wall.position.z = 4.0
	main.add_child(wall)
	return wall


func test_a_wrong_set_up_is_named() -> void:
	var slips := {
		"needs a BoxShape3D": func(body: Node3D) -> void: body.find_child("head").shape = CylinderShape3D.new(),
		"scale of head must be": func(body: Node3D) -> void: body.find_child("head").scale.x = 2.0,
		"scale of Model must be": func(body: Node3D) -> void: body.get_node("Model").scale.x = -1.0,
		"two hitboxes are named": func(body: Node3D) -> void: body.find_child("chest").name = "Head",
		"is on no bone": func(body: Node3D) -> void: body.find_child("head_bone").bone_name = "",
		"Add a HitregHitbox": func(body: Node3D) -> void: body.get_node("Model").free(),
		"straight above": func(body: Node3D) -> void: body.eye.position.z = 0.5,
		"not be on a bone": func(body: Node3D) -> void: body.character.eye = body.find_child("head"),
		"no such file": func(body: Node3D) -> void: body.character.rig_file = "res://absent.toml",
		"a rig needs a [[hitbox]]": func(body: Node3D) -> void: body.character.rig_file = "res://weapons.toml",
	}
	for words: String in slips:
		var body: Node3D = load("res://player.tscn").instantiate()
		root.add_child(body)
		expect(body.character.find_faults().is_empty(), body.character.find_faults())
		slips[words].call(body)
		expect(words in "".join(body.character.find_faults()), [words, body.character.find_faults()])
		body.free()
	var hitreg := HitregMatch.new()
	expect("weapon file" in hitreg.find_faults()[0], hitreg.find_faults())
	hitreg.weapon_file = "res://main.gd"
	expect("main.gd" in hitreg.find_faults()[0] and "line 1" in hitreg.find_faults()[0], hitreg.find_faults())
	hitreg.free()


func test_a_death_reaches_a_late_joiner_and_a_respawn_is_not_drawn_on_its_way() -> void:
	var server := start(true)
	var client := start(false)
	var hits := heard(client, "hit_confirmed")
	var own := await in_play(client)
	for shot in 3:
		await fire(own, "rifle", head_of(client.get_node("Guard")))
	expect(hits.map(func(hit: Dictionary) -> Array: return [hit.is_headshot, hit.damage]) == [[true, 60.0], [true, 60.0]], hits)
	expect(client.get_node("HitregMatch").find_children("*", "MeshInstance3D", false, false).size() == 22, "a debug view of each hit")
	var guard: Node3D = start(false).get_node("Guard")
	await until(func() -> bool: return guard.character.is_dead)
	expect(guard.character.state == -20.0, guard.character.state)
	await until(func() -> bool:
		expect(guard.position.z in [0.0, -3.0], guard.position)
		return not guard.character.is_dead)
	expect(guard.position == server.get_node("Guard").position, guard.position)


func test_the_match_can_change_or_refuse_a_hit() -> void:
	var server := start(true, true)
	var rulings := [5.0, null]
	server.get_node("HitregMatch").hit.connect(func(hit: Dictionary) -> void: hit.damage = rulings.pop_front())
	var hits := heard(server, "hit_confirmed")
	var denied := heard(server, "hit_denied")
	var own := await in_play(server)
	for shot in 2:
		await fire(own, "rifle", head_of(server.get_node("Guard")))
	expect(server.get_node("Guard").character.state == 95.0 and hits.size() == 1 and hits[0].damage == 5.0 and denied.size() == 1, hits)


func test_a_host_hits_the_runner_that_is_on_its_screen() -> void:
	var server := start(true, true)
	server.get_node("HitregMatch").hit.connect(func(hit: Dictionary) -> void: hit.damage = 0.0)
	var guard: Node3D = server.get_node("Guard")
	var hits := heard(server, "hit_confirmed")
	var own := await in_play(server)
	var heads := {}
	server.get_node("HitregMatch").shot_fired.connect(func(shot: Dictionary) -> void:
		var beside := Geometry3D.get_closest_point_to_segment(head_of(guard), shot.muzzle, shot.ends[0])
		heads[shot.shot] = beside.distance_to(head_of(guard)))
	guard.set_physics_process(true)
	own.character.weapon = "fast"
	own.character.trigger = true
	for frame in 400:
		aim(own, head_of(guard) + Vector3(0.18 * sin(frame), 0.06, 0.0))
		await process_frame
	own.character.trigger = false
	await wait(0.2)
	var headshots := hits.filter(func(hit: Dictionary) -> bool: return hit.is_headshot).map(func(hit: Dictionary) -> int: return hit.shot)
	var wrong := heads.keys().filter(func(shot: int) -> bool: return (heads[shot] < 0.13) != (shot in headshots))
	# After a long frame, a shot can leave between two frames.
	expect(headshots.size() > 10 and headshots.size() < heads.size() - 10 and wrong.size() <= 3, [heads.size(), headshots.size(), wrong])


func test_a_wall_stops_a_bullet_unless_it_is_thin_enough_to_pierce() -> void:
	var server := start(true, true)
	var hits := heard(server, "hit")
	var own := await in_play(server)
	for case: Array in [["rifle", 0.1, 0, "stone"], ["piercer", 0.5, 0, "stone"], ["piercer", 0.1, 1, "stone"], ["piercer", 0.5, 2, "wood"]]:
		var wall := add_wall(server, case[1])
		wall.add_to_group(case[3])
		await wait(0.1)
		await fire(own, case[0], head_of(server.get_node("Guard")))
		expect(hits.size() == case[2], case)
		wall.free()


func test_a_grenade_comes_to_rest_on_the_floor_and_its_blast_is_seen_by_all() -> void:
	var server := start(true, true)
	var client := start(false)
	var own := await in_play(client)
	var host := await in_play(server)
	host.character.teleport(FAR_AWAY)
	await wait(0.3)
	var hits := heard(server, "hit")
	var marks := [heard(client, "marked"), heard(server, "marked")]
	await fire(own, "grenade", Vector3(0.0, 0.0, 3.0))
	expect(client.get_node("HitregMatch").projectiles.size() == 1, "a grenade to draw")
	await wait(2.0)
	expect(hits.any(func(hit: Dictionary) -> bool: return hit.is_splash and hit.victim == server.get_node("Guard")), hits)
	for all: Array in marks:
		var blasts := all.filter(func(mark: Dictionary) -> bool: return mark.kind == "blast")
		expect(blasts.size() == 1 and absf(blasts[0].location.y - 0.1) < 0.03, blasts)


func test_a_walk_is_bounded_and_predicted_and_a_teleport_is_followed() -> void:
	var server := start(true)
	var client := start(false)
	var own := await in_play(client)
	var replays := []
	own.character.stepped.connect((func() -> void: replays.append(own.character.is_replaying)).unbind(3))
	own.character.walk = Vector2(0.0, -100.0)
	own.character.buttons = 1
	for frame in 150:
		own.rotation.y += 0.02
		await process_frame
	expect(not true in replays and (player(server, client).velocity * Vector3(1, 0, 1)).length() <= 5.001, replays.count(true))
	own.character.walk = Vector2.ZERO
	own.character.buttons = 0
	await wait(0.9)
	player(server, client).character.teleport(FAR_AWAY)
	await wait(0.3)
	expect(own.position.distance_to(FAR_AWAY) < 0.01, own.position)


func test_a_shot_from_a_fast_platform_counts() -> void:
	var server := start(true)
	var client := start(false)
	server.get_node("HitregMatch").hit.connect(func(hit: Dictionary) -> void: hit.damage = 0.0)
	var own := await in_play(client)
	var hits := heard(client, "hit_confirmed")
	var refusals := heard(client, "shot_refused")
	# The floor becomes a belt on the server alone, so the client cannot predict it.
	for belt: StaticBody3D in server.find_children("*", "StaticBody3D", false, false):
		belt.constant_linear_velocity = Vector3(8.0, 0.0, 0.0)
	own.character.weapon = "fast"
	own.character.trigger = true
	while own.position.x < 6.0:
		aim(own, head_of(client.get_node("Guard")))
		await process_frame
	own.character.trigger = false
	await wait(0.2)
	expect(refusals.is_empty() and hits.size() > 5, [refusals, hits.size()])


func test_either_end_can_load_its_scene_again_and_either_can_leave() -> void:
	var mains := [start(true), start(false)]
	await in_play(mains[1])
	for index in 2:
		var view: SubViewport = mains[index].get_parent()
		mains[index].free()
		mains[index] = level()
		mains[index].get_node("HitregMatch").host_plays = false
		view.add_child(mains[index])
		await wait(0.2)
		var hits := heard(mains[0], "hit")
		await fire(await in_play(mains[1]), "rifle", head_of(mains[1].get_node("Guard")))
		expect(hits.size() == 1, [index, hits])
	var other := start(false)
	await in_play(other)
	var left := heard(mains[0], "player_left")
	var ended := heard(other, "ended")
	leave(mains[1])
	mains[0].get_node("Guard").queue_free()
	await wait(0.4)
	expect(left.size() == 1 and other.get_node("HitregMatch").get_child_count() == 1 and not other.get_node("Guard").visible, left)
	leave(mains[0])
	await wait(0.2)
	expect(ended == ["the connection was closed"] and other.get_node("HitregMatch").get_child_count() == 0, ended)


func test_a_newcomer_faces_and_fires_from_where_the_server_has_put_them() -> void:
	Engine.physics_ticks_per_second = 30
	start(true).get_node("HitregMatch").player_joined.connect(func(_peer: int, body: Node3D) -> void:
		body.rotation.y = 1.0
		body.position.x = 3.0 * views.size() - 6.0)
	for newcomer in 4:
		var client := start(false)
		var refusals := heard(client, "shot_refused")
		client.get_node("HitregMatch").child_entered_tree.connect(func(body: Node) -> void:
			if body is CharacterBody3D:
				body.get_node("HitregCharacter").trigger = true)
		var own := await in_play(client)
		expect(absf(own.rotation.y - 1.0) < 0.001 and refusals.is_empty(), [own.rotation, refusals])
	Engine.physics_ticks_per_second = 60


func test_a_kill_is_told_whether_its_victim_respawns_at_once_or_is_freed() -> void:
	var guard: Node3D = start(true).get_node("Guard")
	var client := start(false)
	var own := await in_play(client)
	var told := []
	for event in ["died", "respawned"]:
		client.get_node("Guard").character.connect(event, func() -> void: told.append(event))
	guard.character.die()
	guard.character.respawn(Vector3.ZERO)
	await until(func() -> bool: return told == ["died", "respawned"])
	var hits := heard(client, "hit_confirmed")
	client.get_node("HitregMatch").hit_seen.connect(func(hit: Dictionary) -> void: hit.victim.queue_free())
	await fire(own, "rifle", head_of(client.get_node("Guard")))
	expect(hits.size() == 1 and hits[0].is_headshot and hits[0].victim == null, hits)


func test_a_scene_can_leave_the_tree_in_any_signal() -> void:
	for case: Array in [[0, "hit"], [0, "stepped"], [1, "stepped"], [1, "shot_fired"]]:
		var mains := [start(true), start(false)]
		var own := await in_play(mains[1])
		var main: Node3D = mains[case[0]]
		var view: SubViewport = main.get_parent()
		var source: Node = player(main, mains[1]).character if case[1] == "stepped" else main.get_node("HitregMatch")
		var change := func() -> void:
			view.remove_child(main)
			view.add_child(level())
		source.connect(case[1], change.unbind(3 if case[1] == "stepped" else 1), CONNECT_ONE_SHOT)
		await fire(own, "rifle", head_of(mains[1].get_node("Guard")))
		expect(not main.is_inside_tree(), case)
		main.free()
		while views:
			leave(views.back().get_child(0))
