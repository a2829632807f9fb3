# Lets `fe-conformance doctor` work each host directly, with no engine in between.
extends Reference

const SUITE = "sdk.probe"
const HOST_OPERATIONS = ["wait", "break_store"]

var _session
var _timers = {}


func start(session):
	_session = session


func serve_echo(args):
	return args.value


func serve_begun(_args):
	return {"profile": _session.profile, "params": _session.params, "directory": _session.directory}


func serve_reject(args):
	return _session.rejected(args.type, args.message, args.details)


func serve_pause(args):
	return _session.pause(args.where)


func serve_now(_args):
	return _session.now


func serve_after(args):
	_timers[args.key] = _session.after(args.ms, _session, "store", [args.key, ""])


func serve_every(args):
	_timers[args.key] = _session.after(args.ms, _session, "store", [args.key, ""], args.ms)


func serve_cancel(args):
	_session.cancel(_timers[args.key])


func serve_get(args):
	return _unless_refused(_session.stored(args.key))


func serve_set(args):
	_session.store(args.key, args.value)
	return _unless_refused(null)


func serve_remove(args):
	_session.unstore(args.key)
	return _unless_refused(null)


func serve_keys(_args):
	var keys = _session.stored_keys()
	keys.sort()
	return keys


# In other languages the store throws.
func _unless_refused(result):
	var refused = not _session.effects.empty() and _session.effects.back()[0] == "refuse"
	return _session.rejected("uncaught") if refused else result
