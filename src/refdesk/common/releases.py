"""Reads versions, and the titles of releases in a changelog."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

_STAGES = {"dev": 0, "snapshot": 0, "nightly": 0, "canary": 0, "next": 0, "a": 1, "alpha": 1}
_STAGES |= {"b": 2, "beta": 2, "m": 2, "pre": 3, "preview": 3, "c": 4, "cr": 4, "rc": 4}
_FINAL, _LATER = 5, 6
_WORD = "dev|snapshot|nightly|canary|next|alpha|beta|preview|pre|rc|cr|post|release candidate"
VERSION = (
    r"\d{1,9}(?:\.\d{1,9}){0,5}+"
    rf"(?:(?:[-.~_ ]?(?:{_WORD})(?![a-z])(?:[-. ]?\d{{1,14}}+(?![-/]))?|[-.]?[a-z]\d{{1,9}}"
    r"|[a-z]{1,2}(?![a-z])|-\d{1,3}(?![-\d])"
    r"|-(?!final|release|stable|lts|ga\b)[a-z][a-z-]{2,20}+\d*+)(?:\.(?:dev|post)?\d{1,14}){0,3})?"
)
_IN_TITLE = re.compile(rf"(?<![\d.])(?=\d+\.\d|(?<=\bv)\d+(?:$|[ \]]))({VERSION})(?!\d|\.[x*])")
_DATE = re.compile(r"\b(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./](?:19|20)\d\d)\b")
# A section's own number, or the older of two versions, as in "Changes between 1.1 and 1.2".
_BEFORE_VERSION = re.compile(
    r"^(?:[a-z]|\d+)(?:\.\d+)+(?:\.\s+(?=.*\d\.\d)|\s+(?=(?:version |release )?v?\d+\.\d))"
    r"|\b(?:between|from) .{1,30}? (?:and|to) (?=.{0,20}\d\.\d)|\d[\w.]* ?(?:->|→) ?"
)
_FILLER = re.compile(
    r"[\W\d_]+|\b(?:v|ver|version|released?|notes?|changes|changelog|what|s|is|news?|in|for|with"
    r"|of|the|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)(?![a-z])"
)
_LINE = re.compile(
    r"^(?![-*+•>]++ +(?!(?i:version|release|noteworthy)\b))(?=.{0,80}?\d\.\d)\S.*", re.M
)
_AFTER_VERSION = re.compile(
    r"[\]*_]*+(?:[\s.:]*+$|\s*[-–—(\[/,:;)=<*+]|\s\s|\t|\s(?:\d|release|final|on |[A-Z]))"
)
_LINK_DEFINITION = re.compile(r"\[[^\]]*\]: ")
_LONGEST_TITLE_CHARS = 200
_MOST_LINES = 50_000
_MOST_SUBJECT_WORDS = 4


class Version(NamedTuple):
    """These sort as their releases do."""

    numbers: tuple[int, ...]
    stage: int
    rest: tuple[tuple[int, str], ...]


class Release(NamedTuple):
    """`subject` is what a title says before the version, apart from words such as "Release"."""

    name: str
    version: Version
    subject: str
    # Whether the title goes on as a sentence, as "2.0 migration guide" does.
    goes_on: bool


def version_of(name: str) -> Version:
    digits, suffix = re.findall(r"([\d.]*\d)(.*)", name.lower().replace("release candidate", "rc"))[
        0
    ]
    numbers = [int(number) for number in digits.split(".")]
    while numbers and not numbers[-1]:
        numbers.pop()
    parts = re.findall(r"[a-z]+|\d+", suffix)
    # A letter alone, as in OpenSSL's 1.1.1a, comes after the release.
    if parts and parts[0] in _STAGES and (len(parts) > 1 or len(parts[0]) > 1):
        stage = _STAGES[parts.pop(0)]
    elif re.match("-[a-z]{3}", suffix):
        stage = 0
    else:
        stage = _LATER if parts else _FINAL
    rest = tuple((int(part), "") if part.isdigit() else (-1, part) for part in parts)
    return Version(tuple(numbers), stage, rest)


def release_in(title: str) -> Release | None:
    title = _BEFORE_VERSION.sub("", _DATE.sub("", title[:_LONGEST_TITLE_CHARS].lower()))
    if not (found := _IN_TITLE.search(title)):
        return None
    subject = _FILLER.sub(" ", title[: found.start()]).split()
    if len(subject) > _MOST_SUBJECT_WORDS:
        return None
    goes_on = not _AFTER_VERSION.match(title, found.end())
    return Release(found[1], version_of(found[1]), " ".join(subject), goes_on)


def release_lines(text: str) -> list[tuple[int, str]]:
    """The offset and text of each line that opens a release, in a changelog without headings."""
    lines = list(_possible_titles(text))
    # A wrapped sentence may begin with a version too, but it does not look like the other titles.
    forms = Counter(form for _, _, form, stands_apart in lines if stands_apart)
    forms += Counter(form for _, _, form, _ in lines)
    usual = max(forms, key=forms.__getitem__, default="")
    return [
        (offset, line)
        for offset, line, form, stands_apart in lines
        if form == usual or (stands_apart and (not form.split("|")[1] or forms[form] > 4))
    ]


def _possible_titles(text: str) -> Iterator[tuple[int, str, str, bool]]:
    for found in islice(_LINE.finditer(text), _MOST_LINES):
        line, start = found[0].rstrip(), found.start()
        if len(line) > _LONGEST_TITLE_CHARS or _LINK_DEFINITION.match(line):
            continue
        if not (release := release_in(line)):
            continue
        before, _, after = line.lower().partition(release.name)
        if not _AFTER_VERSION.match(line[len(line) - len(after) :]):
            continue
        above = text[max(start - _LONGEST_TITLE_CHARS, 0) : start].split("\n")[-2:][0]
        form = f"{re.sub('[^a-z]', '', before)[-7:]}|{release.subject}"
        yield start, line, form, not re.search(r"\w", above)
