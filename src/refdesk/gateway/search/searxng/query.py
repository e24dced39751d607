"""The parameters of a search, written so that SearXNG takes no word of it for a command."""

import re

from refdesk.gateway.search.models import SearchFilters

# SearXNG takes a word with one of these starts for a command (searx: `?` too) and removes it.
_COMMAND_WORD = re.compile(r"[!:?]|<\d+$")
# After one of these first words an answerer may reply in place of the engines. No setting turns
# answerers off, but they match lower case only, and engines do not mind the case.
_ANSWERER_WORDS = {"avg", "max", "min", "prod", "random", "range", "sum"}
# These answer `md5 collision` with a hash, `ip route` with our address and `time zone` with the
# time.
_ANSWERING_PLUGINS = "calculator,hash_plugin,self_info,time_zone,tor_check"
_SEARX_ANSWERING_PLUGINS = "Hash_plugin,Self_Informations"
# The unit converter ignores the words between, so it takes `3 d array in h` for three days.
_CONVERSION = re.compile(r"[-+]?[\d.,]+ ?\S+ (?:in|to|as) \S+")


def parameters(text: str, filters: SearchFilters, page: int) -> dict[str, str]:
    words = text.split()
    plugins = [_ANSWERING_PLUGINS, _SEARX_ANSWERING_PLUGINS]
    if not _CONVERSION.fullmatch(" ".join(words)):
        plugins.append("unit_converter")
    every = {
        # First, because SearXNG stops reading preferences at an unknown language or category.
        "disabled_plugins": ",".join(plugins),
        "q": " ".join(_protected(words)),
        "format": "json",
        "pageno": str(page),
        "language": filters.language,
        "safesearch": "0",
        "time_range": filters.time_range,
        "categories": ",".join(filters.categories),
        "engines": ",".join(filters.engines),
    }
    return {name: value for name, value in every.items() if value}


def _protected(words: list[str]) -> list[str]:
    protected: list[str] = []
    in_phrase = False
    for word in words:
        if _COMMAND_WORD.match(word):
            # SearXNG splits at spaces even inside a phrase, so there we close and reopen it.
            protected.append(f'""{word}' if in_phrase else f'"{word}"')
        elif not protected and word in _ANSWERER_WORDS:
            protected.append(word.capitalize())
        else:
            protected.append(word)
        in_phrase ^= word.count('"') % 2 == 1
    return protected
