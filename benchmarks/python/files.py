"""Reviews real files as they were published, one at a time. Every `error` counts as false."""

import ast
import re
from collections import Counter, defaultdict

from benchmarks.client import in_pairs, share
from benchmarks.python import corpus, peers
from benchmarks.python.client import review
from benchmarks.python.material import imported, imported_by

_OUTCOMES = (
    "a false error",
    "a warning from ty",
    "a package's import unverified",
    "a neighbour's import unverified",
    "a check that did not finish",
    "another caveat",
)
_CERTAIN_RULES = ("import-not-found", "missing-module-member", "unknown-argument")


def prepare(material):
    """The files, and the rules by which plain ty objects to each."""
    samples = corpus.samples(material)
    found = peers.findings(material, "ty", [(each["filename"], each["text"]) for each in samples])
    return samples, [
        {rule for line, rule in findings if line not in excused}
        for excused, findings in zip(map(_own_import_lines, samples), found, strict=True)
    ]


def _own_import_lines(sample):
    """A lone file's neighbours are absent, which is not held against plain ty."""
    return {
        line
        for node in ast.walk(ast.parse(sample["text"]))
        if getattr(node, "level", 0) or imported_by(node) & set(sample["own"])
        for line in range(node.lineno, node.end_lineno + 1)
    }


def _arguments(material, sample):
    return material.review_arguments(sample["filename"], sample["text"])


def _outcomes(sample, result):
    """From each outcome to the texts that show it."""
    if not result["success"]:
        return {"a check that did not finish": [result["error"]["message"]]}
    outcomes = defaultdict(list)
    for finding in result["findings"]:
        shown = f"line {finding['line_number']}, {finding['source']}: {finding['comment']}"
        if finding["severity"] == "error":
            outcomes["a false error"].append(shown)
        elif finding["severity"] == "warning" and finding["source"] == "ty":
            outcomes["a warning from ty"].append(shown)
    for warning in result.get("warnings") or ():
        if not warning.startswith("The model"):
            outcomes[_kind_of_warning(sample, warning)].append(warning)
    return outcomes


def _kind_of_warning(sample, warning):
    if unverified := re.match(r"Unverified imports.*?: (.*?) \(", warning):
        tops = set(re.findall(r"(?<![\w.])\w+", unverified[1]))
        if tops & (imported(sample["text"]) - set(sample["own"])):
            return "a package's import unverified"
        return "a neighbour's import unverified"
    if re.search("did not (finish|run)", warning):
        return "a check that did not finish"
    return "another caveat"


async def measure(client, material, details):
    samples, peer_rules = prepare(material)

    async def check(sample):
        outcomes = _outcomes(sample, await review(client, _arguments(material, sample)))
        for outcome, shown in outcomes.items() if details else ():
            where = f"{sample['source']} {sample['filename']}"
            for text in shown if outcome == "a false error" else shown[:1]:
                print(f"    {outcome}: {where}: {text}")
        return outcomes

    # Files with the same imports follow one another, so that the run ends sooner.
    ordered = sorted(samples, key=lambda each: _arguments(material, each)["requirements"])
    counts = Counter(outcome for each in await in_pairs(check, ordered) for outcome in each)
    for outcome in _OUTCOMES:
        print(f"Correct files with {outcome}: {share(counts[outcome], len(samples))}")
    for title, rules in (
        ("an import, a module's member or a keyword", _CERTAIN_RULES),
        ("those, an attribute or a call's arguments", peers.API_RULES),
    ):
        objected = sum(bool(found & set(rules)) for found in peer_rules)
        print(f"Plain ty, files with an error on {title}: {share(objected, len(samples))}")
    unfinished = sum(peers.UNFINISHED in found for found in peer_rules)
    print(f"Plain ty, files that it did not finish: {share(unfinished, len(samples))}")
