"""Makes the findings whose source is the compiler."""

from refdesk.apis.review.findings import FindingMaker

_COMPILER = FindingMaker("compiler")
finding = _COMPILER.finding
judged = _COMPILER.judged
