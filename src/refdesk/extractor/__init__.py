"""Turns one URL into one finished page."""
