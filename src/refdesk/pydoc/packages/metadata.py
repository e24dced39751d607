"""Reads the files in which distributions and projects describe themselves."""

import json
import re
from dataclasses import replace
from pathlib import Path

from packaging.metadata import parse_email

from refdesk.pydoc.packages.model import Distribution

MAX_FILE_BYTES = 30_000_000
_MAX_README_CHARS = 200_000


def read_text(file: Path) -> str:
    """Empty if there is no such regular file. PowerShell saves `pip freeze` as UTF-16."""
    if not file.is_file():
        return ""
    if file.stat().st_size > MAX_FILE_BYTES:
        raise OSError(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
    data = file.read_bytes()
    return data.decode(json.detect_encoding(data), "replace").replace("\r\n", "\n")


def described(distribution: Distribution, metadata: str) -> Distribution:
    """`distribution` with what the text of a METADATA or PKG-INFO file says."""
    fields, _ = parse_email(metadata)
    links = {"Homepage": fields.get("home_page", ""), **fields.get("project_urls", {})}
    # Old files indent the description, which is then a header.
    readme = re.sub(r"\n {7}[ |]", "\n", text := fields.get("description", ""))
    readme = text if "\nDescription:" not in metadata.partition("\n\n")[0] else readme
    return replace(
        distribution,
        name=fields.get("name", "").strip() or distribution.name,
        version=fields.get("version", "").strip() or distribution.version,
        summary=_known(fields.get("summary", "")),
        readme=_known(readme)[:_MAX_README_CHARS],
        requires_python=fields.get("requires_python", ""),
        requires=tuple(fields.get("requires_dist", ())),
        links=tuple((label, url) for label, url in links.items() if _known(url)),
    )


def egg_requirements(text: str) -> tuple[str, ...]:
    """The lines of a requires.txt, whose sections are named `[extra:marker]`."""
    requirements, marker = [], ""
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("["):
            extra, _, condition = line.strip("[]").partition(":")
            conditions = [f"({condition})"] * bool(condition) + [f"extra == '{extra}'"] * bool(
                extra
            )
            marker = " and ".join(conditions)
        else:
            requirements.append(f"{line}; {marker}" if marker else line)
    return tuple(requirements)


def _known(value: str) -> str:
    """setuptools used to write UNKNOWN for what was not given."""
    return "" if value.strip() == "UNKNOWN" else value.strip()
