"""The `searxng_web_search` tool."""

from pydantic import Field

from refdesk.gateway.mcp.arguments import TruncatedNumber, WholeNumber
from refdesk.gateway.search.models import SearchFilters, SearchResult
from refdesk.gateway.tools.base import Answer, Call, Tool


class SearchArguments(SearchFilters):
    num_results: TruncatedNumber = Field(10, ge=1, le=50)
    page: WholeNumber = Field(1, ge=1)


async def _run(call: Call, arguments: SearchArguments) -> Answer:
    search = call.backends.search
    return Answer(await search.search(arguments, arguments.num_results, arguments.page))


TOOL = Tool(
    name="searxng_web_search",
    title="Search the web",
    description=(
        "Search the web for titles, URLs and snippets. Use it to find pages, "
        "then read them with web_fetch."
    ),
    arguments=SearchArguments,
    result=SearchResult,
    run=_run,
)
