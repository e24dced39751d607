"""What the model is told about Python code, and which of its claims ty overrules."""

import asyncio
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from refdesk.apis.review.model_review import MAX_FACTS, Facts, claims_absence, withheld
from refdesk.common.errors import RefdeskError
from refdesk.common.language_service import Finding
from refdesk.pydoc.library import Library
from refdesk.pydoc.reader.api import Lookup
from refdesk.pydoc.review.files import ReviewedFile, is_test
from refdesk.pydoc.review.uses import DOTTED, bound_names, expand, uses_in

_OPENING = """\
You review Python code for bugs, design and idiom, by the Python community's published practice:
PEP 8, PEP 20, the language's own documentation and that of each library that the code uses."""

_SYNTAX_CLAIM = re.compile(r"not valid python|SyntaxError", re.IGNORECASE)
_ABSENCE_CLAIM = re.compile(
    r"(no such|has no|(not|n't) have an?|there is no|non-?existent|unknown|unexpected|invalid"
    r"|not an? (valid|real)) (\S+ )?(attribute|module|member|class|keyword|parameter|argument)\b"
    r"|(attribute|module|class|keyword|parameter|argument) (\S+ )?(does not|doesn't) exist"
    r"|cannot be imported|no module named|\b(was|been) removed (in|from)",
    re.IGNORECASE,
)
# A value that may be None is a bug that the checks leave to the model.
_ABOUT_NONE = re.compile(r"\bNone(Type)?\b")
_LOOKUP_SECONDS = 8


class PythonLanguage:
    name = "Python"
    opening = _OPENING

    def __init__(
        self,
        library: Library,
        files: Sequence[ReviewedFile],
        standard: Collection[str],
        known: Facts,
    ) -> None:
        """`known` has all the facts but the APIs, which are read only if a model is asked."""
        self._library = library
        self._files = files
        self._standard = standard
        self._known = known

    def is_test(self, file: str) -> bool:
        return is_test(file)

    async def facts(self) -> Facts:
        used = await asyncio.to_thread(
            lambda: [dotted for file in self._files for dotted, _ in uses_in(file)]
        )
        found = await self._look_up(used)
        apis = {name: each.symbol for name, each in found.items() if each.symbol and not each.rest}
        return replace(self._known, apis=apis)

    def is_overruled(self, claim: str, source: str) -> bool:
        if _SYNTAX_CLAIM.search(claim):
            return True
        used = set(re.findall(r"\.(\w+)|(\w+)=", source))
        names = {name for pair in used for name in pair} | bound_names(self._files).keys()
        if _ABOUT_NONE.search(claim):
            return False
        is_named = not names.isdisjoint(re.findall(r"\w+", claim))
        return claims_absence(claim, names) or (is_named and bool(_ABSENCE_CLAIM.search(claim)))

    async def with_real_advice(self, findings: list[Finding], code: str) -> list[Finding]:
        # A name is taken for a standard module only if the code gives it no other meaning.
        words = set(re.findall(r"\w+", code))
        names = {name: name for name in self._standard if name not in words}
        names |= bound_names(self._files)
        advised = [_advised_names(finding.suggestion, names) for finding in findings]
        found = await self._look_up(name for each in advised for name in each)
        invented = {
            name for name, each in found.items() if each.module and each.rest and not each.is_open
        }
        return [
            finding if invented.isdisjoint(each) else withheld(finding)
            for finding, each in zip(findings, advised, strict=True)
        ]

    async def _look_up(self, names: Iterable[str]) -> dict[str, Lookup]:
        """As many of the libraries' names as can be read in a few seconds."""
        environment, found = self._library.environment, {}
        wanted = [
            name
            for name in dict.fromkeys(names)
            if environment.provider(name) or name.partition(".")[0] in self._standard
        ]
        with suppress(TimeoutError, RefdeskError):
            async with asyncio.timeout(_LOOKUP_SECONDS):
                for name in wanted[:MAX_FACTS]:
                    found[name] = await self._library.look_up(name)
        return found


def _advised_names(advice: str, names: dict[str, str]) -> list[str]:
    imported = re.findall(r"\bfrom ([\w.]+) import (\w+)", advice)
    # The name of a file looks like an attribute.
    called = (each[0] for each in DOTTED.finditer(advice) if not each[0].endswith((".py", ".txt")))
    return [*map(".".join, imported), *filter(None, (expand(each, names) for each in called))]
