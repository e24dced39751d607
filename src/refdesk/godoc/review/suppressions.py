"""Drops the findings that the code's author has asked not to hear. A compile error always stays."""

from fnmatch import fnmatchcase

from refdesk.common.language_service import Finding
from refdesk.godoc.review.report import FileReport

# What golangci-lint calls, or once called, the linter that makes a finding.
_BY_SOURCE = {
    "vet": ("govet",),
    "staticcheck": ("gosimple", "stylecheck", "megacheck"),
    "gofmt": ("gofumpt", "goimports"),
}
_BY_PRINCIPLE = {
    "deprecated api": ("staticcheck", "sa1019"),
    "deferinloop": ("gocritic", "revive"),
    "returnafterhttperror": ("gocritic",),
    "errorlint": ("err113", "goerr113"),
    "wrongerr": ("nilerr", "nilnesserr"),
    "nilness": ("govet",),
    "unusedwrite": ("govet",),
    "sqlrowserr": ("rowserrcheck",),
}


def is_suppressed(finding: Finding, file: FileReport) -> bool:
    principle = finding.principle.lower()
    if finding.source == "model" or (
        finding.source == "compiler" and principle != "deprecated api"
    ):
        return False
    names = ["all", finding.source, principle]
    names += [*_BY_SOURCE.get(finding.source, ()), *_BY_PRINCIPLE.get(principle, ())]
    if finding.source == "lint" and principle[1:].isdecimal():
        names.append("gosec")
    return file.is_generated or any(
        fnmatchcase(name, pattern)
        for suppression in file.suppressions
        if suppression.first <= finding.line_number <= suppression.last
        for pattern in suppression.names
        for name in names
    )
