"""Python documentation and Python code review. No line of any package is ever run."""
