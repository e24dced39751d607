"""Reads the requirements and project files that a caller sends."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.packages.build_settings import READERS
from refdesk.pydoc.packages.declarations import (
    ARCHIVE_SUFFIXES,
    LOCK_FILES,
    Declarations,
    is_requirements_file,
    read_declarations,
    requirement_lines,
)
from refdesk.pydoc.packages.index_settings import project_indexes
from refdesk.pydoc.packages.markers import requirement_from
from refdesk.pydoc.packages.model import Project

_MOST_REQUIREMENTS = 2000


def parse_requirements(text: str, python_version: str = "") -> dict[str, Requirement]:
    """By normalised name. Of several lines for one name, the one for this Python is taken."""
    found, lines = Declarations(python_version), requirement_lines(text)
    if len(lines) > _MOST_REQUIREMENTS:
        message = f"`requirements` may have up to {_MOST_REQUIREMENTS:,} lines."
        raise RefdeskError(Code.TOOL_ERROR, message)
    for number, line in enumerate(lines, 1):
        requirement = requirement_from(line)
        if not requirement or requirement.url or line.lower().endswith(ARCHIVE_SUFFIXES):
            # A URL may hold a password.
            quoted = "" if "/" in line or "@" in line else f", {line[:80]!r},"
            raise RefdeskError(
                Code.TOOL_ERROR,
                f"Requirement {number}{quoted} is refused. Give one name on each line, with or "
                "without versions, such as pandas==2.2.3. URLs, paths and options are not allowed.",
            )
        found.require(requirement)
    return found.requirements


def is_project_file(path: str) -> bool:
    """Whether `project_from_files` reads a file at this path."""
    return path in (*READERS, *LOCK_FILES, ".python-version") or is_requirements_file(path)


def project_from_files(files: Mapping[str, str], python_version: str = "") -> Project:
    """`files` are texts by their path in the project. No index that they name is ever asked."""
    texts = {str(PurePosixPath(path)): text for path, text in files.items()}
    found = read_declarations(texts, python_version)
    # Another index's distribution of the same name may be a stranger's.
    assigned = {name for name, _ in project_indexes(found, None).assigned}
    return Project(
        python_version=found.python_version,
        own_names=frozenset({canonicalize_name(found.build.name)} - {""}),
        requirements=found.requirements,
        unlisted=frozenset(found.unlisted | assigned),
        notes=tuple(found.notes),
    )
