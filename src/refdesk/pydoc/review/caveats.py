"""The warnings that say what a review assumed, and what it could not check."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from packaging.utils import canonicalize_name

from refdesk.apis.review.findings import some
from refdesk.pydoc.packages.model import Environment
from refdesk.pydoc.review.claims import Evidence
from refdesk.pydoc.review.files import ReviewedFile
from refdesk.pydoc.review.guards import is_silenced
from refdesk.pydoc.review.imports import Imports
from refdesk.pydoc.review.submission import Submission
from refdesk.pydoc.review.verdicts import Verdicts

_MAX_REASONS = 10


def caveats(
    submission: Submission,
    files: Sequence[ReviewedFile],
    imports: Imports,
    environment: Environment,
    evidence: Evidence,
    verdicts: Verdicts,
) -> Iterator[str]:
    code = submission.code
    for reason, names in _by_reason(evidence.unchecked):
        shown = [code.show(name) or "the code" for name in names]
        yield f"ty did not finish checking {some(shown, 5)}: {reason}."
    yield from code.unread_warnings()
    yield from _passed_over(submission, files, evidence)
    yield from (*submission.project.notes, *environment.notes)
    for folder in submission.inner_projects[:_MAX_REASONS]:
        yield f"{folder} names versions of its own, which were not used. Review it by itself."
    yield from _guesses(submission, imports, environment)
    if any(each.fault.rule == "invalid-syntax" for each in evidence.claims):
        yield "A file with a syntax error may be checked only in part. Fix it and review again."
    if evidence.is_function_body:
        yield "The code was taken for the body of a function, where it may await and return."
    assumed = {alias: module for file in files for alias, module in file.assumed.items()}
    if assumed:
        lines = [name if alias == name else f"{name} as {alias}" for alias, name in assumed.items()]
        yield f"The code uses names that it does not import. Assumed: import {', '.join(lines)}."
    for reason, names in _by_reason(evidence.unresolved):
        yield f"Unverified imports, whose uses were not checked: {some(names, 20)} ({reason})."
    if evidence.undefined:
        names_ = some(list(evidence.undefined), 30)
        yield f"Unverified, as they may be defined elsewhere: {names_}."
    if verdicts.unverified:
        names_ = some(list(verdicts.unverified), 30)
        yield f"Unverified, as they may be added when the code runs: {names_}."
    if verdicts.is_unfinished:
        yield (
            "Other versions of the libraries are still being read. Call again to learn when a "
            "missing name came or went."
        )


def _passed_over(
    submission: Submission, files: Sequence[ReviewedFile], evidence: Evidence
) -> Iterator[str]:
    code = submission.code
    if silenced := [code.show(file.name) or "the code" for file in files if is_silenced(file)]:
        yield f"No names were checked in {some(silenced, 5)}: a comment at the top turns that off."
    stretches = [
        f"{code.show(first.file) or 'the code'}:{first.line}" + f"-{last}" * (last > first.line)
        for first, last in evidence.unreached
    ]
    if stretches:
        yield (
            f"Not checked, as ty finds that it cannot run on Python {submission.python_version} "
            f"or with the declared types: {some(stretches, 20)}."
        )


def _by_reason(reasons: Mapping[str, str]) -> list[tuple[str, list[str]]]:
    names: defaultdict[str, list[str]] = defaultdict(list)
    for name, reason in reasons.items():
        reason = reason.rstrip(".")
        is_told = reason in names or len(names) < _MAX_REASONS
        names[reason if is_told else "for other reasons"].append(name)
    return list(names.items())


def _guesses(submission: Submission, imports: Imports, environment: Environment) -> Iterator[str]:
    asked, used = submission.asked_python, submission.python_version
    if asked and asked != used:
        yield f"Checked as Python {used}, the nearest to {asked} that can be checked."
    guessed = [] if asked else [f"Python {used}"]
    for provider in filter(None, map(environment.provider, imports.third_party)):
        required = submission.project.requirements.get(canonicalize_name(provider.name))
        is_pinned = required and any(
            each.operator in ("==", "===") and "*" not in each.version
            for each in required.specifier
        )
        if provider.origin == "index" and not is_pinned:
            guessed.append(f"{provider.name} {provider.version}")
    if guessed:
        yield (
            f"Checked against {some(list(dict.fromkeys(guessed)), 20)}, as nothing names the exact "
            "versions. To choose others, give 'python_version' or 'requirements'."
        )
