"""Answers for the `pydoc` tool."""
