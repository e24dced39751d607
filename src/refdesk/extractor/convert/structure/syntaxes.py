"""Tells the language of a text file from its name, its type and its start."""

import re
from pathlib import PurePosixPath

_SUFFIXES = {
    "json": "json geojson jsonld webmanifest har avsc sarif",
    "yaml": "yaml yml",
    "go": "go",
    "python": "py pyi pyw",
    "javascript": "js mjs cjs jsx",
    "typescript": "ts mts cts",
    "tsx": "tsx",
    "rust": "rs",
    "java": "java",
    "c": "c h",
    "cpp": "cc cpp cxx hh hpp hxx",
}
_WITHOUT_PARSER = (
    "bash bat cfg clj cmake conf cs css csv dart diff erl ex exs gradle graphql hs ini json5 jsonc "
    "jsonl kt kts lock lua ml mod ndjson nix patch proto ps1 rb scala scss sh sql svelte swift tf "
    "toml tsv vue xml xsd zig zsh"
)
_BY_SUFFIX = {f".{suffix}": suffix for suffix in _WITHOUT_PARSER.split()} | {
    f".{suffix}": syntax for syntax, suffixes in _SUFFIXES.items() for suffix in suffixes.split()
}
_BY_NAME = {"makefile": "make", "dockerfile": "dockerfile", "gemfile": "rb"}
_BY_SUBTYPE = {syntax: syntax for syntax in _SUFFIXES} | {
    "openapi": "yaml",
    "ecmascript": "javascript",
    "mp2t": "typescript",
    "java-source": "java",
    "csrc": "c",
    "chdr": "c",
    "css": "css",
}
_JSON_START = re.compile(
    r'\s*+(?:\{\s*+"[^\n]{0,500}?"\s*+:|\[\s*+(?:\{\s*+"|\[\s*+[-\d"\[]|"|-?[\d.]++\s*+,))'
)
_SPECIFICATION = re.compile(r"""^(?:openapi|swagger): *["']?\d""", re.M)
_CPP = re.compile(r"^[ \t]*+(?:namespace \w*\s*+\{|template ?<|(?:public|private):)", re.M)
_START_CHARS = 200


def syntax_of(text: str, media_type: str, file: PurePosixPath) -> str:
    """Empty for what may be prose."""
    named = _BY_SUFFIX.get(file.suffix) or _BY_NAME.get(file.name)
    declared = _BY_SUBTYPE.get(re.split(r"/(?:x-)?|\+|\.", media_type)[-1])
    # An API may answer in JSON at an address that ends like a file, such as /chart.js.
    if _JSON_START.match(text) and (declared == "json" or named in (None, "lock")):
        return "json"
    if named == "c" and file.suffix == ".h" and _CPP.search(text):
        return "cpp"
    if syntax := named or declared:
        return syntax
    start = text[:_START_CHARS]
    if start.startswith("#!"):
        line = start.partition("\n")[0]
        return "python" if "python" in line else "javascript" if "node" in line else "sh"
    return "yaml" if _SPECIFICATION.search(start) and "```" not in start else ""
