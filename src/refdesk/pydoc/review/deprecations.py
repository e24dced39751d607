"""Notes the names that may be deprecated in ways that ty does not see: a docstring, a warning."""

import re

from tree_sitter import Node

from refdesk.pydoc.review.claims import Inquiry
from refdesk.pydoc.review.syntax import Location, ancestors, field, text_of

_DEPRECATION = re.compile(r"(?i)deprecat|FutureWarning")
_HEADING = re.compile(r"\s*(?:async def|def|class) ")
_DECORATOR_LINES = 8
_BODY_LINES = 150


async def note_if_suspected(inquiry: Inquiry, name: Node, defined_at: Location) -> None:
    """Only names whose source speaks of deprecation are worth the reader's time."""
    definitions = inquiry.definitions
    if defined_at.path.suffix != ".py" or not definitions.module_of(defined_at.path):
        return
    lines, row = (await definitions.read(defined_at.path)).lines, defined_at.row
    if row >= len(lines) or not _HEADING.match(lines[row]):
        return
    nearby = "\n".join(lines[max(0, row - _DECORATOR_LINES) : row + _BODY_LINES])
    definition = await definitions.at(defined_at) if _DEPRECATION.search(nearby) else None
    if definition and definition.name == text_of(name):
        classes = [each for each in ancestors(definition.node) if each.type == "class_definition"]
        names = [definition.module, *(field(each, "name") for each in classes[::-1]), text_of(name)]
        place = inquiry.file.place(name.start_point[0])
        inquiry.evidence.suspected.setdefault(".".join(names), []).append(place)
