"""Answers to the godoc tool."""
