"""The libraries' names that code uses through its imports, and what the reader knows of them."""

import re
from collections.abc import Iterable, Iterator, Mapping

from refdesk.pydoc.review.files import Place, ReviewedFile
from refdesk.pydoc.review.syntax import text_of

DOTTED = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+")


def bound_names(files: Iterable[ReviewedFile]) -> dict[str, str]:
    """What each imported name stands for: numpy for np."""
    names = {}
    for each in (each for file in files for each in file.imports):
        is_plain = not each.member and each.bound_name == each.module.partition(".")[0]
        names[each.bound_name] = each.bound_name if is_plain else each.dotted
    return names


def expand(dotted: str, names: Mapping[str, str]) -> str:
    """numpy.linalg.norm for np.linalg.norm, and empty if its first name is no import."""
    first, dot, rest = dotted.partition(".")
    return names[first] + dot + rest if first in names else ""


def uses_in(file: ReviewedFile) -> Iterator[tuple[str, Place]]:
    names = bound_names([file])
    for each in file.imports:
        if each.member:
            yield each.dotted, file.place(each.member.start_point[0])
    for node in file.nodes["attribute"]:
        is_dotted = node.end_byte - node.start_byte < 200 and DOTTED.fullmatch(text_of(node))
        if is_dotted and (dotted := expand(text_of(node), names)):
            yield dotted, file.place(node.start_point[0])
