"""`refdesk doctor`: uses each configured dependency once, and says how to mend what fails.

A service that has a URL is checked through that URL alone, so the gateway's image needs neither
Go nor the other services' libraries.
"""

import asyncio
from collections.abc import Awaitable

from refdesk.cli import output
from refdesk.cli.wiring import open_backends
from refdesk.common.errors import RefdeskError
from refdesk.common.golang import DocRequest
from refdesk.common.health import Health
from refdesk.common.settings import Settings
from refdesk.gateway.backends import Backends
from refdesk.gateway.search.models import SearchFilters

Report = dict[str, Health]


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
            _guarded("godoc", _remote_go(backends) if settings.godoc_url else _local_go(backends)),
        )
    return {name: health for report in reports for name, health in report.items()}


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


async def _local_go(backends: Backends) -> Report:
    health = await backends.go.health()
    godoc = Health(status="unset", detail="GODOC_URL is unset, so it runs in-process.")
    go = await _guarded("Go", _look_up(backends)) if health.status == "ok" else {"Go": health}
    return {"godoc": godoc, **go, "Gemini": await backends.go.check_model()}


async def _remote_go(backends: Backends) -> Report:
    health = await backends.go.health()
    if not health.replicas:
        return {"godoc": health}
    godoc = _counted(Health(status="ok", replicas=health.replicas))
    # A godoc service that lacks Go is broken, although Go is optional in-process.
    go = await _guarded("Go", _look_up(backends))
    gemini = await backends.go.check_model()
    if gemini.status == "unset":
        detail = "Set GEMINI_API_KEY for the godoc service to add Gemini to reviews."
        gemini = Health(status="unset", detail=detail)
    return {"godoc": godoc, **go, "Gemini": gemini}


async def _look_up(backends: Backends) -> Report:
    """This builds the indexer, if it is its first use."""
    doc = await backends.go.document(DocRequest(package_path="errors", symbol_name="New"))
    return {"Go": Health(status="ok", detail=doc.version)}


def _counted(health: Health) -> Health:
    if health.status != "ok":
        return health
    detail = "1 replica answers." if health.replicas == 1 else f"{health.replicas} replicas answer."
    return Health(status="ok", detail=detail)
