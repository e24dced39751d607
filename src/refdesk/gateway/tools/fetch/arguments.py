"""What `web_fetch` accepts."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from refdesk.common.document import Style
from refdesk.common.pages import Render
from refdesk.common.urls import normalize_url
from refdesk.gateway.mcp.arguments import (
    MAX_QUERY_CHARS,
    AnyCase,
    Arguments,
    Text,
    TruncatedNumber,
    WholeNumber,
    is_blank,
)
from refdesk.gateway.pages.store import FetchOptions


class FetchArguments(Arguments):
    url: Text | None = None
    urls: list[Text] | None = Field(None, min_length=1, max_length=25, description="Instead of url")
    query: Text | None = Field(
        None,
        max_length=MAX_QUERY_CHARS,
        description='Return only the passages that answer this. "Quoted words" must appear',
    )
    section: Text | None = Field(
        None,
        max_length=MAX_QUERY_CHARS,
        description="Heading, Type.method, L20-L40, /json/pointer, POST /pets, v1.4..v1.6",
    )
    max_content_chars: TruncatedNumber | None = Field(
        None, ge=0, description="Per URL; 0: no limit. Default: 30000 per call, 4000 with query"
    )
    offset: WholeNumber | None = Field(
        None, ge=0, description="Read on from a next_offset, a passage or an outline entry"
    )
    revision: Text | None = Field(None, description="With offset: fail if the page has changed")
    render: Annotated[Render, AnyCase] = Field("auto", description="Whether to use a browser")
    fresh: bool = Field(False, description="Skip the cache")
    prefer_readable_text: bool = Field(True, description="false: whole page, menus included")
    preserve_links: bool = True
    include_metadata: bool = True
    raw_html: bool = Field(False, description="Also return the HTML")
    timeout_seconds: TruncatedNumber | None = Field(None, ge=1, le=120)
    fail_fast: bool = Field(False, description="Skip the urls after a failure")

    @classmethod
    def present(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """An empty `url` or `urls` is an error by itself, and absent beside the other."""
        arguments = super().present(given)
        urls = arguments.get("urls")
        if "url" in arguments and isinstance(urls, list) and all(map(is_blank, urls)):
            del arguments["urls"]
        elif "urls" not in arguments and given.get("url") is not None:
            arguments["url"] = given["url"]
        return arguments

    @model_validator(mode="after")
    def _check_urls(self) -> Self:
        if self.urls is not None:
            for index, url in enumerate(self.urls):
                _check_url(f"urls[{index}]", url)
            if self.url is not None:
                raise ValueError("provide either 'url' or 'urls', not both")
            if self.offset or self.revision:
                raise ValueError("'offset' and 'revision' work with a single 'url' only")
        elif self.url is None:
            raise ValueError("either 'url' or 'urls' parameter is required")
        elif not self.url:
            raise ValueError("'url' cannot be empty")
        else:
            _check_url("url", self.url)
        return self

    @model_validator(mode="after")
    def _check_query(self) -> Self:
        # Models fill in an offset of 0 that they do not mean.
        if self.query and self.offset:
            raise ValueError("provide either 'query' or 'offset', not both")
        return self

    def options(self) -> FetchOptions:
        style = Style(self.prefer_readable_text, self.preserve_links, self.raw_html)
        continuing = bool(self.offset)
        return FetchOptions(style, self.render, self.fresh, continuing, self.timeout_seconds)


def _check_url(name: str, url: str) -> None:
    try:
        normalize_url(url)
    except ValueError as error:
        raise ValueError(f"'{name}' is invalid: {error}") from None
