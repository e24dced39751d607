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
from refdesk.pydoc.reader.api import Lookup, Symbol
from refdesk.pydoc.review.claims import Claim, Evidence, Fault
from refdesk.pydoc.review.files import Place
from refdesk.pydoc.review.submission import Submission

TY = FindingMaker("ty")
_MAX_SEARCHES = 12
_SEARCHES_AT_ONCE = 4
_MAX_LOOKUPS = 100
# How long to wait for what other versions say: as advice, and when it could settle a doubt.
ADVICE_SECONDS = 3.0
DECIDING_SECONDS = 8.0
_LOOKUP_SECONDS = 10.0


class Verdicts:
    def __init__(
        self, submission: Submission, library: Library, absences: Absences, evidence: Evidence
    ) -> None:
        self._submission = submission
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
                for dotted in [*names, *self._evidence.suspected][:_MAX_LOOKUPS]:
                    with suppress(RefdeskError):
                        self._lookups[dotted] = await self._library.probe(dotted)
        missing = [each for each in names if each in self._lookups and self._lookups[each].rest]
        del missing[_MAX_SEARCHES:]
        is_doubted = any(fault.doubt for fault in faults if fault.dotted in missing)
        patience = DECIDING_SECONDS if is_doubted else ADVICE_SECONDS
        pending, deadline = iter(missing), asyncio.get_running_loop().time() + patience
        await asyncio.gather(*(self._explain(pending, deadline) for _ in range(_SEARCHES_AT_ONCE)))
        self.is_unfinished = any(
            dotted not in self._explained or self._explained[dotted].is_unfinished
            for dotted in missing
        )
        return [*filter(None, map(self._judge, claims)), *self._deprecations()]

    def _deprecations(self) -> Iterator[Finding]:
        for dotted, places in self._evidence.suspected.items():
            found = self._lookups.get(dotted)
            if found and found.symbol and found.symbol.deprecated and not found.rest:
                yield from (_deprecation(place, found.symbol) for place in places)

    async def _explain(self, names: Iterator[str], deadline: float) -> None:
        for dotted in names:
            if (patience := deadline - asyncio.get_running_loop().time()) <= 0:
                return
            with suppress(RefdeskError, TimeoutError):
                async with asyncio.timeout(patience + _LOOKUP_SECONDS):
                    spelled = await self._as_imported(dotted)
                    absence = await self._absences.explain(self._environment, spelled, patience)
                    owner = spelled.rpartition(".")[0]
                    self._explained[dotted] = _within(absence, owner, self._lookups[dotted])

    async def _as_imported(self, dotted: str) -> str:
        """pandas.DataFrame.ix for pandas.core.frame.DataFrame.ix, as releases move their files."""
        found = self._lookups[dotted]
        if found.symbol:
            parts = found.module.split(".")
            for depth in range(1, len(parts)):
                owner = ".".join((*parts[:depth], found.symbol.name))
                nearer = await self._library.probe(owner)
                if nearer.symbol and not nearer.rest and nearer.symbol.home == found.symbol.home:
                    return f"{owner}.{found.rest}"
        return dotted

    def _judge(self, claim: Claim) -> Finding | None:
        fault = claim.fault
        if fault.is_warning:
            return TY.finding(claim.place, fault.rule, fault.comment, fault.advice)
        absence = self._explained.get(fault.dotted, Absence([]))
        found = self._lookups.get(fault.dotted)
        # The reader also finds what one of the standard library's stubs imports for its own use.
        is_standard = not self._environment.provider(fault.module)
        if found and found.symbol and is_standard and not found.symbol.is_public:
            found = found.model_copy(update={"rest": fault.name})
        if found and not found.rest:
            return self._judge_present(claim, found.symbol) if found.symbol else None
        if fault.dotted and not ((found and found.module) or fault.rule == "import-not-found"):
            fault = replace(
                fault, doubt=fault.doubt or "the library could not be read to confirm it"
            )
        elif found and found.is_open and not fault.is_declared and fault.rule != "import-not-found":
            fault = replace(fault, doubt=fault.doubt or "the library may make it as it runs")
        notice = found.notice if found else ""
        if fault.is_faint and not (absence.is_sure or notice):
            self.unverified[fault.comment.split("`")[1] + "." + fault.name] = None
            return None
        is_gone = absence.was_removed and bool(notice or not fault.is_mentioned)
        doubt = fault.lasting_doubt or ("" if is_gone else fault.doubt)
        if fault.module:
            doubt = doubt or self._submission.doubt_of_version(claim.place.file, is_standard)
        if not doubt and not absence.history:
            doubt = self._doubt_of_namesake(fault)
        offers = absence.candidates or fault.offers
        said = notice and f'The library says: "{" ".join(notice.split())[:400]}"'
        advice = (absence.history, said, did_you_mean(offers), fault.advice)
        comment = fault.comment + self._release(fault)
        return TY.judged(claim.place, fault.rule, comment, " ".join(filter(None, advice)), doubt)

    def _judge_present(self, claim: Claim, symbol: Symbol) -> Finding | None:
        """A name that ty does not see, and that the library's reader does."""
        fault = claim.fault
        if symbol.deprecated:
            return _deprecation(claim.place, symbol)
        # A library may leave an object in a removed name's place, which fails when it is used.
        binding = (symbol.definition or symbol.signature).partition("\n")[0]
        is_hidden = fault.is_typed and not (symbol.is_public or fault.is_faint)
        if not (is_hidden and binding.startswith(f"{symbol.name} = ")):
            return None
        doubt = f"the library hides it from type checkers, but binds `{binding}`"
        return TY.judged(claim.place, fault.rule, fault.comment + self._release(fault), "", doubt)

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


def _deprecation(place: Place, symbol: Symbol) -> Finding:
    said = " ".join(symbol.deprecated.split())
    return TY.finding(place, "deprecated", f"`{symbol.name}` is deprecated: {said}", "")


def _within(absence: Absence, owner: str, found: Lookup) -> Absence:
    """A class's members go without the module, which the code may never have named."""
    if found.symbol is None:
        return absence
    short = (each.replace(f"{owner}.", f"{found.symbol.name}.", 1) for each in absence.candidates)
    return replace(absence, candidates=list(short))
