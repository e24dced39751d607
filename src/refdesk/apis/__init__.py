"""What documentation and review need in any programming language."""
