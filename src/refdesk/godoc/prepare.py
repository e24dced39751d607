"""`python -m refdesk.godoc.prepare` builds the Go tools and warms their caches, for an image."""

import asyncio
import os
import sys

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.settings import Settings
from refdesk.godoc.background import Background
from refdesk.godoc.review.analyzers import Analyzers, Job, NotRun, Results
from refdesk.godoc.review.dependencies import go_mod_text, importing
from refdesk.godoc.review.report import Standalone
from refdesk.godoc.workshop import Workshop, open_workshop


async def prepare(workshop: Workshop) -> None:
    await workshop.programs.indexer()
    if workshop.programs.staticcheck() is None:
        await workshop.programs.build_staticcheck()
        # What it was built from is several times the size of all that reviews need.
        await workshop.toolchain.go("clean", "-cache", "-modcache")
    packages = await workshop.library.standard_packages()
    imports = tuple(
        package.path
        for package in packages
        if package.path not in ("builtin", "runtime/cgo", "runtime/race", "syscall/js")
    )
    minor = workshop.toolchain.minor
    code = Standalone(text=importing(imports), imports=imports)
    results: Results = {}
    await Analyzers(workshop).run(Job(code, {"go.mod": go_mod_text(minor, {})}, minor), results)
    for name, result in results.items():
        if isinstance(result, NotRun):
            raise RefdeskError(Code.UNAVAILABLE, f"{name} did not run: {result}")


async def _main() -> None:
    background = Background()
    try:
        workshop = await open_workshop(Settings.from_environment(os.environ), None, background)
        await prepare(workshop)
        print(f"Prepared {workshop.toolchain.version} in {workshop.toolchain.cache}")
    finally:
        await background.close()


if __name__ == "__main__":
    try:
        asyncio.run(_main())
    except RefdeskError as error:
        sys.exit(error.message)
