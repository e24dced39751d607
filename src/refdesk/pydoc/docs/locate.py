"""Decides which release of which library a target means, and the dotted name in it."""

import builtins
import re
from dataclasses import dataclass, replace

from packaging.utils import canonicalize_name

from refdesk.apis.docs import render
from refdesk.apis.suggestions import misspelt, not_found
from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.docs.target import Target
from refdesk.pydoc.history import alone
from refdesk.pydoc.library import Library
from refdesk.pydoc.packages.model import Distribution, Environment, Project
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.programs import (
    LATEST_PYTHON,
    PYTHON_VERSIONS,
    nearest_known,
    parse_python_version,
)
from refdesk.pydoc.reader.client import Reader
from refdesk.pydoc.scope import is_within

STANDARD = "std"
_STANDARD_SPELLINGS = (STANDARD, "stdlib", "python")
_PYTHON_VERSION = re.compile(r"|latest|(?:c?python|py|cp)\d.*|3\.\d.*|2\.7")
# Strangers have published distributions under some of these names.
_CUSTOMARY_ALIASES = {
    "np": "numpy",
    "nx": "networkx",
    "pd": "pandas",
    "plt": "matplotlib.pyplot",
    "sns": "seaborn",
    "tf": "tensorflow",
}


@dataclass(frozen=True)
class Place:
    """`distribution` is None in the standard library, for all of which `path` is empty."""

    library: Library
    distribution: Distribution | None
    path: str
    notes: tuple[str, ...] = ()

    @property
    def version(self) -> str:
        if self.distribution:
            return self.distribution.version
        return self.library.environment.python_version

    @property
    def release(self) -> str:
        if self.distribution:
            return f"{self.distribution.name} {self.version}".strip()
        return f"Standard library, Python {self.version}"

    @property
    def is_editable(self) -> bool:
        return bool(self.distribution and self.distribution.origin == "project")

    def noting(self, *notes: str) -> "Place":
        return replace(self, notes=(*self.notes, *notes))

    def page(self, title: str, *blocks: str) -> str:
        return render.page(title, self.release, dict.fromkeys(self.notes), *blocks)


def nearest_python(version: str) -> tuple[str, str]:
    """The version whose standard library is known, and a note if that is another one."""
    known = nearest_known(version)
    note = (
        f"The standard library is known from Python {PYTHON_VERSIONS[0]} to {LATEST_PYTHON}, so "
        f"{known} stands in for {version}. What differs between those two is not shown."
    )
    return known, "" if known == version else note


def unbuilt_note(distribution: Distribution) -> str:
    if not distribution.is_unbuilt:
        return ""
    return (
        f"{distribution.name} {distribution.version} has only a source archive, which was not "
        "built, so any generated code is absent."
    )


class Locator:
    def __init__(self, packages: Packages, reader: Reader) -> None:
        self._packages = packages
        self._reader = reader

    async def locate(self, target: Target, project: Project) -> Place:
        head, dot, rest = target.name.partition(".")
        standard = {name.lower(): name for name in await self._reader.standard_names()}
        known = (project.own_names, project.installed, project.requirements)
        is_projects = any(canonicalize_name(head) in names for names in known)
        if _PYTHON_VERSION.fullmatch(target.version):
            if target.name.lower() in _STANDARD_SPELLINGS:
                return self._standard("", target.version, project)
            if head.lower() in standard:
                place = self._standard(standard[head.lower()] + dot + rest, target.version, project)
                # A distribution may bring back a module that Python dropped.
                if not is_projects or (await place.library.probe(place.path)).module:
                    return place
            elif hasattr(builtins, head) and not is_projects:
                return self._standard(f"builtins.{target.name}", target.version, project)
        if head in _CUSTOMARY_ALIASES and not is_projects:
            meant = replace(target, name=_CUSTOMARY_ALIASES[head] + dot + rest)
            place = await self.locate(meant, project)
            return place.noting(f"Taking {head} to mean {_CUSTOMARY_ALIASES[head]}.")
        try:
            distribution = await self._packages.find(target.name, target.version, project)
        except RefdeskError as error:
            alike = misspelt(head, standard.values(), 1) if error.code is Code.NOT_FOUND else []
            if not alike or target.version:
                raise
            others = (error.details or {}).get("suggestions", [])
            raise not_found(error.message, [*alike[:2], *others], "") from error
        python_version = project.python_version or LATEST_PYTHON
        environment = Environment(python_version, project, (distribution,))
        if target.version and distribution.origin == "index":
            environment = alone(environment, distribution)
        library = Library(self._packages, self._reader, environment)
        notes = (*project.notes, *distribution.notes, unbuilt_note(distribution))
        return Place(library, distribution, _import_path(target.name, distribution), notes)

    def _standard(self, path: str, version: str, project: Project) -> Place:
        asked = LATEST_PYTHON if version == "latest" else version and parse_python_version(version)
        chosen, note = nearest_python(asked or project.python_version or LATEST_PYTHON)
        if not (asked or note) and project.python_version:
            note = "This is the version that your project uses."
        library = Library(self._packages, self._reader, Environment(chosen, project)).standard()
        return Place(library, None, path, (note, *project.notes))


def spellings(place: Place, symbol: str) -> list[str]:
    """The dotted names that `symbol` may mean: it may repeat its module, or that module's alias."""
    if not symbol:
        return [place.path]
    found = [f"{place.path}.{symbol}".lstrip(".")]
    head, _, rest = symbol.partition(".")
    whole = ".".join(filter(None, (_CUSTOMARY_ALIASES.get(head, head), rest)))
    tops = place.distribution.modules if place.distribution else (place.path.partition(".")[0],)
    if rest and any(is_within(whole, top) for top in tops):
        found.append(whole)
    if head == place.path.rpartition(".")[2]:
        found.append(f"{place.path}.{rest}".rstrip("."))
    if place.distribution and place.path in tops:
        found += [f"{top}.{symbol}" for top in tops[:10]]
    if not place.path:
        found.append(f"builtins.{symbol}")
    return list(dict.fromkeys(found))


def _import_path(name: str, distribution: Distribution) -> str:
    """`yaml.safe_load`, for that or for `PyYAML.safe_load`. Empty if it has no module."""
    for module in distribution.modules:
        if is_within(name.lower(), module.lower()):
            return module + name[len(module) :]
    parts, main = name.split("."), distribution.modules[:1]
    for count in range(len(parts), 0, -1):
        if canonicalize_name(".".join(parts[:count])) == canonicalize_name(distribution.name):
            return ".".join([*main, *parts[count:]]) if main else ""
    return name
