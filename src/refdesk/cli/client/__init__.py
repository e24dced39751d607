"""The terminal client: the tools as commands, called through MCP."""
