import subprocess
import sys

# The others take from several minutes to an hour, so they run only when named.
USUAL = ("speed", "commands", "pak", "cache", "terrain", "atlas", "viewer")

name, *args = sys.argv[1:] or [""]
failed = []
for benchmark in [name] if name else USUAL:
    print(f"\n== {benchmark}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{benchmark}", *args]).returncode:
        failed.append(benchmark)
sys.exit(f"Missed a target, or failed: {', '.join(failed)}" if failed else 0)
