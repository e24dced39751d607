"""The MCP tools."""

from typing import Any

from refdesk.gateway.tools import api_docs, fetch, research, review, search
from refdesk.gateway.tools.base import Tool

TOOLS: tuple[Tool[Any], ...] = (
    search.TOOL,
    fetch.TOOL,
    research.TOOL,
    api_docs.GODOC,
    api_docs.PYDOC,
    review.TOOL,
)
