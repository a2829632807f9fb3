"""Seeded terrain: every cell is a pure function of seed, body, ladder step, octave cutoff and position."""
