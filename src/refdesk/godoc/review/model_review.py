"""What the model is told about Go code, and which of its claims the compiler overrules."""

import re
from collections import defaultdict
from collections.abc import Awaitable, Callable

from refdesk.apis.review.model_review import Facts, claims_absence, withheld
from refdesk.common.language_service import Finding
from refdesk.godoc.packages.api import Package
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.review.report import Report
from refdesk.godoc.review.submission import Submission

_OPENING = """\
You review Go code for bugs, design and idiom, by the Go community's published practice: Effective
Go, Go Code Review Comments, the Go Proverbs and Google's Go style guide."""

_COMPILE_CLAIM = re.compile(r"not valid go|\bundefined:", re.IGNORECASE)
_LOOP_CAPTURE = re.compile(
    r"(?is)(?=.*\b(loop|range|iteration) var)(?=.*(captur|closure|goroutine))"
)
_FIRST_MINOR_WITH_FRESH_LOOP_VARIABLES = 22
_QUALIFIED = re.compile(r"(?<![\w.])([a-z]\w*)\.([A-Z]\w*)")


class GoLanguage:
    name = "Go"
    opening = _OPENING

    def __init__(
        self,
        store: PackageStore,
        submission: Submission,
        report: Report,
        findings_so_far: Callable[[], Awaitable[list[Finding]]],
    ) -> None:
        self._store = store
        self._submission = submission
        self._report = report
        self._findings_so_far = findings_so_far

    def is_test(self, file: str) -> bool:
        return file.endswith("_test.go")

    async def facts(self) -> Facts:
        return Facts(
            versions={"go_version": f"1.{self._submission.minor}"},
            focus=self._submission.hint,
            findings=await self._findings_so_far(),
            apis={use.name: use.symbol for use in self._report.uses},
            declared_elsewhere=self._report.unknown,
        )

    def is_overruled(self, claim: str, source: str) -> bool:
        if _COMPILE_CLAIM.search(claim) or claims_absence(
            claim, re.findall(r"\.([A-Z]\w*)", source)
        ):
            return True
        # A loop that assigns to an outer variable still shares it.
        reuses_variable = re.search(r"\bfor \w+(, \w+)? = ", source)
        is_fresh = self._submission.minor >= _FIRST_MINOR_WITH_FRESH_LOOP_VARIABLES
        return is_fresh and not reuses_variable and bool(_LOOP_CAPTURE.match(claim))

    async def with_real_advice(self, findings: list[Finding], code: str) -> list[Finding]:
        # A qualifier is taken for a standard package only if the code gives it no other meaning.
        store, standard = self._store, self._store.standard
        advice = " ".join(finding.suggestion for finding in findings)
        qualifiers = {qualifier for qualifier, _ in _QUALIFIED.findall(advice)}
        imported = {use.package for use in self._report.uses}
        words = set(re.findall(r"\w+", code))
        entries = await store.entries(standard)
        names = {e.name for e in entries if e.path in imported or e.name not in words} & qualifiers
        packages: defaultdict[str, list[Package]] = defaultdict(list)
        for package in await store.packages(standard, [e.path for e in entries if e.name in names]):
            packages[package.name].append(package)
        return [withheld(each) if _is_invented(each, packages) else each for each in findings]


def _is_invented(finding: Finding, packages: dict[str, list[Package]]) -> bool:
    """Whether its suggestion names something which none of the packages so named has."""
    return any(
        packages.get(qualifier) and not any(name in each.by_name for each in packages[qualifier])
        for qualifier, name in _QUALIFIED.findall(finding.suggestion)
    )
