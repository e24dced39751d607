"""Join what the end of a line broke, and decide whether a hyphen there belongs to its word.

The rest of the document is the dictionary, so lines are first joined by a mark.
"""

import re
from collections import Counter

_MARK, _REAL = "\x02", "\x03"
_BREAK = re.compile(r"(?<=\w)[-‐]\n(?=\w)")
# Texinfo breaks a name after an underscore, which was then escaped as if it ended the name.
_BROKEN_NAME = re.compile(r"(?:(?<!\S)`([^\W_]\w*)_`|(?<=[^\W_])\\_)\n(?=[^\W_])")
_BROKEN_LINK = re.compile(r"\]\(([^()\s]++)\)\n\[(?=[^\[\]\n]*+\]\(\1\))")
_MARKED = re.compile(rf"(?<![^\s(\[“‘\"])([^\s(\[“‘\"{_MARK}]*+){_MARK}([^\W_]*+)(?=(.?))")
_WORD = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)*")
_KEEPS_HYPHEN = re.compile(
    r"(?:non|self|well|cross|\w{5,}ly)-\w{3,}|\w+-(?:only|based|specific|defined|level)"
)


def with_real_hyphen(line: str) -> str:
    """Mark the hyphen that may end this line as part of its word."""
    return line[:-1] + _REAL if line.endswith("-") and line[-2:-1].isalnum() else line


def joined_lines(lines: list[str], separator: str) -> str:
    text = _BROKEN_LINK.sub("\n", "\n".join(lines))
    text = _BROKEN_NAME.sub(lambda found: f"{found[1] or ''}_", text)
    text = text.replace(f"{_REAL}\n", "-").replace(_REAL, "-")
    return _BREAK.sub(_MARK, text).replace("\n", separator)


def resolve_hyphens(pages: list[str]) -> list[str]:
    if not any(_MARK in page for page in pages):
        return pages
    words: Counter[str] = Counter()
    for page in pages:
        words.update(_WORD.findall(_MARKED.sub(" ", page).lower()))
    breaks = [found for page in pages for found in _MARKED.finditer(page)]
    evidence = Counter(_is_real(found[1], found[2], found[3], words) for found in breaks)
    # Word processors and browsers break lines only at hyphens that are there already.
    splits_words = 4 * evidence[False] >= evidence[True] - 2

    def resolved(found: re.Match[str]) -> str:
        head, tail, following = found.groups()
        is_real = _is_real(head, tail, following, words)
        if is_real is None:
            is_real = not splits_words or all(len(w) > 3 and words[w.lower()] for w in (head, tail))
        return f"{head}{'-' * is_real}{tail}"

    return [_MARKED.sub(resolved, page).replace(_MARK, "-") for page in pages]


def _is_real(head: str, tail: str, following: str, words: Counter[str]) -> bool | None:
    """None if nothing tells."""
    last = re.split(r"[\W_]", head)[-1].lower()
    hyphenated, solid = f"{last}-{tail.lower()}", last + tail.lower()
    if words[solid] > words[hyphenated] and not head.startswith("-"):
        return False
    is_name = not (head.isalpha() and tail.isalpha()) or following == "-"
    changes_case = head[-1:].isupper() != tail[0].isupper() if tail else False
    if is_name or changes_case or words[hyphenated] or _KEEPS_HYPHEN.fullmatch(hyphenated):
        return True
    return None
