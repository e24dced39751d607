"""Tells the code's own modules from the standard library's and from those of distributions."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from packaging.utils import canonicalize_name

from refdesk.pydoc.packages.import_names import KNOWN_NAMES
from refdesk.pydoc.review.files import ReviewedFile
from refdesk.pydoc.review.submission import Submission

# People call their own modules this, and an index has strangers' packages of the same names.
_EVERYDAY_NAMES = """
    accounts agent agents api app application apps auth backend base blog cache cli client common
    components conf config configs conftest constants consts controllers core crud dao data database
    dataset db decorators dependencies deps domain engine entities enums env errors events
    example examples exceptions extensions factories fixtures formatter forms functions handlers
    helper helpers lib libs loader local_settings log logger main manage middleware model models
    module modules myapp mymodule mypackage myproject network package parser pipeline pkg plugins
    polls preprocessing project prompts repositories repository resources router routers routes
    schemas scripts security serializers server service services settings setup shared solution src
    state storage tasks test tests tools train urls user users util utilities utils validation views
    worker
"""
_EVERYDAY = frozenset(_EVERYDAY_NAMES.split())


@dataclass(frozen=True)
class Imports:
    # Dotted names to seek in distributions.
    third_party: list[str]
    # Top-level names.
    standard: frozenset[str]
    own: frozenset[str]


def sort_imports(
    submission: Submission, files: Sequence[ReviewedFile], standard: Collection[str]
) -> Imports:
    project, code = submission.project, submission.code
    provided = {module for each in project.installed.values() for module in each.modules}
    names_in = cache(lambda folder: frozenset(_names_in(submission, folder)))
    third_party, own, used_standard = [], set(), set()
    for file in files:
        folders = [*file.path.parents, Path("src")] if code.root or code.is_whole else []
        for each in file.imports:
            top = each.module.partition(".")[0]
            if not top.isidentifier():
                continue
            name = canonicalize_name(top)
            is_listed = top in provided or name in project.requirements
            is_beside = any(_is_beside(top, file.path, folder, names_in) for folder in folders)
            is_beside = is_beside or (not folders and _is_named_for(top, file.name))
            if top in standard and top not in provided and (top not in _EVERYDAY or top == "test"):
                used_standard.add(top)
            elif (
                name in project.own_names
                or top == "__main__"
                or (not is_listed and (is_beside or top in _EVERYDAY or top.startswith("your_")))
            ):
                own.add(top)
            else:
                third_party.append(each.dotted)
    wanted = [each for each in dict.fromkeys(third_party) if each.partition(".")[0] not in own]
    return Imports(wanted, frozenset(used_standard), frozenset(own))


def _is_beside(
    top: str, importer: Path, folder: Path, names_in: Callable[[Path], frozenset[str]]
) -> bool:
    """Whether a folder around the importer has the module that it means."""
    if top not in names_in(folder) or folder / top == importer.with_suffix(""):
        return False
    is_package = "__init__" in names_in(folder)
    if top not in KNOWN_NAMES:
        return not is_package or folder == importer.parent
    # People call a file or a folder after the library that it uses.
    is_mere_folder = folder / top in importer.parents and "__init__" not in names_in(folder / top)
    return not (is_package or is_mere_folder)


def _is_named_for(top: str, lone_file: str) -> bool:
    """Whether a file that came without its neighbours says that it lies in that package."""
    folders = lone_file.removeprefix("src/").split("/")[:-1]
    return top in (folders[:1] if top in KNOWN_NAMES else folders)


def _names_in(submission: Submission, folder: Path) -> Iterator[str]:
    """What can be imported from one folder of the project, or of the files that were sent."""
    code = submission.code
    if code.root is None:
        prefix = "" if folder == Path() else f"{folder.as_posix()}/"
        below = (name for name in (*code.reviewed, *code.others) if name.startswith(prefix))
        yield from (name[len(prefix) :].partition("/")[0].partition(".")[0] for name in below)
        return
    with suppress(OSError), os.scandir(code.root / folder) as entries:
        for entry in entries:
            if entry.name.endswith((".py", ".pyi", ".pyx", ".so", ".pyd")):
                yield entry.name.partition(".")[0]
            # A folder such as docker/ or redis/ often holds settings and no Python.
            elif entry.is_dir() and any(Path(entry).glob("*.py")):
                yield entry.name
