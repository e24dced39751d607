"""Running Go and the programs that it builds, and looking after their cache."""
