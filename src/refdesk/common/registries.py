"""The public package registries that more than one service asks."""

PYPI_HOST = "pypi.org"
