"""Research in one site."""
