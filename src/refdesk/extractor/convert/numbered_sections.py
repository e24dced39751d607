"""Find the numbered sections of a plain text that is laid out like an RFC."""

import re
from bisect import bisect_left
from collections.abc import Iterator

# A title starts at the margin, after an empty line or a page break. A long one runs on, indented.
_TITLE = re.compile(
    r"(?:\A|(?<=\n)[ \t]*+\f?\r?\n|\f)"
    r"(?P<title>(?:(?:Appendix |(?=[A-Z]\.))(?P<letter>[A-Z])|(?P<first>\d{1,2}))"
    r"(?P<rest>(?:\.\d{1,3}){0,7})[.:]?[ \xa0]{1,8}\S[^\r\n]{0,99}+"
    r"(?:\r?\n[ \xa0]{4,20}\S[^\r\n]{0,79}+(?=\r?\n\r?\n))?)(?![^\r\n])"
)
# An entry of the table of contents, or a page's footer such as "A. Author    [Page 2]".
_ENDS_IN_PAGE_NUMBER = re.compile(r"(?:\. ?\. ?|\s{3}|\[Page )\d+\]?\s*$")
_FEWEST_TITLES = 3


def numbered_titles(text: str) -> Iterator[tuple[int, int, str]]:
    """The offset, level and text of each title, such as `4.2. Caching` or `Appendix A. Grammar`.

    The numbers must count up, which sets titles apart from other lines that start with one.
    """
    lines = [line for line in _TITLE.finditer(text) if not _ENDS_IN_PAGE_NUMBER.search(line[0])]
    numbers = [_number(line) for line in lines]
    rising = _longest_rising(numbers)
    if len(rising) >= _FEWEST_TITLES:
        for n in rising:
            yield lines[n].start("title"), len(numbers[n]), " ".join(lines[n]["title"].split())


def section_anchor(title: str) -> str:
    """The fragment by which an RFC's section is cited, such as `section-4.2` or `appendix-A.1`."""
    number = title.removeprefix("Appendix ").split()[0].rstrip(".:")
    return f"section-{number}" if number[0].isdigit() else f"appendix-{number}"


def _number(line: re.Match[str]) -> tuple[int, ...]:
    """Appendices follow every chapter."""
    first = 100 + ord(line["letter"]) if line["letter"] else int(line["first"])
    return first, *map(int, line["rest"].split(".")[1:])


def _longest_rising(numbers: list[tuple[int, ...]]) -> list[int]:
    """The indexes of the longest rising subsequence. Of equal numbers it takes the first."""
    ends: list[int] = []
    before: dict[int, int] = {}
    for index, number in enumerate(numbers):
        length = bisect_left(ends, number, key=numbers.__getitem__)
        if length == len(ends) or numbers[ends[length]] != number:
            ends[length : length + 1] = [index]
            if length:
                before[index] = ends[length - 1]
    chain = ends[-1:]
    while chain and chain[-1] in before:
        chain.append(before[chain[-1]])
    return chain[::-1]
