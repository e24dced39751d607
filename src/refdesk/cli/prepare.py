"""`refdesk prepare`: builds and downloads now what a first call would."""

import asyncio
from pathlib import Path

from refdesk.cli import output
from refdesk.common.errors import RefdeskError, describe
from refdesk.common.health import Health
from refdesk.common.preparation import Step
from refdesk.common.settings import Settings
from refdesk.gateway.reading.model import Model


def run(settings: Settings) -> int:
    report = {}
    for name, step in (("ranking", _model), ("Go", _go), ("Python", _python)):
        try:
            report[name] = asyncio.run(step(settings))
        except RefdeskError as error:
            report[name] = Health(status="down", detail=error.message)
        except OSError as error:
            report[name] = Health(status="down", detail=f"{describe(error)}.")
        output.health(name, report[name])
    return int(any(health.status == "down" for health in report.values()))


async def _model(settings: Settings) -> Health:
    model = Model(settings.refdesk_model_dir)
    if not model.why_unused():
        with output.progress("Downloading the embedding model"):
            model.download()
    return await model.check()


async def _go(settings: Settings) -> Health:
    if settings.godoc_url:
        return Health(status="unset", detail="GODOC_URL is set, so that service has the Go tools.")
    from refdesk.godoc.service import open_go_service

    async with open_go_service(settings, Path.cwd()) as service:
        if (health := await service.health()).status != "ok":
            return health
        await _take((await service.preparation()).everything())
    return Health(status="ok", detail="The Go tools are built.")


async def _python(settings: Settings) -> Health:
    if settings.pydoc_url:
        return Health(status="unset", detail="PYDOC_URL is set, so that service reads Python.")
    from refdesk.pydoc.service import open_python_service

    async with open_python_service(settings, Path.cwd()) as service:
        if (health := await service.health()).status != "ok":
            return health
        await _take(await service.preparation())
    return Health(status="ok", detail="The standard library is read.")


async def _take(steps: list[Step]) -> None:
    with output.progress(steps[0].label) as show:
        for done, step in enumerate(steps):
            await show(done, len(steps), f"{step.label} ({done + 1} of {len(steps)})")
            await step.run()
