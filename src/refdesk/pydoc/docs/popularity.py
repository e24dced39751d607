"""Guesses how much each name is used, from how often a library's own prose and examples use it."""

import re
from collections import Counter
from collections.abc import Iterable

from refdesk.pydoc.reader.api import Module

_CODE_NAME = re.compile(r"(?<=[.`])[^\W\d]\w*|\b[^\W\d]\w*(?=\()")


def mentions(modules: Iterable[Module], readme: str) -> Counter[str]:
    """By a name's last part. Each docstring counts once for a name, and the README each time."""
    counts = Counter(_CODE_NAME.findall(readme))
    texts = {each.doc for module in modules for each in (module, *module.symbols)}
    for text in texts:
        counts.update(set(_CODE_NAME.findall(text)))
    return counts
