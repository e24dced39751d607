"""The worker processes that run conversion."""
