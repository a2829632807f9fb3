"""The project's benchmarks. `python -m benchmarks NAME` runs one, and docs/performance.md gives the method."""
