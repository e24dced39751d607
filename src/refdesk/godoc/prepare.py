"""`python -m refdesk.godoc.prepare` builds the Go tools and warms their caches, for an image."""

import asyncio
import os
import sys

from refdesk.common.errors import RefdeskError
from refdesk.common.settings import Settings
from refdesk.godoc.service import open_go_service
from refdesk.godoc.toolchain.cache_folder import cache_directory
from refdesk.godoc.toolchain.go import inspect_go


async def _main() -> None:
    async with open_go_service(Settings.from_environment(os.environ), project_dir=None) as service:
        for step in (await service.preparation()).everything():
            await step.run()
    _, version = await inspect_go()
    print(f"Prepared {version[0]} in {cache_directory()}")


if __name__ == "__main__":
    try:
        asyncio.run(_main())
    except RefdeskError as error:
        sys.exit(error.message)
