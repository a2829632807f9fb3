"""Shows a saved case, in a window or as a picture."""
