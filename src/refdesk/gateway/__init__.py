"""The MCP server: checks arguments, searches, caches, and cuts pages to size."""
