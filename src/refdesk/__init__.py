"""The reference desk for coding agents."""
