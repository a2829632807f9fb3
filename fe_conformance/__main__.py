import os
import sys

# `python -m` puts the working folder first, where a game's own random.py would stand in for Python's.
sys.path.sort(key=lambda entry: entry == os.getcwd())

from fe_conformance.cli import main

main()
