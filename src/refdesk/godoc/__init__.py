"""Go documentation and Go code review."""
