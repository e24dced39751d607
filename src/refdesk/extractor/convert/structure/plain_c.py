"""Blanks the parts of C and C++ that the grammar stumbles over: `#if`, macros and bodies."""

import re
from dataclasses import dataclass

_COMMENT = rb"/\*.*?(?:\*/|\Z)"
_STRING = rb'"(?:[^"\\\n]|\\\r?.)*+"?'
_TOKEN = re.compile(
    rb"^[ \t]*+#[ \t]*+(\w*+)((?:%b|//[^\n]*+|%b|\\\r?\n|[^\n])*+)" % (_COMMENT, _STRING)
    + rb"""|%b|//[^\n]*+|R"(\w{0,16})\(.*?(?:\)\3"|\Z)|%b""" % (_COMMENT, _STRING)
    + rb"|(?:(?<![0-9a-fA-F])|(?<=case))'(?:[^'\\\n]|\\.){1,10}'|[{}();=]",
    re.M | re.S,
)
_DEPTHS = {b"{": 1, b"}": -1, b"(": 1, b")": -1}
_NEVER = re.compile(rb"\s*+0\s*+(?:/|\Z)")
# A macro's brackets may stand before one of these, where they look like a function's.
_SCOPE = re.compile(rb'^[ \t]*+(?:inline )?(?:namespace|class|extern ")', re.M)
_MACRO_OF_FUNCTION = re.compile(rb"^[A-Z_][A-Z\d_]{4,}+(?= \w++ \w++ ?\()", re.M)
_MACRO_OF_CLASS = re.compile(rb"\b(class|struct) [A-Z][A-Z\d_]++(?= \w++\s*+(?:final\s*+)?[:{])")
# Headers that once served compilers without prototypes write `int inflate OF((int flush));`.
_WRAPPED_PARAMETERS = re.compile(rb"(?<=[a-z\d)]\s)([A-Z_]{2,12}+ ?\()(\([^;{}]{0,2000}\))\)(?=;)")


@dataclass
class _Conditional:
    """`dropped_from` is where the branches that are being left out began."""

    depth: int
    dropped_from: int | None = None
    is_settled: bool = False


def plain_c(source: bytes) -> bytes | None:
    """The source at the same offsets, or None if its brackets or conditionals do not pair."""
    plain = _without_conditionals(source)
    if plain is None:
        return None
    plain = _WRAPPED_PARAMETERS.sub(lambda found: b" " * len(found[1]) + found[2] + b" ", plain)
    plain = _MACRO_OF_CLASS.sub(lambda found: found[1].ljust(len(found[0])), plain)
    plain = _MACRO_OF_FUNCTION.sub(lambda found: b"const".ljust(len(found[0])), plain)
    return _without_bodies(plain)


def _without_conditionals(source: bytes) -> bytes | None:
    """All branches stay, unless one leaves a bracket open. The others are then its alternatives."""
    plain, depth, is_dropping = bytearray(source), 0, False
    opened: list[_Conditional] = []
    for token in _TOKEN.finditer(source):
        word, start = token[1], token.start()
        if word is None:
            depth += 0 if is_dropping else _DEPTHS.get(token[0], 0)
            if token[0].startswith(b"/*") and not token[0].endswith(b"*/"):
                return None
            continue
        if word.startswith(b"if"):
            is_dead = not is_dropping and bool(_NEVER.match(token[2]))
            opened.append(_Conditional(depth, start if is_dead else None))
            is_dropping |= is_dead
        elif word.startswith((b"el", b"endif")):
            if not opened:
                return None
            last, is_end = opened[-1], word == b"endif"
            if last.dropped_from is not None and (is_end or not last.is_settled):
                start, last.dropped_from, is_dropping = last.dropped_from, None, False
            elif not is_dropping and not is_end and depth != last.depth:
                last.dropped_from, last.is_settled, is_dropping = start, True, True
            if is_end:
                opened.pop()
        else:
            continue
        plain[start : token.end()] = b" " * (token.end() - start)
    return None if depth or opened else bytes(plain)


def _without_bodies(source: bytes) -> bytes:
    """So that no macro in a function or an initializer can make it seem to run on into the next."""
    plain, depth, body, statement = bytearray(source), 0, 0, 0
    previous = b""
    for token in _TOKEN.finditer(source):
        sign = token[0]
        if depth:
            depth += (sign == b"{") - (sign == b"}")
            if not depth:
                plain[body : token.start()] = b" " * (token.start() - body)
        elif sign == b"{":
            head = source[statement : token.start()]
            # The parameters of old C end with a semicolon.
            if not head.strip() or (previous in (b")", b"=") and not _SCOPE.search(head)):
                depth, body = 1, token.end()
        if len(sign) == 1:
            previous = sign
            statement = statement if sign in b"()=" else token.end()
    return bytes(plain)
