import os
import subprocess
import sys

# The others take from several minutes to an hour, so they run only when named.
USUAL = ("speed", "commands", "loop", "browser", "pak", "cache", "disk", "terrain", "atlas", "viewer")

name, *args = sys.argv[1:] or [""]
failed = []
for benchmark in [name] if name else USUAL:
    print(f"\n== {benchmark}", flush=True)
    headless = benchmark == "viewer" and sys.platform == "linux" and "DISPLAY" not in os.environ
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24"] * headless
    if subprocess.run([*screen, sys.executable, "-m", f"benchmarks.{benchmark}", *args]).returncode:
        failed.append(benchmark)
sys.exit(f"Missed a target, or failed: {', '.join(failed)}" if failed else 0)
