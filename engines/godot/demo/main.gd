extends Node3D
## Hosts a match. After `--`, `--join=ADDRESS` joins one, `--dedicated` hosts without playing, and `--port=N` chooses the port.

@onready var hitreg: HitregMatch = $HitregMatch
@onready var balls: MultiMesh = $Projectiles.multimesh


func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	var port := int(option("port", "7777"))
	var address := option("join", "")
	peer.set_bind_ip(option("listen", "127.0.0.1"))
	var error := peer.create_client(address, port) if address else peer.create_server(port)
	if error != OK:
		push_error("Port %d cannot be used, so this is a game for one." % port)
		return
	multiplayer.multiplayer_peer = peer
	hitreg.host_plays = not "--dedicated" in OS.get_cmdline_user_args()


func _process(_delta: float) -> void:
	balls.visible_instance_count = mini(hitreg.projectiles.size(), balls.instance_count)
	for index in balls.visible_instance_count:
		balls.set_instance_transform(index, Transform3D(Basis(), hitreg.projectiles[index]))


static func option(key: String, default: String) -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % key):
			return argument.get_slice("=", 1)
	return default


func _on_player_joined(_peer: int, body: Node3D) -> void:
	body.position = body.spawn_point()


func _on_hit_confirmed(hit: Dictionary) -> void:
	$Hud/News.text = "%s: %d" % ["blast" if hit.is_splash else hit.hitbox, hit.damage]


func _on_marked(mark: Dictionary) -> void:
	if not mark.has("location"):
		return
	var flash := CSGSphere3D.new()
	flash.radius = mark.get("radius", 0.15) / 3.0
	flash.position = mark.location
	add_child(flash)
	get_tree().create_timer(0.1).timeout.connect(flash.queue_free)
