"""Reviews Python with ty, ruff and the model."""
