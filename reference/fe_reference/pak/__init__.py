"""A deduplicating asset pak: `writer`, `reader` (with validation) and `bake`. The format is in `layout`."""
