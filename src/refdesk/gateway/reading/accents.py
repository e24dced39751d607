"""Lets "resume" find "résumé"."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", plain).replace("ß", "ss").replace("ı", "i")
