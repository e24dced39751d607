"""Turns claims into findings, with what the libraries and their other versions say."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from packaging.utils import canonicalize_name

from refdesk.apis.review.findings import FindingMaker, did_you_mean
from refdesk.apis.suggestions import misspelt
from refdesk.common.errors import RefdeskError
from refdesk.common.language_service import Finding
from refdesk.pydoc.absence import Absence, Absences
from refdesk.pydoc.library import Library
from refdesk.pydoc.packages.import_names import KNOWN_NAMES
from refdesk.pydoc.reader.api import Lookup
from refdesk.pydoc.review.claims import Claim, Evidence, Fault

TY = FindingMaker("ty")
_MAX_SEARCHES = 12
_SEARCHES_AT_ONCE = 4
_MAX_LOOKUPS = 100
# What other versions say is only advice, so the verdict does not wait long for it.
HISTORY_SECONDS = 6.0
_LOOKUP_SECONDS = 10.0


class Verdicts:
    def __init__(self, library: Library, absences: Absences, evidence: Evidence) -> None:
        self._library = library
        self._environment = library.environment
        self._absences = absences
        self._evidence = evidence
        self._lookups: dict[str, Lookup] = {}
        self._explained: dict[str, Absence] = {}
        # The names that may well exist, though nothing shows that they do.
        self.unverified: dict[str, None] = {}
        self.is_unfinished = False

    async def findings(self) -> list[Finding]:
        claims = self._evidence.claims
        faults = sorted((each.fault for each in claims), key=lambda fault: fault.is_faint)
        names = list(dict.fromkeys(fault.dotted for fault in faults if fault.dotted))
        # Searches of other versions keep the reader busy, so they start after the lookups.
        with suppress(TimeoutError):
            async with asyncio.timeout(_LOOKUP_SECONDS):
                for dotted in names[:_MAX_LOOKUPS]:
                    with suppress(RefdeskError):
                        self._lookups[dotted] = await self._library.look_up(dotted)
        pending = iter(names[:_MAX_SEARCHES])
        deadline = asyncio.get_running_loop().time() + HISTORY_SECONDS
        await asyncio.gather(*(self._explain(pending, deadline) for _ in range(_SEARCHES_AT_ONCE)))
        self.is_unfinished = any(
            dotted not in self._explained or self._explained[dotted].is_unfinished
            for dotted in names[:_MAX_SEARCHES]
        )
        return [finding for claim in claims if (finding := self._judge(claim))]

    async def _explain(self, names: Iterator[str], deadline: float) -> None:
        for dotted in names:
            if (patience := deadline - asyncio.get_running_loop().time()) <= 0:
                return
            with suppress(RefdeskError, TimeoutError):
                async with asyncio.timeout(patience + _LOOKUP_SECONDS):
                    absence = await self._absences.explain(self._environment, dotted, patience)
                    self._explained[dotted] = absence

    def _judge(self, claim: Claim) -> Finding | None:
        fault = claim.fault
        if fault.is_warning:
            return TY.finding(claim.place, fault.rule, fault.comment, fault.advice)
        absence = self._explained.get(fault.dotted, Absence([]))
        found = self._lookups.get(fault.dotted)
        if found and not found.rest:
            if found.symbol and found.symbol.deprecated:
                comment = f"`{fault.name}` is deprecated: {found.symbol.deprecated}"
                return TY.finding(claim.place, "deprecated", comment, "")
            return None
        if fault.dotted and not ((found and found.module) or fault.rule == "import-not-found"):
            fault = replace(
                fault, doubt=fault.doubt or "the library could not be read to confirm it"
            )
        elif found and found.is_open and not fault.is_declared and fault.rule != "import-not-found":
            fault = replace(fault, doubt=fault.doubt or "the library may make it as it runs")
        notice = found.notice if found else ""
        if fault.is_faint and not (absence.history or notice):
            self.unverified[fault.comment.split("`")[1] + "." + fault.name] = None
            return None
        doubt = fault.lasting_doubt or ("" if absence.was_removed else fault.doubt)
        if not doubt and not absence.history:
            doubt = self._doubt_of_namesake(fault)
        offers = [_short(each, fault) for each in absence.candidates] or list(fault.offers)
        said = notice and f'The library says: "{" ".join(notice.split())[:400]}"'
        advice = (absence.history, said, did_you_mean(offers), fault.advice)
        comment = fault.comment + self._release(fault)
        return TY.judged(claim.place, fault.rule, comment, " ".join(filter(None, advice)), doubt)

    def _release(self, fault: Fault) -> str:
        if provider := self._environment.provider(fault.module):
            return f" ({provider.name} {provider.version})"
        return f" (Python {self._environment.python_version})" if fault.module else ""

    def _doubt_of_namesake(self, fault: Fault) -> str:
        """A distribution that nobody asked for must show that it is the one that is meant."""
        provider, project = self._environment.provider(fault.module), self._environment.project
        if provider is None or provider.origin != "index":
            return ""
        is_meant = (
            canonicalize_name(provider.name) in project.requirements
            or fault.module.partition(".")[0] in KNOWN_NAMES
            or any(
                self._environment.provider(each) is provider for each in self._evidence.confirmed
            )
            or bool(misspelt(fault.name, fault.offers, most_edits=1))
        )
        if is_meant:
            return ""
        return (
            f"nothing shows that the code means the index's {provider.name}, and not a module of "
            "your own. Name it in 'requirements' to be sure"
        )


def _short(candidate: str, fault: Fault) -> str:
    """A class's member goes without the path of the module that defines the class."""
    owner = fault.dotted.rpartition(".")[0]
    is_member = fault.rule != "import-not-found" and owner != fault.module
    if is_member and candidate.startswith(f"{owner}."):
        return candidate.removeprefix(f"{fault.module}.")
    return candidate
