"""Finds distributions, in the project or on an index, and unpacks their sources."""
