"""Pass text through unchanged, and find its headings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, pairwise
from pathlib import PurePosixPath

from refdesk.common.document import MOST_HEADINGS, Document, Heading, Metadata
from refdesk.common.releases import release_in, release_lines
from refdesk.extractor.convert.changelog import ranked_by_release
from refdesk.extractor.convert.numbered_sections import numbered_titles, section_anchor
from refdesk.extractor.convert.structure import convert_structured
from refdesk.extractor.convert.structure.syntaxes import syntax_of
from refdesk.text.fences import code_blocks

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".qmd", ".rmd")
_PROSE_SUFFIXES = ("", ".txt", ".text", ".rst", ".rest")
_PROSE_TYPES = ("", "text/plain", "text/x-rst", "application/octet-stream")
_SOURCE_NAMES = ("requirements.txt", "robots.txt")
_CHANGELOG_NAME = re.compile(r"change|news|history|release")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?=\w+:).*?\n---[ \t]*\r?\n", re.S)
_ATX = re.compile(r" {0,3}(#{1,6})[ \t]+(.+)")
_RULE = re.compile(r"""([-=~^"'`#*+_.:])\1++""")
_NOT_A_TITLE = re.compile(r"\s*(?:[-*+>|<]|\d+\. )|    ")
_EXPLICIT_ID = re.compile(r"\{ ?#([\w.:-]+) ?\}$")
_LINK = re.compile(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_MARKS = re.compile(r"(?<!`)`++([^`]++)`+|</?[a-z][^<>]*>|\*+|(?<!\w)_+|(?<!_)_++(?!\w)|\\(?=\W)")
_RFC_HEADER = re.compile(
    r"^(?:Request for Comments:|RFC: |Internet[- ]Draft(?:  |:|\r?$))", re.I | re.M
)
_HEADER_CHARS = 2000
_LONGEST_TITLE_CHARS = 500

# Offset, level and source text.
Title = tuple[int, int, str]


def convert_source_text(text: str, media_type: str, url: str) -> Document:
    file = PurePosixPath(re.sub(r"^\w+://[^/]*|[?#].*", "", url).lower())
    if "markdown" in media_type or file.suffix in _MARKDOWN_SUFFIXES:
        document = convert_markdown(text)
    elif syntax := syntax_of(text, media_type, file):
        document = convert_structured(text, syntax)
    else:
        document = _plain_document(text, media_type, file)
    if _CHANGELOG_NAME.search(file.name) and not document.syntax:
        document = replace(document, headings=ranked_by_release(document.headings))
    return replace(document, is_verbatim=True)


def _plain_document(text: str, media_type: str, file: PurePosixPath) -> Document:
    titles: Iterator[Title] = iter(())
    if media_type in _PROSE_TYPES and file.suffix in _PROSE_SUFFIXES:
        if _RFC_HEADER.search(text[:_HEADER_CHARS]) and (sections := _rfc_sections(text)):
            return Document(text, headings=sections)
        is_rst = file.suffix.startswith(".r") or ".rst" in file.suffixes or "\n.. " in text
        if is_rst or "rst" in media_type:
            titles = _rst_titles(text)
        elif file.name not in _SOURCE_NAMES:
            titles = _markdown_titles(text)
    document = _document(text, titles)
    if _CHANGELOG_NAME.search(file.name):
        lines = release_lines(text)
        if len(lines) > 2 * sum(bool(release_in(x.text)) for x in document.headings):
            titles = ((offset, 2, line.strip("=#*- ")) for offset, line in lines)
            return _document(text, titles)
    return document


def convert_markdown(text: str) -> Document:
    return _document(text, _markdown_titles(text))


def with_fence_closed(markdown: str) -> str:
    """So that a fence which was left open does not swallow what is added after it."""
    return markdown + "".join(f"\n{x.fence}" for x in code_blocks(markdown) if not x.is_closed)


def _document(text: str, titles: Iterator[Title]) -> Document:
    headings = _with_anchors(titles)
    has_title = headings and headings[0].level == 1
    return Document(text, Metadata(title=headings[0].text if has_title else ""), headings)


def _rfc_sections(text: str) -> tuple[Heading, ...]:
    titles = islice(numbered_titles(text), MOST_HEADINGS + 1)
    return tuple(
        Heading(title, level, offset, (section_anchor(title),)) for offset, level, title in titles
    )


def _lines(text: str, start: int = 0) -> Iterator[tuple[int, str]]:
    return ((line.start(), line[0].rstrip()) for line in _LINE.finditer(text, start))


def _markdown_titles(text: str) -> Iterator[Title]:
    front_matter = _FRONT_MATTER.match(text)
    blocks = code_blocks(text.replace("\r", "\n"))
    code = next(blocks, None)
    paragraph: list[tuple[int, str]] = []
    for offset, line in _lines(text, front_matter.end() if front_matter else 0):
        bare = line.strip()
        while code and code.end <= offset:
            code = next(blocks, None)
        if code and code.start <= offset:
            pass
        elif title := _ATX.match(line):
            unclosed = title[2].rstrip("#")
            yield offset, len(title[1]), unclosed if unclosed.endswith(" ") else title[2]
        elif bare[:1] in ("=", "-") and not bare.strip(bare[0]):
            if len(paragraph) == 1 and not _NOT_A_TITLE.match(paragraph[0][1]):
                yield paragraph[0][0], 1 if bare[0] == "=" else 2, paragraph[0][1]
        elif bare:
            # Two lines are enough to tell that it is no title.
            paragraph[1:] = [(offset, line)]
            continue
        paragraph.clear()


def _rst_titles(text: str) -> Iterator[Title]:
    """Each style of adornment takes the next level when it first appears."""
    levels: dict[tuple[str, bool], int] = {}
    lines = chain([(0, "")], _lines(text))
    for ((top, above), (offset, title)), (_, (_, below)) in pairwise(pairwise(lines)):
        if not title or not _RULE.fullmatch(below) or _RULE.fullmatch(title):
            continue
        is_overlined = above == below
        if (is_overlined or not (above or title[0].isspace())) and len(below) >= min(len(title), 4):
            level = levels.setdefault((below[0], is_overlined), len(levels) + 1)
            yield top if is_overlined else offset, level, re.sub(r":\w+:(?=`)", "", title)


def _with_anchors(titles: Iterator[Title]) -> tuple[Heading, ...]:
    """Anchors are the slugs that GitHub gives."""
    headings = []
    seen: Counter[str] = Counter()
    for offset, level, source in titles:
        source = source[:_LONGEST_TITLE_CHARS].strip()
        explicit = _EXPLICIT_ID.findall(source)
        source = _LINK.sub(r"\1", _LINK.sub(r"\1", _EXPLICIT_ID.sub("", source)))
        text = " ".join(_MARKS.sub(r"\1", source).split())
        slug = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
        anchor = f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1
        if text:
            headings.append(Heading(text, level, offset, (*explicit, anchor)))
        if len(headings) > MOST_HEADINGS:
            break
    return tuple(headings)
