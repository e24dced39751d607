"""Parses source with tree-sitter, and tells a slight misparse from a broken file."""

import re
import sys
import time

import tree_sitter_c
import tree_sitter_cpp
import tree_sitter_go
import tree_sitter_java
import tree_sitter_javascript
import tree_sitter_python
import tree_sitter_rust
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from refdesk.extractor.convert.structure.plain_c import plain_c

if sys.platform == "linux":
    import resource

_GRAMMARS = {
    "c": tree_sitter_c.language,
    "cpp": tree_sitter_cpp.language,
    "go": tree_sitter_go.language,
    "java": tree_sitter_java.language,
    "javascript": tree_sitter_javascript.language,
    "python": tree_sitter_python.language,
    "rust": tree_sitter_rust.language,
    "tsx": tree_sitter_typescript.language_tsx,
    "typescript": tree_sitter_typescript.language_typescript,
}
# The parser crashes when its worker runs out of memory. 10 MB of minified code take 520 MB.
_MOST_MEMORY_KB = 900_000
# Recovery from errors can take more than linear time.
_LONGEST_PARSE_SECONDS = 10
_CHUNK_BYTES = 4096
_MOST_ERROR_SHARE = 0.25
_DEPTHS = {"{": 1, "${": 1, "(": 1, "[": 1, "}": -1, ")": -1, "]": -1}
_C_FAMILY = ("c", "cpp")
# Crates such as Tokio put items in `cfg_rt! { }`. The grammar looks for them in `extern { }`.
_ITEMS_IN_MACRO = re.compile(rb"^(?:    )?cfg_(?!if|select|match)\w++!(?= \{)", re.M)


class TooComplex(Exception):
    """Parsing would take too much memory or time."""


def parse(source: bytes, syntax: str) -> Node | None:
    """None for a malformed file. Raises `TooComplex`."""
    if syntax in _C_FAMILY:
        # Macros make errors of valid C, so only its brackets can show that it is broken.
        plain = plain_c(source)
        return None if plain is None else _parse(plain, syntax)
    if syntax == "rust":
        source = _ITEMS_IN_MACRO.sub(lambda found: b"extern".rjust(len(found[0])), source)
    root = _parse(source, syntax)
    return None if root.has_error and _is_broken(root, len(source.rstrip())) else root


def has_paired_brackets(node: Node) -> bool:
    """If not, the parser has only guessed where the node ends."""
    depth, pending = 0, [node]
    while pending:
        for child in pending.pop().children:
            if child.has_error and child.child_count:
                pending.append(child)
            elif not child.is_missing:
                depth += _DEPTHS.get(child.type, 0)
    return depth == 0


def _parse(source: bytes, syntax: str) -> Node:
    deadline = time.process_time() + _LONGEST_PARSE_SECONDS
    most_memory_kb = max(_MOST_MEMORY_KB, _peak_memory_kb())

    def is_over_limit() -> bool:
        return time.process_time() > deadline or _peak_memory_kb() > most_memory_kb

    def read(offset: int, _: object) -> bytes:
        return b"" if is_over_limit() else source[offset : offset + _CHUNK_BYTES]

    tree = Parser(Language(_GRAMMARS[syntax]())).parse(read)
    if is_over_limit():
        raise TooComplex
    return tree.root_node


def _peak_memory_kb() -> int:
    """Only Linux limits a worker's memory."""
    if sys.platform == "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 0


def _is_broken(root: Node, end: int) -> bool:
    """Whether the file stops in the middle of something, or much of it is not this language."""
    error_bytes, pending = 0, [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            error_bytes += node.end_byte - node.start_byte
            if node.end_byte >= end:
                return True
        else:
            pending += (child for child in node.children if child.has_error)
    return error_bytes > end * _MOST_ERROR_SHARE or not has_paired_brackets(root)
