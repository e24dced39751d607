"""The parts of a review that do not depend on the language."""
