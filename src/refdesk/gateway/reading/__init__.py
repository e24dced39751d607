"""Cuts a finished page into what the caller asked for."""
