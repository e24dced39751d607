"""Reads the best results of a search, for `web_research`."""
