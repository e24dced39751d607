"""Answers to the code_review tool."""
