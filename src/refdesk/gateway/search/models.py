"""A search, what it finds, and what a search provider must do."""

import re
from typing import Annotated, Literal, Protocol
from urllib.parse import quote, unquote, urlsplit

from pydantic import AfterValidator, Field, field_validator

from refdesk.common.health import Health
from refdesk.gateway.mcp.arguments import MAX_QUERY_CHARS, AnyCase, Arguments, NameList, Text
from refdesk.gateway.mcp.schemas import Result
from refdesk.gateway.search.failures import SearchRecord

_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2})|-\d{3})?")
_REGION_OF_SCRIPT = {"hans": "cn", "hant": "tw"}


def host_of(url: str) -> str:
    """The host in ASCII. Raises `ValueError` for a malformed URL."""
    return (urlsplit(url).hostname or "").rstrip(".").encode("idna").decode()


def _places(entries: list[str]) -> list[str]:
    """Each is a domain, and then its path if it has one."""
    places = []
    for entry in entries:
        try:
            name = entry.removeprefix("site:").lstrip("*.")
            url = name if "://" in name else f"//{name}"
            domain, path = host_of(url).removeprefix("www."), urlsplit(url).path
        except ValueError:
            domain = path = ""
        if not re.fullmatch(r"[\w.-]+", domain):
            raise ValueError(f"{entry[:100]!r} is not a domain, such as go.dev")
        places.append(domain + quote(unquote(path.rstrip("/*")), errors="replace"))
    return places


def _domains(entries: list[str]) -> list[str]:
    return [place.partition("/")[0] for place in _places(entries)]


_Domains = Annotated[NameList, AfterValidator(_domains)]
DomainsWithPaths = Annotated[NameList, AfterValidator(_places)]


class SearchFilters(Arguments):
    """The arguments that every searching tool has."""

    query: Text = Field(max_length=MAX_QUERY_CHARS)
    language: Text = Field("en", description="Such as en, pt-BR or all")
    time_range: Annotated[Literal["day", "week", "month", "year"], AnyCase] | None = None
    categories: NameList = Field([], max_length=20, description="Such as it, news, science")
    engines: NameList = Field([], max_length=20, description="Such as github, stackoverflow")
    include_domains: _Domains = Field([], max_length=50)
    exclude_domains: _Domains = Field([], max_length=50)

    def admit(self, url: str) -> bool:
        """Whether `url` passes the two lists of domains."""
        try:
            host, path = host_of(url), unquote(urlsplit(url).path).lower()
        except ValueError:
            return False

        def is_in(place: str) -> bool:
            domain, slash, folder = unquote(place).lower().partition("/")
            return f".{host}".endswith(f".{domain}") and f"{path}/".startswith(f"{slash}{folder}/")

        included = any(map(is_in, self.include_domains)) if self.include_domains else bool(host)
        return included and not any(map(is_in, self.exclude_domains))

    @field_validator("language")
    @classmethod
    def _spell_as_searxng_does(cls, language: str) -> str:
        tag = language.lower().replace("_", "-")
        if tag in ("all", "auto"):
            return tag
        parts = _LANGUAGE_TAG.fullmatch(tag)
        if not parts:
            raise ValueError("'language' must be a code such as en or pt-BR, or all")
        region = parts[3] or _REGION_OF_SCRIPT.get(parts[2])
        return f"{parts[1]}-{region.upper()}" if region else parts[1]


class Hit(Result):
    title: str
    url: str
    snippet: str
    engine: str
    published: str | None = None


class SearchResult(Result):
    query: str
    results: list[Hit]
    answers: list[str] | None = None
    suggestions: list[str] | None = None
    warnings: list[str] | None = None


class ProviderPage(Result):
    """One page of a provider's results.

    `answered` names the engines that answered, if the provider can tell, and `failures` those that
    failed, with the reason. `remarks` say where the search was not the one that was asked for.
    """

    hits: list[Hit]
    answers: list[str] = Field(default_factory=list)
    suggestions: list[str] = Field(default_factory=list)
    answered: list[str] | None = None
    failures: list[str] = Field(default_factory=list)
    remarks: list[str] = Field(default_factory=list)


class SearchProvider(Protocol):
    name: str
    # The next step when no engine answers.
    advice: str
    # The service writes it, and `health` reads it.
    record: SearchRecord

    async def search(self, text: str, filters: SearchFilters, page: int) -> ProviderPage:
        """Page number `page` for `text`, which is the query with any `site:` operators added."""

    async def health(self) -> Health: ...
