"""Score content and metadata against WCXB's labels."""

from dataclasses import replace
from statistics import fmean

from benchmarks.extraction.corpus import Page, f1, words
from benchmarks.extraction.peers import installed_peers, trafilatura_metadata
from benchmarks.extraction.report import print_table
from benchmarks.extraction.training import FOLDS, features_of, train_folds
from refdesk import extract
from refdesk.common.document import Style
from refdesk.extractor.convert.content.choice import Choice, choose
from refdesk.extractor.convert.content.fallback import add_readability_blocks, is_unsure
from refdesk.extractor.convert.page import convert_page
from refdesk.extractor.convert.parsing import parse_html

_F1_LIMITS = (0.0, 0.4, 0.5, 0.6, 0.7)
_CHAR_LIMITS = (0, 200, 400, 800)


def report_content(pages: list[Page]) -> None:
    models = train_folds(pages)
    scores = {"refdesk": []}
    for page in pages:
        document = convert_page(
            parse_html(page.html()), page.url, Style(), models[page.fold(FOLDS)]
        )
        scores["refdesk"].append(f1(document.text, page.content))
    for name, peer in installed_peers().items():
        scores[name] = [f1(peer(page.html(), page.url).markdown, page.content) for page in pages]
    kinds = sorted({page.kind for page in pages})

    def by_kind(values: list[float]) -> list[float]:
        pairs = list(zip(values, pages, strict=True))
        return [fmean(value for value, page in pairs if page.kind == kind) for kind in kinds]

    rows = [[name, fmean(values), *by_kind(values)] for name, values in scores.items()]
    print_table(f"F1 on {len(pages)} pages, {FOLDS} folds by site", ["System", "all", *kinds], rows)


def report_metadata(pages: list[Page]) -> None:
    found = {
        "refdesk": [extract(page.html(), page.url).metadata for page in pages],
        "trafilatura": [trafilatura_metadata(page.html(), page.url) for page in pages],
    }
    fields = ("title", "author", "date")
    rows = []
    for name, outputs in found.items():
        row: list[object] = [name]
        for field in fields:
            labels = [words(getattr(page, field)) for page in pages]
            is_right = [words(getattr(o, field)) == x for o, x in zip(outputs, labels, strict=True)]
            labelled = fmean(right for right, x in zip(is_right, labels, strict=True) if x)
            row.append(f"{labelled:.3f} ({fmean(is_right):.3f})")
        rows.append(row)
    title = "Metadata with the label's words: labelled pages (all pages, no label meaning empty)"
    print_table(title, ["System", *fields], rows)


def report_fallback(pages: list[Page]) -> None:
    """What each rule for calling readability-lxml would gain, on sites unseen in training."""
    models = train_folds(pages)
    gains = {(limit, chars): [] for limit in _F1_LIMITS for chars in _CHAR_LIMITS}
    for page in pages:
        if (described := features_of(page)) is None:
            continue
        choice = choose(described, models[page.fold(FOLDS)].probabilities(described.columns))
        if rules := [rule for rule in gains if is_unsure(choice, *rule)]:
            advised = replace(choice, keep=choice.keep.copy())
            add_readability_blocks(advised)
            for rule in rules:
                gains[rule].append(_score(advised, page) - _score(choice, page))
    rows = [
        [limit, *(f"{sum(g := gains[limit, chars]):+.2f} ({len(g)})" for chars in _CHAR_LIMITS)]
        for limit in _F1_LIMITS
    ]
    header = ["Expected F1 below", *(f"or under {chars} characters" for chars in _CHAR_LIMITS)]
    print_table("Summed gain in F1 (pages asked about)", header, rows)


def _score(choice: Choice, page: Page) -> float:
    blocks = zip(choice.layout.blocks, choice.keep, strict=True)
    return f1(" ".join(block.text for block, is_kept in blocks if is_kept), page.content)
