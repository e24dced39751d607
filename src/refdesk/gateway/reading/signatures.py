"""Reads the name that a signature or an anchor declares, in any programming language."""

import re

_LONGEST_CHARS = 600
_DEEPEST_GENERICS = 4
_NAME = r"~?[\w$]++[?!]?"
_PATH = rf"(?<![\w$]){_NAME}(?:(?:\.|::|#|->){_NAME})*+"
_SEPARATOR = re.compile(r"::|->|[.#]")
_GENERICS = re.compile(r"<(?:[^<>]|(?<=[-=])>)*(?<![-=])>|(?<=\w)\[[^\[\]]*+\](?=[()])")
# What comes with brackets before the name: an annotation, or Rust's `pub(crate)`.
_PREAMBLE = re.compile(r"@[\w.]++(?:\([^()]*+\))?|#\[[^\]]*+\]|\b(?:pub|decltype)\([^()]*+\)")
_RECEIVER = re.compile(r"^func \((?:\w+ )?\*?(\w+)\) ")
_CALLED = re.compile(rf"({_PATH})(?:\(| \((?=\)|.*[,*&:]|\w+ \w+\)|\w+\)))")
_KEYWORD = "class|struct|enum|trait|interface|type|typedef|const|static|let|var|val|def|fn|func"
_DECLARED = re.compile(
    rf"(?:(?:{_KEYWORD}|pub|data|newtype|method|property|attribute|exception) )+({_PATH})"
    rf"|({_PATH})(?= ?(?:::? |= )|$)"
)


def split_path(name: str) -> list[str]:
    """`Kettle::boil()` is `Kettle` and `boil`. Empty for what is no name of code."""
    name = name.strip("` ").removesuffix("()")
    return _SEPARATOR.split(name) if re.fullmatch(_PATH, name[:_LONGEST_CHARS]) else []


def declared_path(signature: str) -> list[str]:
    """The name that `signature` declares, after whatever it is qualified with."""
    text = _PREAMBLE.sub("", signature[:_LONGEST_CHARS])
    for _ in range(_DEEPEST_GENERICS if "<" in text or "[" in text else 0):
        text = _GENERICS.sub("", text)
    text = _RECEIVER.sub(r"\1.", text.strip())
    if found := _DECLARED.match(text) if " :: " in text else None:
        return split_path(found[1] or found[2])
    if found := _CALLED.search(text):
        return split_path(found[1])
    found = _DECLARED.match(text)
    return split_path(found[1] or found[2]) if found else []


def anchored_path(anchor: str) -> list[str]:
    """As in `pkg.Kettle.boil`, `method.boil` and `boil(int)`."""
    return split_path(anchor.partition("(")[0])
