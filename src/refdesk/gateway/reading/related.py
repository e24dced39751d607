"""English words that may stand for each other, such as "folder" and "directory".

`synonyms.txt` has the usage of programmers. `neighbours.txt` has many more words, less surely:
each stem's nearest in an embedding model, as `python -m benchmarks.reading.neighbours` finds them.
"""

import functools
from collections import defaultdict
from importlib.resources import files

from refdesk.gateway.reading.words import stemmer_for

_SYNONYM_LIKENESS = 0.65
_NEIGHBOUR_LIKENESS = 0.08


def related_terms(terms: str) -> dict[str, float]:
    """What may stand for the stems `terms`, each with a likeness below 1."""
    related = _neighbours_of(terms)
    for synonym in _synonyms().get(terms, ()):
        related[synonym] = max(related.get(synonym, 0), _SYNONYM_LIKENESS)
    related.pop(terms, None)
    return related


def _neighbours_of(term: str) -> dict[str, float]:
    # One search of the text is quicker than parsing all of it.
    table = _neighbours()
    start = table.find(f"\n{term}: ")
    if start < 0:
        return {}
    _, *entries = table[start : table.index("\n", start + 1)].split()
    return {entry[:-1]: int(entry[-1]) * _NEIGHBOUR_LIKENESS for entry in entries}


@functools.cache
def _neighbours() -> str:
    return _read("neighbours.txt")


@functools.cache
def _synonyms() -> dict[str, list[str]]:
    stem = stemmer_for("en")
    synonyms: dict[str, list[str]] = defaultdict(list)
    for line in _read("synonyms.txt").splitlines():
        if line and not line.startswith("#"):
            group = [" ".join(map(stem, entry.split())) for entry in line.split(",")]
            for entry in group:
                synonyms[entry] += group
    return synonyms


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
