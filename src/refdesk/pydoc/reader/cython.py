"""Rewrites Cython as the Python that declares the same classes and functions, with no bodies."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

_MAX_INCLUDES = 100
_TOKEN = re.compile(
    r"""(?s:"{3}.*?"{3}|'{3}.*?'{3})|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*|\\\n|[()\[\]{}\n]"""
)
_CLASS = re.compile(r"(?:cdef\s+(?:\w+\s+)*)?class\s+(\w+)\s*(\((?:[^()]|\([^()]*\))*+\))?")
_FUNCTION = re.compile(r"(async\s+)?(?:def|cpdef)\s[^(]*?(\w+)\s*\((.*)\)[^()]*:", re.DOTALL)
_ATTRIBUTE = re.compile(r"cdef\s+(?:public|readonly)\s.*?(\w+(?:\s*,\s*\w+)*)\s*$")
_PARAMETER = re.compile(r"(?:^|(?<=,))\s*(?:[\w.]+(?:\[[^\]]*\])?\*?\s+)+\*?(?=\w+\s*(?:[,=]|$))")
_PLAIN = re.compile(r"(import|from\s+\S+\s+import)\s|\w+\s*=(?!=)")
_DOCSTRING = re.compile(r"""[uUrR]?["']""")


def translate(source: str, module: str, read_beside: Callable[[str], str]) -> str:
    parts = [source]
    included: set[str] = set()
    lines: list[str] = []
    for part in parts:
        lines += _declarations(part)
        for name in re.findall(r"""^include\s+["']([\w.-]+)["']""", part, re.MULTILINE):
            if name not in included and len(included) < _MAX_INCLUDES:
                included.add(name)
                try:
                    parts.append(read_beside(name))
                except OSError:
                    lines.append("from ._absent_include import *  # It is read only in part.")
    with suppress(OSError):
        parts.append(read_beside(f"{module}.pxd"))
    return "\n".join([*lines, *(line for part in parts for line in _fields(part))]) + "\n"


def _fields(source: str) -> Iterator[str]:
    """Those in a .pxd file, or in a block under `cdef readonly:`, as assignments to their class."""
    owner, block_indent = "", None
    for indent, line in _logical_lines(source):
        if block_indent is not None and indent <= block_indent:
            block_indent = None
        if not indent:
            owner = found[1] if (found := _CLASS.match(line)) else ""
        elif re.fullmatch(r"cdef\s+(?:public|readonly)\s*:", line):
            block_indent = indent
        elif owner:
            attribute = _ATTRIBUTE.match(line if block_indent is None else f"cdef public {line}")
            names = attribute[1].split(",") if attribute else []
            yield from (f"{owner}.{name.strip()}: object = ..." for name in names)


def _declarations(source: str) -> Iterator[str]:
    # Each enclosing block's indentation, and whether it is a class.
    blocks: list[tuple[int, bool]] = []
    decorators: list[str] = []
    # The indentation of the body that may start with a docstring, and what must end it.
    opened: str | None = ""
    for indent, line in _logical_lines(source):
        while blocks and indent <= blocks[-1][0]:
            blocks.pop()
        if opened is not None and _DOCSTRING.match(line):
            yield opened + line
        elif opened:
            yield f"{opened}..."
        opened, margin = None, "    " * len(blocks)
        if not all(is_class for _, is_class in blocks):
            continue
        if line.startswith("@"):
            decorators.append(line)
            continue
        header = _header(line)
        if header:
            yield from (margin + each for each in decorators if not each.startswith("@cython"))
            yield margin + header
            opened = f"{margin}    "
        elif attribute := _ATTRIBUTE.match(line):
            yield from (f"{margin}{name.strip()}: object" for name in attribute[1].split(","))
        elif _PLAIN.match(line):
            yield margin + (line if "<" not in line else f"{line.partition('=')[0]}= ...")
        if header or line.endswith(":"):
            blocks.append((indent, bool(opened) and header.startswith("class")))
        decorators = []
    if opened:
        yield f"{opened}..."


def _header(line: str) -> str:
    if found := _CLASS.match(line):
        return f"class {found[1]}{found[2] or ''}:"
    if found := _FUNCTION.match(line):
        parameters = re.sub(r"\s+(not|or)\s+None\b", "", " ".join(found[3].split()))
        name = found[2].replace("__cinit__", "__init__")
        return f"{found[1] or ''}def {name}({_PARAMETER.sub(' ', parameters).strip()}):"
    if found := re.match(r"property\s+(\w+)\s*:", line):
        return f"def {found[1]}(self):"
    return ""


def _logical_lines(source: str) -> Iterator[tuple[int, str]]:
    depth, position, line = 0, 0, ""
    for token in _TOKEN.finditer(f"{source}\n"):
        text = token[0]
        line += source[position : token.start()] + ("" if text[0] in "#\\" else text)
        position = token.end()
        depth += (text in "([{") - (text in ")]}")
        if text == "\n" and depth <= 0:
            if line.strip():
                yield len(line) - len(line.lstrip()), line.strip()
            depth, line = 0, ""
