"""The client that shows a canvas: it holds the old one, fetches the new one, and swaps."""
