"""Keep a page's text from being read as Markdown, with as few backslashes as will do."""

import re
from typing import Final

_SPECIAL: Final = re.compile(r"[\\`*_<&~\]]")
_INLINE: Final = re.compile(
    r"""
    (?= [\\$`*_<&~(] ) (?:
      (?P<tex> \\\( [^<`\]\n]{1,300}? \\\) | \$\$ [^<`\]$\n]{1,600} \$\$ )
    | (?P<harmless> (?<=[^\W_]) _+ (?=[^\W_]) | (?<=[ ]) \* (?=[ ]) )
    | [`*_] | \\ (?![\w ]) | \\ (?=_) | < (?=[A-Za-z/!?]|$) | & (?=\#?\w{1,32};)
    | ~ (?=~) | (?<=\]) \(
    )
    """,
    re.VERBOSE,
)
_LINE_START: Final = re.compile(
    r"^(?:(?=\#{1,6}(?:\s|$)|>|[-+*](?:\s|$)|[-=|: ]*[-=][-=|: ]*$|\[[^\]]{1,200}\]:)"
    r"|\d{1,9}(?=[.)](?:\s|$)))"
)
_BACKTICKS: Final = re.compile(r"`+")
_UNSAFE_IN_URL: Final = re.compile(r"[\s<>()\\`]")
# Hints for breaking lines, and tag characters outside a flag. Joiners and direction marks stay.
_INVISIBLE: Final = re.compile(
    "(🏴[\U000e0061-\U000e007f]{1,7})|[\xad\u200b\u2060\ufeff\U000e0000-\U000e007f]"
)


def visible(text: str) -> str:
    return text if text.isascii() or text.isprintable() else _INVISIBLE.sub(r"\1", text)


def escape_inline(text: str) -> str:
    if not _SPECIAL.search(text):
        return text
    return _INLINE.sub(_escaped, text)


def _escaped(found: re.Match[str]) -> str:
    return found[0] if found.lastgroup else "\\" + found[0]


def escape_line_start(line: str) -> str:
    if (
        line[:1].isalpha()
        or line.startswith(("**", "`", "!["))
        or not (found := _LINE_START.match(line[:300]))
    ):
        return line
    return f"{found[0]}\\{line[found.end() :]}"


def escape_label(label: str) -> str:
    """Brackets may stand in a link's label only in pairs."""
    if "[" not in label and "]" not in label:
        return label
    depth = 0
    for bracket in re.findall(r"[\[\]]", label):
        depth += 1 if bracket == "[" else -1
        if depth < 0:
            break
    if depth == 0:
        return label
    return re.sub(r"`[^`]*`|([\[\]])", lambda found: "\\" * bool(found[1]) + found[0], label)


def escape_url(url: str) -> str:
    return _UNSAFE_IN_URL.sub(_percent_encoded, url)


def _percent_encoded(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode())


def code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    ticks = "`" * (_longest_backtick_run(code) + 1)
    return f"{ticks} {code} {ticks}"


def fenced(code: str, language: str) -> str:
    fence = "`" * max(3, _longest_backtick_run(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


def _longest_backtick_run(code: str) -> int:
    return max(map(len, _BACKTICKS.findall(code)), default=0)
