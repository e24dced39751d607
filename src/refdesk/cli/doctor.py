"""`refdesk doctor`: uses each configured dependency once, and says how to mend what fails.

A service that has a URL is checked through that URL alone, so the gateway's image needs neither
Go nor the other services' libraries.
"""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import NamedTuple

from refdesk.cli import output
from refdesk.cli.wiring import open_backends
from refdesk.common.errors import RefdeskError
from refdesk.common.health import Health
from refdesk.common.language_service import DocRequest, LanguageService
from refdesk.common.settings import Settings
from refdesk.gateway.backends import Backends
from refdesk.gateway.search.models import SearchFilters

Report = dict[str, Health]


class _Language(NamedTuple):
    """`package` and `symbol` are a lookup that needs no network."""

    name: str
    service_name: str
    url: str | None
    service: LanguageService
    package: str
    symbol: str


def run(settings: Settings) -> int:
    with output.progress("Checking; the first use of Go builds its tools"):
        report = asyncio.run(_examine(settings))
    for name, health in report.items():
        output.health(name, health)
    return int(any(health.status == "down" for health in report.values()))


async def _examine(settings: Settings) -> Report:
    # A cached search would prove nothing.
    uncached = settings.model_copy(update={"cache_ttl_seconds": 0})
    async with open_backends(uncached, project_dir=None) as backends:
        reports = await asyncio.gather(
            _guarded("SearXNG", _search(backends)),
            _guarded("Redis", _redis(backends)),
            _guarded("ranking", _ranking(backends)),
            _guarded("extractor", _extractor(backends)),
            _languages(backends),
        )
    return _merged(reports)


async def _guarded(name: str, check: Awaitable[Report]) -> Report:
    try:
        return await check
    except RefdeskError as error:
        return {name: Health(status="down", detail=error.message)}


async def _search(backends: Backends) -> Report:
    if not backends.settings.searxng_url:
        detail = f"{(await backends.search.health()).detail} Try it: refdesk search golang"
        return {"SearXNG": Health(status="unset", detail=detail)}
    found = await backends.search.search(SearchFilters.parse({"query": "golang"}), count=1)
    if not found.results:
        detail = "A search for golang found nothing. Enable general engines in its settings.yml."
        return {"SearXNG": Health(status="down", detail=detail)}
    detail = " ".join(["A JSON search gave results.", *(found.warnings or ())])
    return {"SearXNG": Health(status="ok", detail=detail)}


async def _redis(backends: Backends) -> Report:
    health = await backends.cache.health()
    working = Health(status="ok", detail="A value was stored.")
    return {"Redis": working if health.status == "ok" else health}


async def _ranking(backends: Backends) -> Report:
    return {"ranking": await backends.reader.model.check()}


async def _extractor(backends: Backends) -> Report:
    # The launch comes first, so that asking for the status does not cause a second.
    browser = await _guarded("Byparr", _browser(backends))
    status = await backends.extractor.status()
    if backends.settings.extractor_url:
        extractor = _counted(status.extractor)
    elif status.extractor.status == "ok":
        extractor = Health(status="unset", detail="EXTRACTOR_URL is unset, so it runs in-process.")
    else:
        extractor = status.extractor
    return {"extractor": extractor} | (
        browser if extractor.replicas != 0 else {"Byparr": status.byparr}
    )


async def _browser(backends: Backends) -> Report:
    launch = await backends.extractor.launch_browser()
    detail = launch.health.detail or "Its browser was launched."
    return {launch.browser: launch.health.model_copy(update={"detail": detail})}


async def _languages(backends: Backends) -> Report:
    settings = backends.settings
    languages = (
        _Language("Go", "godoc", settings.godoc_url, backends.go, "errors", "New"),
        _Language("Python", "pydoc", settings.pydoc_url, backends.python, "json", "loads"),
    )
    reports = await asyncio.gather(
        *(_guarded(one.service_name, _language(one)) for one in languages)
    )
    report = _merged(reports)
    answering = [one for one in languages if one.name in report]
    in_use = [one for one in answering if report[one.name].status != "unset"]
    # Services in this process share one key, and each that has a URL has its own.
    asked = {one.url: one for one in in_use or answering}
    models = await asyncio.gather(*map(_gemini, asked.values()))
    return report | ({"Gemini": _summary(models)} if models else {})


async def _language(language: _Language) -> Report:
    name, service_name = language.name, language.service_name
    health = await language.service.health()
    if language.url and not health.replicas:
        return {service_name: health}
    if language.url:
        place = _counted(Health(status="ok", replicas=health.replicas))
    else:
        detail = f"{service_name.upper()}_URL is unset, so it runs in-process."
        place = Health(status="unset", detail=detail)
    # A service of its own that lacks its programs is broken, although they are optional in-process.
    is_usable = language.url or health.status == "ok"
    use = await _guarded(name, _look_up(language)) if is_usable else {name: health}
    return {service_name: place, **use}


async def _look_up(language: _Language) -> Report:
    """This builds Go's indexer, if it is its first use."""
    request = DocRequest(package_path=language.package, symbol_name=language.symbol)
    doc = await language.service.document(request)
    return {language.name: Health(status="ok", detail=doc.version)}


async def _gemini(language: _Language) -> Health:
    try:
        health = await language.service.check_model()
    except RefdeskError as error:
        return Health(status="down", detail=error.message)
    if language.url and health.status == "unset":
        detail = (
            f"Set GEMINI_API_KEY for the {language.service_name} service to add Gemini to reviews."
        )
        return Health(status="unset", detail=detail)
    return health


def _summary(healths: list[Health]) -> Health:
    """The worst status, with all that is said under it."""
    status = min((each.status for each in healths), key=("down", "unset", "ok").index)
    details = dict.fromkeys(each.detail for each in healths if each.status == status)
    return Health(status=status, detail=" ".join(details))


def _merged(reports: Iterable[Report]) -> Report:
    return {name: health for report in reports for name, health in report.items()}


def _counted(health: Health) -> Health:
    if health.status != "ok":
        return health
    detail = "1 replica answers." if health.replicas == 1 else f"{health.replicas} replicas answer."
    return Health(status="ok", detail=detail)
