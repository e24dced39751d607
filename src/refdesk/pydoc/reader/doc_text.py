"""The text of a docstring, and its summary."""

import ast
import inspect
import re

from refdesk.pydoc.reader.expressions import parse
from refdesk.pydoc.reader.operations import UNKNOWN_TEXT

# It ends the signature with which the docstring of a compiled function may start.
_TEXT_SIGNATURE = re.compile(r"\A[\w.…]+\(.*\)\n--\n")


def summary_of(doc: str) -> str:
    """The first sentence of the first paragraph that is prose."""
    for paragraph in re.split(r"\n\s*\n", doc[:3000]):
        lines = [line for line in paragraph.splitlines() if re.search(r"\w", line)]
        text = " ".join(" ".join(lines).split())
        # Compiled functions start with their signature.
        is_signature = (
            re.match(r"[\w.]+\(.*\)( *-+> .*)?$", text) and doc.strip() != paragraph.strip()
        )
        if text and not is_signature and not text.startswith((".. ", "!!! ", ":copyright")):
            sentence = re.split(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+(?=[A-Z`*:(])", text)[0]
            return sentence if len(sentence) <= 300 else f"{sentence[:299]}…"
    return ""


def literal(text: str) -> str:
    """The docstring that a string literal spells."""
    node = parse(text)
    return (
        cleaned(node.value)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        else ""
    )


def cleaned(doc: str) -> str:
    # JSON cannot hold a lone surrogate, which an escape in a literal can make.
    doc = _TEXT_SIGNATURE.sub("", inspect.cleandoc(doc)).strip().encode(errors="replace").decode()
    return doc if doc.strip(f"{UNKNOWN_TEXT} \n") else ""
