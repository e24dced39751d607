"""Finds what in a text answers a question. It is synchronous, and knows nothing of the services."""
