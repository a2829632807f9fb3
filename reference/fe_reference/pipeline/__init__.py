"""The adapter of the `pipeline` suite. The chain itself is `fe_reference.atlas.pipeline`."""
