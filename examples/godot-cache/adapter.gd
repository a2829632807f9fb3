# Plugs canvas_cache.gd into the `cache` suite.
extends SceneTree


func _init():
	load(OS.get_environment("FE_CONFORMANCE_GODOT_SDK") + "/harness.gd").new().serve(Adapter)
	quit()


class Adapter:
	const SUITE = "cache"
	const PROFILES = ["client"]
	const CAPABILITIES = {"clock": {}}
	const CanvasCache = preload("canvas_cache.gd")

	var session
	var cache
	var offered

	func start(new_session):
		session = new_session
		var kept = session.kept
		cache = CanvasCache.new()
		cache.folder = session.directory
		cache.idle_s = session.params.idle_s
		cache.sim_ttl = session.params.sim_ttl
		cache.budget_bytes = kept.get("budget_bytes", session.params.budget_bytes)
		cache.wall_time = kept.get("wall_s", 1700000000)
		cache.sim_time = kept.get("sim_time", 0)

	func fetch():
		session.effects.append(["fetch"])
		var fields = {}
		for name in offered:
			fields[name] = Marshalls.base64_to_raw(offered[name]) if offered[name] else PoolByteArray()
		return fields

	func serve_get(args):
		offered = args.source
		return cache.read(args.key, funcref(self, "fetch"))

	func serve_refresh(args):
		offered = args.source
		cache.refresh(args.key, funcref(self, "fetch"))

	func serve_sweep(_args):
		cache.sweep()

	func serve_clear(_args):
		cache.clear()

	func serve_wait(args):
		cache.wall_time += args.seconds

	func serve_skip(args):
		cache.wall_time += args.seconds

	func serve_set_sim_time(args):
		cache.sim_time = args.ticks

	func serve_open(_args):
		pass

	func serve_close(_args):
		pass
