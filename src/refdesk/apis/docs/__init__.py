"""The parts of a documentation answer that do not depend on the language."""
