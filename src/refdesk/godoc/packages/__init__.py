"""Finding packages and learning what they declare, for documentation and review alike."""
