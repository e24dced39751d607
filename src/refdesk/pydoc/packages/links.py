"""Merges distributions into one folder of links, which a type checker takes for site-packages."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from refdesk.common.python_folders import SOURCE_SUFFIXES
from refdesk.pydoc.packages import cache
from refdesk.pydoc.packages.model import Distribution
from refdesk.pydoc.packages.modules import is_compiled_module

# The number changes with what an entry holds.
_KIND = "links-1"
_ROOT = "site-packages"


def link(folder: Path, distributions: Sequence[Distribution]) -> tuple[Path, bool]:
    """Gives the folder of links, and says whether it had to be made."""
    identity = repr([(str(each.root), each.version, each.modules) for each in distributions])
    entry = folder / _KIND / hashlib.sha256(identity.encode()).hexdigest()[:24]
    if cache.touch(entry):
        return entry / _ROOT, False
    with cache.explaining_failures(folder, "The links to the code's dependencies"):
        draft = cache.new_draft(entry)
        try:
            _merge(draft / _ROOT, [pair for each in distributions for pair in _targets(each)])
            cache.publish(draft, entry, b"{}")
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return entry / _ROOT, True


def _targets(distribution: Distribution) -> Iterable[tuple[tuple[str, ...], Path]]:
    """Pairs of a path in the merged folder and what lies there."""
    root = distribution.root
    if distribution.origin == "index":
        paths = [path for path in root.iterdir() if path.suffix != ".dist-info"]
    else:
        # The rest of an environment's folder belongs to others, and has .pth files.
        stems = [root.joinpath(*module.split(".")) for module in distribution.modules]
        files = (file for stem in stems for file in stem.parent.glob(f"{stem.name}.*"))
        paths = [stem for stem in stems if stem.is_dir()] + list(filter(_is_module, files))
    return [(path.relative_to(root).parts, path) for path in paths]


def _is_module(file: Path) -> bool:
    return file.suffix in SOURCE_SUFFIXES or is_compiled_module(file.name)


def _merge(folder: Path, targets: list[tuple[tuple[str, ...], Path]]) -> None:
    """A folder that several share is made anew. Of several files with one name, the first stays."""
    folder.mkdir()
    by_name = defaultdict(list)
    for path, target in targets:
        by_name[path[0]].append((path[1:], target))
    for name, sharing in by_name.items():
        rest, first = sharing[0]
        if not rest and (len(set(sharing)) == 1 or not first.is_dir()):
            (folder / name).symlink_to(first.absolute(), first.is_dir())
            continue
        inside = [(rest, target) for rest, target in sharing if rest]
        for whole in (target for rest, target in sharing if not rest and target.is_dir()):
            inside += [((child.name,), child) for child in whole.iterdir()]
        _merge(folder / name, inside)
