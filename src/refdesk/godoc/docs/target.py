"""Makes a package, version and symbol out of what a person typed or pasted."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from refdesk.common.errors import refusal
from refdesk.godoc.packages.api import looks_standard
from refdesk.godoc.packages.gomod import is_import_path, is_version

_DOC_SITE = re.compile(
    r"(https?://)?(www\.)?(pkg\.go\.dev/|godoc\.org/|godocs\.io/|(golang\.org|go\.dev)/pkg/)?",
    re.IGNORECASE,
)
_REPOSITORY_VIEW = re.compile(r"^(github\.com/[^/]+/[^/]+)(?:\.git$|/tree/[^/]+)")
_SYMBOL = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")
# (*Client).Do, http.(*Client).Do and (c *Client) Do.
_RECEIVER = re.compile(r"^([\w./-]+\.)?\( ?(?:\w+ )?\*?([\w./-]+) ?\)[.\s]*(?=\w)")
_PATTERNS = ("all", "cmd", "tool", "work")
_QUOTES = "\"'` \t\r\n\ufeff"
_MAX_NAME_CHARS = 1000


@dataclass(frozen=True)
class Target:
    """`version` and `symbol` are empty when not given."""

    path: str
    version: str
    symbol: str


def parse_target(package_path: str, symbol_name: str) -> Target:
    if max(len(package_path), len(symbol_name)) > _MAX_NAME_CHARS:
        raise refusal(f"A package or symbol name is limited to {_MAX_NAME_CHARS:,} characters.")
    text = " ".join(package_path.split()).strip(_QUOTES).removeprefix("import ").strip(_QUOTES)
    text, _, fragment = unquote(_DOC_SITE.sub("", text, count=1)).partition("#")
    # (*http.Client).Do, as stack traces and documentation write it.
    text = re.sub(r"\(\*?([\w./-]+)\)(?=\.)", r"\1", text.partition("?")[0]).removesuffix("()")
    text, _, after_space = re.sub(r"\s*@\s*", "@", text).partition(" ")
    path, version = _split_version(text.rstrip("/"))
    path, after_dot = _split_symbol(path)
    host, slash, rest = path.partition("/")
    if slash and "." in host:
        path = _REPOSITORY_VIEW.sub(r"\1", f"{host.lower()}/{rest}")
    if not is_import_path(path) or path.lower() in _PATTERNS:
        raise refusal(
            f"'package_path' must be an import path, such as net/http or github.com/google/uuid, "
            f"not {package_path[:100]!r}. Flags, directories and patterns are refused."
        )
    if re.fullmatch(r"v\d.*", after_space):
        version, after_space = parse_version(after_space), ""
    anchor = "" if fragment.startswith(("pkg-", "section-", "hdr-")) else fragment
    anchor = anchor.removeprefix("example-").partition("-")[0]
    in_path = _parse_symbol(after_dot or after_space or ("" if anchor == "package" else anchor))
    symbol = _parse_symbol(symbol_name)
    if in_path and symbol and "." not in in_path + symbol and in_path.lower() != symbol.lower():
        symbol = f"{in_path}.{symbol}"
    return Target(path, version, symbol or in_path)


def parse_version(text: str) -> str:
    version = text.strip(_QUOTES).removeprefix("@")
    if not is_version(version):
        raise refusal(f"{text[:100]!r} is not a version. Use one such as v1.2.3, or latest.")
    if re.fullmatch(r"[vV]?\d+(\.\d+){1,2}([-+].*)?|[vV]\d+", version):
        return "v" + version.lstrip("vV")
    return "latest" if version.lower() == "latest" else version


def _split_version(text: str) -> tuple[str, str]:
    """Documentation sites put the version after the module, in the middle of the path."""
    path, at, rest = text.partition("@")
    version, slash, below = rest.partition("/")
    return path + slash + below, parse_version(version) if at else ""


def _split_symbol(path: str) -> tuple[str, str]:
    """A dot may also belong to the path, as in yaml.v3, so in a module only a capital splits."""
    folder, slash, last = path.rpartition("/")
    dot = re.search(r"\.(?=\w)" if slash and looks_standard(path) else r"\.(?=[A-Z])", last)
    if not dot:
        return path, ""
    return folder + slash + last[: dot.start()], last[dot.end() :]


def _parse_symbol(text: str) -> str:
    name = re.sub(r"^(func|type|var|const)\s+", "", text.strip(_QUOTES))
    name = re.sub(r"\[[^\[\]]*\]", "", name)
    name = _RECEIVER.sub(r"\1\2.", name)
    name = name.partition("(")[0].rpartition("/")[2].lstrip("*&").strip()
    name = re.sub(r"\s*(::|#|\.)\s*|\s+", ".", name)
    if text.strip(_QUOTES) and not _SYMBOL.fullmatch(name):
        raise refusal(
            f"'symbol_name' must be a name such as Get or Client.Do, not {text[:100]!r}. "
            "To search by purpose, use 'query'."
        )
    return name
