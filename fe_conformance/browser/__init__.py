"""The adapter process for a page: it starts the installed browser, and relays the protocol to a loop inside it."""
