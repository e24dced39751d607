"""How often `query` and `web_research` deliver the answer, and how quickly."""
