"""A reference implementation of every shipped suite."""
