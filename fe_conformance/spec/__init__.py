"""Loads, validates and resolves the YAML that users write."""
