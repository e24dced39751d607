"""Makes a name, version and symbol out of what a person typed or pasted."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from refdesk.common.errors import refusal

_QUOTES = "\"'` \t\r\n\ufeff"
_MAX_NAME_CHARS = 1000
_PROJECT_PAGE = re.compile(r"(?:https?://)?[\w.-]+/project/([^/#?]+)(?:/([^/#?]+))?/?(?:[#?].*)?")
_MANUAL_PAGE = re.compile(
    r"(?:https?://)?docs\.python\.org/(?:(3\.\d+)|3)/library/([\w.-]+)\.html(?:#([\w.-]*))?"
)
_FROM_IMPORT = re.compile(r"from (\S+) import (\w+)(?: as \w+)?")
_NAME = r"[^\W_](?:[\w.-]*\w)?|_[\w.]*"
_NAME_AND_VERSION = re.compile(
    rf"(?P<name>{_NAME})(?:\[[\w, -]*\])?"
    r"(?: ?@ ?(?P<at>[\w.*+!,<>=~ -]+)| ?(?P<range>[<>=!~][\w.*+!,<>=~ -]+)| (?P<bare>v?\d\S*))?"
)
_SYMBOL = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")


@dataclass(frozen=True)
class Target:
    """`name` is a distribution or a dotted import. The others are empty when not given."""

    name: str
    version: str
    symbol: str


def parse_target(package_path: str, symbol_name: str) -> Target:
    if max(len(package_path), len(symbol_name)) > _MAX_NAME_CHARS:
        raise refusal(f"A package or symbol name is limited to {_MAX_NAME_CHARS:,} characters.")
    text = _plain(" ".join(package_path.split()).strip(_QUOTES))
    match = _NAME_AND_VERSION.fullmatch(text)
    if not match or ".." in text or text.endswith((".whl", ".tar.gz")):
        raise refusal(
            "'package_path' must be a module or a distribution, such as json, sqlalchemy.orm or "
            f"pandas@2.2.3, not {package_path[:100]!r}. URLs, paths and options are refused."
        )
    version = parse_version(match["at"] or match["range"] or match["bare"] or "")
    return Target(match["name"], version, _parse_symbol(symbol_name))


def parse_version(text: str) -> str:
    version = "".join(text.strip(_QUOTES).lower().split()).removeprefix("@")
    return re.sub(r"^(?:==?|v)(?=\d[^,]*$)", "", version)


def _plain(text: str) -> str:
    """NAME or NAME@VERSION, from a page's address, an import statement or a call."""
    if page := _PROJECT_PAGE.fullmatch(unquote(text)):
        return "@".join(filter(None, page.groups()))
    if page := _MANUAL_PAGE.fullmatch(text):
        version, module, anchor = page.groups()
        name = anchor if anchor and "-" not in anchor else module.partition("-")[0]
        return "@".join(filter(None, (name, version)))
    if statement := _FROM_IMPORT.fullmatch(text):
        return ".".join(statement.groups())
    text = re.sub(r"^(?:import|pip install) | as \w+$|\(\)$", "", text)
    return re.sub(r"^([\w.]+):(?=\w+(?:\.\w+)*$)", r"\1.", text)


def _parse_symbol(text: str) -> str:
    name = re.sub(r"^(?:@|(?:async\s+)?def\s+|class\s+)", "", text.strip(_QUOTES))
    name = re.sub(r"\[[^\[\]]*\]|\(\)(?=\.)", "", name).partition("(")[0].strip()
    name = re.sub(r"\s*(?:::|[#.:])\s*", ".", name)
    if text.strip(_QUOTES) and not _SYMBOL.fullmatch(name):
        raise refusal(
            f"'symbol_name' must be a name such as loads or DataFrame.merge, not {text[:100]!r}. "
            "To search by purpose, use 'query'."
        )
    return name
