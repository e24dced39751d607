"""One module for each MCP tool."""
