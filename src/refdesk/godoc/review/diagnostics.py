"""Findings from the JSON that `go vet` prints, whichever analyzers it runs."""

import re
from collections.abc import Iterator
from typing import Any, cast

from refdesk.common.language_service import Finding, FindingSource
from refdesk.godoc.review.stage import Stage
from refdesk.godoc.toolchain.commands import GoResult

_POSITION = re.compile(r"(.*):(\d+):\d+")
# What the indexer puts around a fragment to make it a file.
_WRAPPING = re.compile(r'^package p(; import "[\w/]+")*;|^\};|func _\(\) \{')


def _by_analyzer(ran: GoResult) -> Iterator[tuple[str, Any]]:
    # Before Go 1.26 the report went to standard error.
    printed = GoResult(0, ran.stdout or ran.stderr.encode(), "")
    for report in printed.objects():
        for package in report.values():
            yield from package.items()


def failures_in(ran: GoResult) -> dict[str, str]:
    """Why each analyzer that gave up did so."""
    return {name: said["error"] for name, said in _by_analyzer(ran) if isinstance(said, dict)}


def findings_in(
    ran: GoResult, source: FindingSource | None, stage: Stage, module: str
) -> Iterator[Finding]:
    """Those in `module`. Without a `source`, each diagnostic's category starts with its own."""
    for analyzer, diagnostics in _by_analyzer(ran):
        for diagnostic in diagnostics if isinstance(diagnostics, list) else ():
            position = _POSITION.fullmatch(diagnostic["posn"])
            place = stage.locate(position[1]) if position else None
            if not (position and place and place[0] == module):
                continue
            label, _, rule = diagnostic.get("category", "").partition(":")
            kind = source or cast("FindingSource", label)
            fixes = diagnostic.get("suggested_fixes", [])
            # A modernizer also explains why it cannot rewrite something, which is no finding.
            if kind == "modernize" and not fixes:
                continue
            suggestion = _suggestion(fixes, stage.texts.get(stage.roots[module] / place[1], ""))
            if kind == "staticcheck":
                link = f"See https://staticcheck.dev/docs/checks/#{analyzer}"
                suggestion = f"{suggestion}\n{link}".strip()
            is_style = kind == "modernize" or (kind == "staticcheck" and analyzer[:2] != "SA")
            yield Finding(
                file=place[1],
                line_number=int(position[2]),
                principle=rule if analyzer == "gosec" else analyzer,
                comment=stage.reworded(diagnostic["message"][:2000]),
                suggestion=suggestion,
                severity="style" if is_style else "warning",
                source=kind,
            )


def _suggestion(fixes: list[dict[str, Any]], source: str) -> str:
    """The first fix's description and, when they are few, the lines as it would leave them."""
    if not fixes:
        return ""
    message: str = fixes[0]["message"]
    edits = sorted(fixes[0].get("edits") or [], key=lambda edit: (edit["start"], edit["end"]))
    # An edit far above the last one adds an import.
    edits = [
        edit for edit in edits if edits[-1]["start"] - edit["end"] < 400 and not _is_import(edit)
    ]
    if not any(edit["new"] for edit in edits):
        return message
    text = source.encode(errors="replace")
    written = text.rfind(b"\n", 0, edits[0]["start"]) + 1
    result = b""
    for edit in edits:
        result += text[written : edit["start"]] + edit["new"].encode()
        written = edit["end"]
    result += text[written : written + 400].partition(b"\n")[0]
    shown = _WRAPPING.sub("", result.decode(errors="replace")).strip()
    return f"{message}: {shown}" if 0 < len(shown) < 400 else message


def _is_import(edit: dict[str, Any]) -> bool:
    return edit["start"] == edit["end"] and bool(
        re.fullmatch(r'\s*(import )?"[\w/]+"\s*', edit["new"])
    )
