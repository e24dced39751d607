"""Distributions, and the sets of them in which imports are resolved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from packaging.requirements import Requirement


@dataclass(frozen=True)
class Distribution:
    # As its authors spell it: PyYAML.
    name: str
    version: str
    # The folder in which its imports are found. An installed one shares it with others.
    root: Path
    # What it lets one import, the main one first. Dotted under a namespace: google.protobuf.
    modules: tuple[str, ...]
    # "project" is source that may change at any time: the project's own, or an editable install.
    origin: Literal["index", "environment", "project"]
    summary: str = ""
    readme: str = ""
    requires_python: str = ""
    requires: tuple[str, ...] = ()
    # Pairs of a label and an address.
    links: tuple[tuple[str, str], ...] = ()
    # Set when it was unpacked from a source archive, so that what a build makes is absent.
    is_unbuilt: bool = False
    # Sentences for the caller: why this version, that it was yanked.
    notes: tuple[str, ...] = ()
    # An installed one's metadata, from which `readme` is read only when it is looked up.
    metadata_file: Path | None = None


@dataclass(frozen=True)
class Index:
    # An http, https or file URL, which may hold credentials.
    url: str = field(repr=False)
    # Set for a plain list of files, whose releases are added to those of an index.
    is_flat: bool = False


@dataclass(frozen=True)
class Indexes:
    """What one place says about where distributions come from."""

    # In place of the public index.
    default: Index | None = None
    # Asked before the default.
    others: tuple[Index, ...] = ()
    # Asked after it.
    supplements: tuple[Index, ...] = ()
    # Pairs of a normalised name and the only index to ask for it.
    assigned: tuple[tuple[str, Index], ...] = ()
    # Set when only plain lists of files may be read.
    is_off: bool = False


@dataclass(frozen=True)
class Project:
    """What the code at hand is meant to run with. All is empty outside a project."""

    root: Path | None = None
    # Such as 3.12.
    python_version: str = ""
    # The folder of its interpreter's own .py files.
    standard_source: Path | None = None
    # The folders in which its own imports are found.
    source_roots: tuple[Path, ...] = ()
    # The normalised names of its own modules and distributions, which no index is asked about.
    own_names: frozenset[str] = frozenset()
    # By normalised name. What is installed goes before what is required or locked.
    installed: Mapping[str, Distribution] = field(default_factory=dict)
    requirements: Mapping[str, Requirement] = field(default_factory=dict)
    # Its own code, one for each of `source_roots` that has any.
    own: tuple[Distribution, ...] = ()
    # The normalised names of what it takes from a path, a URL or version control. No index is
    # asked about these either.
    unlisted: frozenset[str] = frozenset()
    indexes: Indexes = Indexes()
    # Sentences for the caller about files that could not be read.
    notes: tuple[str, ...] = ()

    def is_private(self, name: str) -> bool:
        """Whether no index may be asked about this normalised name."""
        return name in self.own_names or name in self.unlisted


@dataclass(frozen=True)
class Environment:
    python_version: str
    project: Project
    distributions: tuple[Distribution, ...] = ()
    # Why each import or requirement that is absent could not be had.
    failures: Mapping[str, str] = field(default_factory=dict)
    # Sentences for the caller about requirements that contradict each other.
    notes: tuple[str, ...] = ()

    @property
    def roots(self) -> tuple[Path, ...]:
        roots = (*self.project.source_roots, *(each.root for each in self.distributions))
        return tuple(dict.fromkeys(roots))

    def provider(self, dotted: str) -> Distribution | None:
        """The distribution that a module, or a name in one, comes from."""
        for distribution in self.distributions:
            if any(f"{dotted}.".startswith(f"{module}.") for module in distribution.modules):
                return distribution
        return None
