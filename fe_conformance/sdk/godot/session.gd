# One life of one instance of the engine, with its clock and store.
extends Reference

const MOST_FIRINGS = 1000000

var profile
var params
# The case's folder, if the suite has one. It is empty at first, and outlives restarts.
var directory
var kept
# Append a call on the platform as [name, field, ...].
var effects = []
# Virtual milliseconds. They pass only in a step that says so.
var now

var _harness
var _values
var _broken = {"read": false, "write": false}
var _timers = {}
var _handles = 0


class Rejected:
	var type
	var message
	var details


func _init(begin, harness):
	profile = begin.profile
	params = begin.params
	directory = begin.get("directory", "")
	kept = begin.get("kept", {})
	now = kept.get("now", 0)
	_values = kept.get("store", {})
	_harness = weakref(harness)


# Return this from an operation to give one of its typed errors. GDScript has no exceptions.
func rejected(type, message = "", details = null):
	var error = Rejected.new()
	error.type = type
	error.message = message
	error.details = details
	return error


# Tells the harness where this step stands, and blocks until it answers.
func pause(where):
	return _harness.get_ref().pause(where)


# Calls the object's method after that long, and then again every `period` if that is given.
func after(ms, object, method, binds = [], period = null):
	_handles += 1
	_timers[_handles] = {"due": now + max(ms, 0), "period": period, "object": object, "method": method, "binds": binds}
	return _handles


func cancel(handle):
	_timers.erase(handle)


# Fires, each at its own time, the timers that fall due up to and including the end.
func advance(ms):
	var end = now + ms
	for _firing in range(MOST_FIRINGS):
		var first = null
		for handle in _timers:
			if _timers[handle].due <= end and (first == null or _timers[handle].due < _timers[first].due):
				first = handle
		if first == null:
			break
		var timer = _timers[first]
		now = timer.due
		if timer.period == null:
			_timers.erase(first)
		else:
			timer.due += timer.period
		timer.object.callv(timer.method, timer.binds)
	now = end


# Null if there is no such key, or if the store is broken.
func stored(key):
	return null if _refuses("read") else _values.get(key)


func stored_keys():
	return null if _refuses("read") else _values.keys()


# These two give OK, or FAILED while the store is broken.
func store(key, value):
	if _refuses("write"):
		return FAILED
	_values[key] = value
	effects.append(["write", now, key, value])
	return OK


func unstore(key):
	if _refuses("write"):
		return FAILED
	_values.erase(key)
	effects.append(["remove", now, key])
	return OK


func serve_wait(args):
	advance(args.ms)


func serve_break_store(args):
	_broken = {"read": args.reads, "write": args.writes}


# Timers hold the engine, which holds this.
func end():
	_timers.clear()


func _refuses(access):
	if _broken[access]:
		effects.append(["refuse", now, access])
	return _broken[access]
