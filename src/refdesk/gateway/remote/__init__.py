"""Calls to the services that run in other processes."""
