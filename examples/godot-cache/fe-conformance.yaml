name: godot-cache
command: [godot3-server, --script, adapter.gd]
transport: loopback
suites: [cache]
