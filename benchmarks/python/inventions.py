"""Reviews snippets that use an invented or removed API, and their corrected twins."""

import re
from dataclasses import dataclass
from importlib.metadata import version

from benchmarks.client import in_pairs, share
from benchmarks.python import peers
from benchmarks.python.client import review

_FILENAME = "main.py"


@dataclass(frozen=True)
class Case:
    title: str
    wrong: str
    line: int
    twin: str


def _cases(material):
    for block in re.split(r"^## ", (material.folder / "cases.txt").read_text(), flags=re.M)[1:]:
        title, _, body = block.strip().partition("\n")
        wrong, twin = (
            re.sub(
                r"^[-+] ", "", re.sub(rf"^[{other}] .*\n", "", f"{body}\n", flags=re.M), flags=re.M
            )
            for other in "+-"
        )
        shared = [line for line in body.splitlines() if not line.startswith("+ ")]
        line = next(number for number, text in enumerate(shared, 1) if text.startswith("- "))
        yield Case(title, wrong, line, twin)


def prepare(material):
    """The cases that really fail on their marked line and whose twins run, and the peers' lines."""
    cases = []
    for case in _cases(material):
        texts = (case.wrong, case.twin)
        failure, twin_failure = material.cached(
            "case", texts, lambda texts=texts: [material.probe("run", text) for text in texts]
        )
        if failure and failure["line"] == case.line and not twin_failure:
            cases.append(case)
        else:
            print(f"  Left out: {case.title}: it gave {failure}, and its twin {twin_failure}")
    files = [(_FILENAME, text) for case in cases for text in (case.wrong, case.twin)]
    return cases, {
        f"Plain {peer} {version(peer)}": [
            {line for line, _ in found} for found in peers.findings(material, peer, files)
        ]
        for peer in ("ty", "mypy")
    }


def _report(checker, cases, lines):
    """`lines` has the flagged lines of each case, and then of its twin."""
    flagged = [case.line in found for case, found in zip(cases, lines[::2], strict=True)]
    twins = [bool(found) for found in lines[1::2]]
    told_apart = sum(wrong and not twin for wrong, twin in zip(flagged, twins, strict=True))
    print(
        f"{checker}: invented APIs flagged {share(sum(flagged), len(cases))}, "
        f"{told_apart} with a clean twin; twins flagged {share(sum(twins), len(cases))}"
    )


async def measure(client, material, details):
    cases, peer_lines = prepare(material)

    async def check(text):
        arguments = material.review_arguments(_FILENAME, text)
        result = await review(client, arguments)
        if not result["success"]:
            print(f"  Failed: {result['error']}")
            return []
        return [
            finding
            for finding in result["findings"]
            if finding["source"] == "ty" and finding["severity"] != "style"
        ]

    found = await in_pairs(check, [text for case in cases for text in (case.wrong, case.twin)])
    errors = 0
    for case, in_wrong, in_twin in zip(cases, found[::2], found[1::2], strict=True):
        marked = [finding for finding in in_wrong if finding["line_number"] == case.line]
        errors += any(finding["severity"] == "error" for finding in marked)
        if details and not marked:
            print(f"    missed: {case.title}: {case.wrong.splitlines()[case.line - 1].strip()}")
        for finding in in_twin if details else ():
            print(f"    twin's {finding['severity']}: {case.title}: {finding['comment']}")
    _report("refdesk", cases, [{finding["line_number"] for finding in each} for each in found])
    false_errors = sum(any(one["severity"] == "error" for one in each) for each in found[1::2])
    print(f"  With an error, not only a warning: {errors} cases and {false_errors} twins")
    for checker, lines in peer_lines.items():
        _report(checker, cases, lines)
