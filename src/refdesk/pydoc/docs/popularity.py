"""Guesses how much each name is used, from how often a library's own prose and examples use it."""

import math
import re
from collections import Counter

from refdesk.pydoc.reader.api import Module

_CODE_NAME = re.compile(r"(?<=[.`])[^\W\d]\w*|\b[^\W\d]\w*(?=\()")
# What most programs use of the standard library.
_EVERYDAY = re.compile(
    "argparse|asyncio|base64|bisect|builtins|collections|concurrent|contextlib|copy|csv|"
    "dataclasses|datetime|decimal|enum|functools|glob|gzip|hashlib|heapq|io|itertools|json|logging|"
    "math|os|pathlib|queue|random|re|secrets|shlex|shutil|socket|statistics|string|struct|"
    "subprocess|sys|tempfile|textwrap|threading|time|tomllib|typing|urllib|uuid|zipfile"
)


class Mentions:
    """Counts by a name's last part: once for each docstring, and each time in the README."""

    def __init__(self, readme: str = "") -> None:
        self._counts = Counter(_CODE_NAME.findall(readme))
        self._seen: set[int] = set()

    def add(self, module: Module) -> "Mentions":
        for text in (module.doc, *(symbol.doc for symbol in module.symbols)):
            if hash(text) not in self._seen:
                self._seen.add(hash(text))
                self._counts.update(set(_CODE_NAME.findall(text)))
        return self

    def of(self, name: str) -> float:
        """A member counts for more if its class is much used, whatever shares its name."""
        owner, _, own_name = name.rpartition(".")
        return math.sqrt((1 + self._counts[own_name]) * (1 + self._counts[owner or own_name]))


def is_everyday(standard_module: str) -> bool:
    return bool(_EVERYDAY.fullmatch(standard_module.partition(".")[0]))
