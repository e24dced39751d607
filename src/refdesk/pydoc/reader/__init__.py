"""Reads the API of Python modules from their source, in a child process."""
