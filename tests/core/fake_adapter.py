"""An adapter for the `echo` suite, with no SDK, that behaves as its argument says from its second step on."""

import json
import os
import subprocess
import sys
import time

behaviour = sys.argv[1]
out = sys.stdout.buffer
prefix = b"@@" if behaviour == "prefix" else b""
SLEEPER = [sys.executable, "-c", "import time; time.sleep(600)", *sys.argv[2:]]


def say(data):
    out.write(data)
    out.flush()


def misbehave(reply):
    match behaviour:
        case "exits":
            print("goodbye \x1b[2J<b>", file=sys.stderr)
            sys.exit(7)
        case "hangs":
            time.sleep(600)
        case "floods":
            while True:
                say(b"x" * 65536)
        case "floods-blank-lines":
            while True:
                say(b"\n" * 4096)
        case "floods-stderr":
            while True:
                sys.stderr.write("noise\n" * 1000)
        case "chats":
            say(b"Loading textures...\n")
        case "orphans" | "detaches":
            subprocess.Popen(SLEEPER, start_new_session=behaviour == "detaches")
            os._exit(0)
        case "closes-stdout":
            os.close(1)
            time.sleep(600)
        case "wrong-id":
            reply["id"] += 1
        case "wrong-type":
            reply["result"] = "five"
        case "wrong-key":
            reply["results"] = 1
        case "wrong-effect":
            reply["effects"] = [["beep", "loud"]]
        case "unlisted-error":
            reply["error"] = {"type": "oops"}
        case "raises":
            reply["error"] = {"type": "uncaught", "message": "TypeError: x is undefined"}
        case "pauses":
            reply["paused"] = {}
        case "nests":
            say(b'{"id": %d, "result": %s}\n' % (reply["id"], b"[" * 100000))
        case "wrong":
            reply["result"] += 1
        case "prefix":
            say(b"chatter\nand more without a newline")
        case "floats":
            reply |= {"id": float(reply["id"]), "result": float(reply["result"]), "effects": [["beep", 5.0]]}


if behaviour == "daemon":
    subprocess.Popen(SLEEPER, start_new_session=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
steps = 0
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "hello":
        while behaviour == "endless-banner":
            say(b"warning: something\n" * 100)
        say(b'Engine v4\n{"level": "info"}\nbuilding... ' if behaviour == "banner" else b"")
        say(b"\xef\xbb\xbf" if behaviour == "windows" else b"")
        claim = {"suite": "echo", "operations": [] if behaviour == "idle" else ["echo"]}
        hello = {"protocol": 2 if behaviour == "newer" else 1, "claims": [claim], "prefix": prefix.decode()}
        say(json.dumps(hello).encode() + b"\n")
        continue
    steps = 0 if request["op"] == "begin" else steps + 1
    reply = {"id": request["id"], "result": request["args"].get("n")}
    if steps >= 2:
        misbehave(reply)
    data = prefix + json.dumps(reply).encode() + (b"\r\n" if behaviour == "windows" else b"\n")
    for part in [data[:5], data[5:]] if behaviour == "splits" else [data]:
        say(part)
