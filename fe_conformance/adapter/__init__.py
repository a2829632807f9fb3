"""The child process and the protocol."""
