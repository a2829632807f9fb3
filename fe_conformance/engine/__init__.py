"""Generates, runs, judges and shrinks cases. It knows no suite by name."""
