"""The shipped specs, and the JSON Schemas of every file format."""
