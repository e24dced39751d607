"""Everyday bugs, marked in two small services, as a review and golangci-lint each find them."""

import json
import re
import tempfile
from pathlib import Path

from benchmarks.client import share
from benchmarks.golang import golangci
from benchmarks.golang.client import review

_MARK = re.compile(r"[ \t]*// bug: (\S+)$", re.MULTILINE)
# A tool may point at the condition above a bug, or at the use below it.
_SLACK = (0, -1, 1)


async def measure(client, tuning):
    source = Path(__file__).parent / "bugs" / ("tuning" if tuning else "held-out")
    marked = {path.name: path.read_text() for path in source.iterdir()}
    bugs = {
        (name, text.count("\n", 0, mark.start()) + 1): mark[1]
        for name, text in marked.items()
        for mark in _MARK.finditer(text)
    }
    files = {name: _MARK.sub("", text) for name, text in marked.items()}
    result = await review(client, files=[{"path": n, "content": t} for n, t in files.items()])
    ours = {
        (finding["file"], finding["line_number"]): finding["principle"]
        for finding in result["findings"]
        if finding["severity"] != "style"
    }
    counts = []
    for tool, places in (("refdesk", ours), ("golangci-lint", _golangci_findings(files))):
        meant = {place: _bug_at(place, bugs) for place in places}
        found = set(meant.values()) - {None}
        elsewhere = [(*place, places[place]) for place, bug in meant.items() if bug is None]
        print(f"{tool}: {len(found)} of {len(bugs)} bugs, and {len(elsewhere)} findings elsewhere")
        if tuning:
            print(f"  missed: {[(*bug, kind) for bug, kind in bugs.items() if bug not in found]}")
            print(f"  elsewhere: {elsewhere}")
        counts.append(len(found))
    print(f"Everyday bugs found, against golangci-lint's count: {share(*counts)}")


def _golangci_findings(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        issues = json.loads(golangci.run(folder))["Issues"]
    return {
        (Path(issue["Pos"]["Filename"]).name, issue["Pos"]["Line"]): issue["FromLinter"]
        for issue in issues
    }


def _bug_at(place, bugs):
    name, line = place
    return next(((name, line + step) for step in _SLACK if (name, line + step) in bugs), None)
