"""One package per suite: oracles, facts and argument generators."""
