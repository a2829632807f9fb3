# A canvas cache on disk, with Godot's own File and Directory.
#
# An entry is one file with a checksum, so whatever is torn, damaged or swapped reads as a miss.
extends Reference

const DIGEST_BYTES = 16

var folder
var idle_s
var sim_ttl
var budget_bytes
var wall_time
var sim_time


func read(key, source):
	var entry = _load(_name_of(key))
	if entry == null or _is_stale(entry):
		return refresh(key, source)
	if entry.read_at != wall_time:
		_save(entry)
	return entry.fields


func refresh(key, source):
	var fields = source.call_func()
	# The old entry must not come back if the new one cannot be written.
	_remove(_name_of(key))
	_save({"name": _name_of(key), "tier": key.tier, "step": key.step, "sim_time": sim_time, "fields": fields})
	return fields


func sweep():
	var entries = []
	for name in _names():
		var entry = _load(name)
		if entry == null or _is_stale(entry):
			_remove(name)
		elif entry.tier == "geometry":
			entries.append(entry)
	entries.sort_custom(self, "_read_later")
	var room = budget_bytes
	for entry in entries:
		var idle = wall_time - entry.read_at > idle_s[int(min(entry.step, idle_s.size())) - 1]
		if not idle:
			for field in entry.fields.values():
				room -= field.size()
		if idle or room < 0:
			_remove(entry.name)


func clear():
	for name in _names():
		_remove(name)


func _read_later(a, b):
	return a.read_at > b.read_at


func _is_stale(entry):
	var age = sim_time - entry.sim_time
	return entry.tier == "sim" and (age < 0 or age > sim_ttl)


# A hash is a safe file name, whatever the body's id. Numbers are hashed as bytes, since `str` would round them.
func _name_of(key):
	var parts = [key.version, key.seed, key.body, key.step, key.centre, key.extent, key.cutoff, key.tier == "sim"]
	return _digest(var2bytes(parts)).hex_encode()


func _digest(bytes):
	var hashing = HashingContext.new()
	hashing.start(HashingContext.HASH_MD5)
	hashing.update(bytes)
	return hashing.finish()


func _names():
	var names = []
	var directory = Directory.new()
	if directory.open(folder) == OK and directory.list_dir_begin(true) == OK:
		var name = directory.get_next()
		while name != "":
			names.append(name)
			name = directory.get_next()
	return names


func _remove(name):
	Directory.new().remove(folder.plus_file(name))


func _load(name):
	var entry = _entry_in(name)
	return entry if entry != null and entry.name == name else null


func _entry_in(name):
	var file = File.new()
	if file.open(folder.plus_file(name), File.READ) != OK or file.get_len() <= DIGEST_BYTES:
		return null
	var digest = file.get_buffer(DIGEST_BYTES)
	var body = file.get_buffer(file.get_len() - DIGEST_BYTES)
	return bytes2var(body) if _digest(body) == digest else null


# Godot cannot set a file's time, so an entry holds when it was last read, and is written again for a new one.
func _save(entry):
	entry.read_at = wall_time
	var body = var2bytes(entry)
	var file = File.new()
	var temporary = entry.name + ".tmp"
	Directory.new().make_dir_recursive(folder)
	if file.open(folder.plus_file(temporary), File.WRITE) != OK:
		return
	file.store_buffer(_digest(body))
	file.store_buffer(body)
	file.close()
	# File says nothing of a write that failed.
	if _entry_in(temporary) == null or Directory.new().rename(folder.plus_file(temporary), folder.plus_file(entry.name)) != OK:
		_remove(temporary)
