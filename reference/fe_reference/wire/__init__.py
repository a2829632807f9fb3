"""The tagged envelope: one channel, six inbound shapes, and a canvas as one PNG per field."""
