"""One module for each MCP tool."""

from typing import Any

from refdesk.gateway.tools import fetch, godoc, research, review, search
from refdesk.gateway.tools.base import Tool

TOOLS: tuple[Tool[Any], ...] = (search.TOOL, fetch.TOOL, research.TOOL, godoc.TOOL, review.TOOL)
