"""Arranges the files of an unpacked wheel or source archive as an installer would have."""

import shutil
from dataclasses import replace
from pathlib import Path

from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.packages.build_settings import (
    BuildSettings,
    build_settings_in,
    folder_inside,
    import_root,
)
from refdesk.pydoc.packages.metadata import described, egg_requirements, read_text
from refdesk.pydoc.packages.model import Distribution
from refdesk.pydoc.packages.modules import ACCESSORIES, modules_of


def arrange_wheel(unpacked: Path, blank: Distribution) -> Distribution:
    """Moves what can be imported to `blank.root`, and describes it."""
    metadata = next(unpacked.glob("*.dist-info/METADATA"), None)
    if not metadata:
        message = f"The wheel of {blank.name} {blank.version} has no metadata. Try another version."
        raise RefdeskError(Code.UNSUPPORTED_CONTENT, message)
    distribution = described(blank, read_text(metadata))
    for data in list(unpacked.glob("*.data")):
        for library in (data / "purelib", data / "platlib"):
            if library.is_dir():
                shutil.copytree(library, unpacked, dirs_exist_ok=True)
        shutil.rmtree(data, ignore_errors=True)
    unpacked.rename(blank.root)
    return _with_modules(distribution)


def arrange_source(unpacked: Path, blank: Distribution) -> Distribution:
    """The same for a source archive, whose build is guessed from what its settings plainly say."""
    entries = list(unpacked.iterdir())
    top = entries[0] if len(entries) == 1 and entries[0].is_dir() else unpacked
    settings = build_settings_in(top)
    settings.name = settings.name or blank.name
    root = import_root(top, settings)
    egg = [*top.glob("*.egg-info"), *root.glob("*.egg-info"), top][0]
    found = described(blank, read_text(top / "PKG-INFO"))
    found = replace(
        found,
        summary=found.summary or settings.summary,
        readme=found.readme or next(map(read_text, sorted(top.glob("README*"))), ""),
        requires=found.requires
        or egg_requirements(read_text(egg / "requires.txt"))
        or tuple(settings.requires),
        is_unbuilt=True,
    )
    listed = read_text(egg / "top_level.txt").split() or settings.modules
    blank.root.mkdir()
    _move_mapped_packages(top, settings, blank.root)
    names = {name.replace("/", ".").partition(".")[0] for name in listed}
    for entry in list(root.iterdir()) if root.is_dir() else ():
        module = entry.name.partition(".")[0]
        is_namesake = module.lower() == blank.name.replace("-", "_")
        is_shipped = (module in names or not names) and module not in ACCESSORIES
        is_free = not (blank.root / entry.name).exists() and entry.suffix != ".egg-info"
        if (is_namesake or is_shipped) and is_free:
            entry.rename(blank.root / entry.name)
    return _with_modules(found)


def _move_mapped_packages(top: Path, settings: BuildSettings, site: Path) -> None:
    """package_dir={"kettle": "lib"} makes the folder lib the package kettle."""
    for package, relative in sorted(settings.package_dir.items())[:100]:
        parts, folder = package.split("."), folder_inside(top, relative)
        if folder and len(package) < 200 and all(part.isidentifier() for part in parts):
            target = site.joinpath(*parts)
            if not target.exists() and not any(map(Path.is_file, target.parents)):
                target.parent.mkdir(parents=True, exist_ok=True)
                folder.rename(target)
                (target / "setup.py").unlink(missing_ok=True)


def _with_modules(distribution: Distribution) -> Distribution:
    root = distribution.root
    paths = (path.relative_to(root).as_posix() for path in root.rglob("*.*"))
    modules = modules_of(distribution.name, root, paths)
    proper = tuple(each for each in modules if each.partition(".")[0] not in ACCESSORIES)
    return replace(distribution, modules=proper or modules)
