"""The parts that documentation and review share, put together."""

from dataclasses import dataclass
from pathlib import Path

from refdesk.common.settings import Settings
from refdesk.godoc.background import Background
from refdesk.godoc.packages.modules import Modules
from refdesk.godoc.packages.project import ProjectFinder
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.toolchain.eviction import Evictor
from refdesk.godoc.toolchain.go import Toolchain, open_toolchain
from refdesk.godoc.toolchain.indexer import Indexer
from refdesk.godoc.toolchain.programs import Programs


@dataclass(frozen=True)
class Workshop:
    toolchain: Toolchain
    background: Background
    programs: Programs
    indexer: Indexer
    evictor: Evictor
    modules: Modules
    projects: ProjectFinder
    library: PackageStore


async def open_workshop(
    settings: Settings, project_dir: Path | None, background: Background
) -> Workshop:
    toolchain = await open_toolchain(trusts_user=project_dir is not None)
    programs = Programs(toolchain, background)
    await programs.skip_outdated_staticcheck()
    indexer = Indexer(toolchain, programs)
    evictor = Evictor(toolchain, background, settings.refdesk_go_cache_mb * 1_000_000)
    modules = Modules(toolchain, evictor)
    projects = ProjectFinder(project_dir)
    indexes = toolchain.cache / "index" / programs.indexer_key
    library = PackageStore(indexer, modules, projects, background, indexes)
    return Workshop(toolchain, background, programs, indexer, evictor, modules, projects, library)
