"""Turns a finished run into text, JSON, JUnit and HTML."""
