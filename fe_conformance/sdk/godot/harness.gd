# The adapter's side of the protocol for Godot 3, over the loopback transport, with the clock and store hosts.
#
# An adapter is a class with a constant SUITE, `start(session)`, and a method `serve_OPERATION(args)` for each operation.
# It may have `stop()`, and the constants PROFILES, CAPABILITIES, INPUTS and HOST_OPERATIONS: those of `wait` and
# `break_store` that the session is to carry out. Every number in `args` is a float.
extends Reference

const Session = preload("session.gd")
const Probe = preload("probe.gd")

var _socket = StreamPeerTCP.new()
var _lines = []
var _id = 0
var _session = null
var _unwritable = RegEx.new()


# Answers the harness until it goes.
func serve(kind):
	_unwritable.compile("[\\x01-\\x1f\"\\\\]")
	_socket.connect_to_host("127.0.0.1", int(OS.get_environment("FE_CONFORMANCE_PORT")))
	while _socket.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_usec(200)
	_socket.set_no_delay(true)
	_write(OS.get_environment("FE_CONFORMANCE_TOKEN"))
	var adapter = null
	var request = _read()
	while request != null:
		var args = request.args
		if request.op == "hello":
			var claims = [_claim(kind)] + ([_claim(Probe)] if args.suites.has(Probe.SUITE) else [])
			_write(_encode({"protocol": 1, "claims": claims}))
		elif request.op == "begin":
			if adapter != null and adapter.has_method("stop"):
				adapter.stop()
			if _session != null:
				_session.end()
			_session = Session.new(args, self)
			adapter = (Probe if args.suite == Probe.SUITE else kind).new()
			adapter.start(_session)
			_reply("result", null)
		else:
			var method = "serve_" + request.op
			var result = (adapter if adapter.has_method(method) else _session).call(method, args)
			if result is Session.Rejected:
				_reply("error", {"type": result.type, "message": result.message, "details": result.details})
			else:
				_reply("result", result)
		request = _read()


func pause(where):
	_reply("paused", where)
	var answer = _read()
	return answer.args if answer != null else {}


func _claim(kind):
	var constants = kind.get_script_constant_map()
	var operations = []
	for method in kind.get_script_method_list():
		if method.name.begins_with("serve_"):
			operations.append(method.name.trim_prefix("serve_"))
	var claim = {"suite": constants.SUITE, "operations": operations + constants.get("HOST_OPERATIONS", [])}
	claim.profiles = constants.get("PROFILES")
	claim.capabilities = constants.get("CAPABILITIES", {})
	claim.inputs = constants.get("INPUTS", {})
	return claim


func _read():
	var bytes = PoolByteArray()
	while _lines.empty():
		# This waits for a byte, and fails once the harness has gone.
		var got = _socket.get_data(max(1, _socket.get_available_bytes()))
		if got[0] != OK:
			return null
		bytes.append_array(got[1])
		if bytes[bytes.size() - 1] == 10:
			_lines = Array(bytes.get_string_from_utf8().split("\n", false))
			_lines.invert()
	var request = parse_json(_lines.pop_back())
	_id = request.id
	return request


func _reply(key, value):
	var line = '{"id":%d' % _id
	if value != null:
		line += ',"%s":%s' % [key, _encode(value)]
	if not _session.effects.empty():
		line += ',"effects":' + _encode(_session.effects)
		_session.effects.clear()
	_write(line + "}")


func _write(line):
	_socket.put_data((line + "\n").to_utf8())


# Godot's own writer rounds numbers, and leaves control characters bare. Bytes are sent as Base64.
func _encode(value):
	var parts = PoolStringArray()
	match typeof(value):
		TYPE_STRING:
			var at = 0
			for found in _unwritable.search_all(value):
				parts.append(value.substr(at, found.get_start() - at) + "\\u%04x" % value.ord_at(found.get_start()))
				at = found.get_end()
			return '"' + parts.join("") + value.right(at) + '"'
		TYPE_REAL:
			return str(int(value)) if value == int(value) else "%.17f" % value
		TYPE_RAW_ARRAY:
			return '"%s"' % (Marshalls.raw_to_base64(value) if value.size() else "")
		TYPE_ARRAY:
			for item in value:
				parts.append(_encode(item))
			return "[" + parts.join(",") + "]"
		TYPE_DICTIONARY:
			for key in value:
				parts.append(_encode(str(key)) + ":" + _encode(value[key]))
			return "{" + parts.join(",") + "}"
	return to_json(value)
