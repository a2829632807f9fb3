"""Checks that a game engine keeps its promises. Adapters import this package, so it imports nothing."""
