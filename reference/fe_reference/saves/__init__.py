"""Save slots: a checksummed file for each, replaced whole."""
