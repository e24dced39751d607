"""Ranks the chunks of one document or several: by BM25, and by meaning where that is known."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from refdesk.common.threads import checkpoint
from refdesk.text.bm25 import Scorer, rarity, saturated
from refdesk.text.index import TITLE_WEIGHT, Source
from refdesk.text.query import literals_in, operations_in, phrases_in, verbatim, words_in
from refdesk.text.terms import unaccented

_MOST_CANDIDATES = 2000
# A word that fills the text but is in few titles is most likely defined under those.
_TITLE_BONUS = 0.4
_SETTLING_COVER = 0.9
# Words alone do not tell an operation, or a pasted message, from others that are much like it.
_EXACT_FACTOR = 2
_PASTED_WORDS = range(3, 50)
# Beside 1 for the best match by words.
_MEANING_WEIGHT = 2

# The number of a source, and of a gist in it.
Gist = tuple[int, int]


class Candidate(NamedTuple):
    """`cover` is the share of the question's words, by rarity, that the chunk has.

    It `has_name` if it has an identifier of the question, and `lacks_name` if its document does not
    have them all.
    """

    score: float
    source: int
    chunk: int
    cover: float = 0
    has_name: bool = False
    lacks_name: bool = False
    similarity: float | None = None


def by_words(query: str, sources: Sequence[Source]) -> list[Candidate]:
    """Best first, from a score of 1 down to those that share no word with `query`."""
    indexes = [source.indexed for source in sources]
    scorers = (
        Scorer(*((x.bodies, x.titles) for x in indexes)),
        Scorer(*((x.titles,) for x in indexes)),
        Scorer(*((x.entries,) for x in indexes)),
    )
    candidates: list[Candidate] = []
    for number, source in enumerate(sources):
        candidates += _score(query, source, number, scorers)
    candidates = sorted(candidates, key=lambda candidate: -candidate.score)[:_MOST_CANDIDATES]
    return [x._replace(score=x.score / (candidates[0].score or 1)) for x in candidates]


def shortlist(
    query: str, candidates: Sequence[Candidate], sources: Sequence[Source], most: int
) -> list[Gist]:
    """The gists that the model should read: all of them, or the best `most` of very many.

    There are none if the words settle the question, or if the model does not know the language.
    """
    if not candidates or candidates[0].has_name or candidates[0].cover > _SETTLING_COVER:
        return []
    if not unaccented("".join(filter(str.isalpha, query))).isascii():
        return []
    english = (x for x in candidates if sources[x.source].indexed.language == "en")
    gists = list(dict.fromkeys(_gist(candidate, sources) for candidate in english))
    return gists if len(gists) <= 2 * most else gists[:most]


def with_meaning(
    candidates: Sequence[Candidate], sources: Sequence[Source], similarities: Mapping[Gist, float]
) -> list[Candidate]:
    """A chunk whose gist the model has not read counts as average."""
    usual = fmean(similarities.values())
    fused = []
    for candidate in candidates:
        similarity = similarities.get(_gist(candidate, sources))
        meaning = 0 if similarity is None else _MEANING_WEIGHT * (similarity - usual)
        fused.append(candidate._replace(score=candidate.score + meaning, similarity=similarity))
    return sorted(fused, key=lambda candidate: -candidate.score)


def _gist(candidate: Candidate, sources: Sequence[Source]) -> Gist:
    return candidate.source, sources[candidate.source].indexed.gist_of[candidate.chunk]


def _score(query: str, source: Source, number: int, scorers: Sequence[Scorer]) -> list[Candidate]:
    index, text = source.indexed, source.document.text
    count, (in_chunks, in_titles, in_entries) = len(index.chunks), scorers
    scores: defaultdict[int, float] = defaultdict(float)
    covers: defaultdict[int, float] = defaultdict(float)
    entry_scores: defaultdict[int, float] = defaultdict(float)
    names: list[dict[int, float]] = []
    asked = 0.0

    def add(found: dict[int, float], is_name: bool) -> None:
        nonlocal asked
        weight = rarity(len(found) or 1, count)
        asked += weight
        names.extend([found] * is_name)
        for chunk, score in found.items():
            scores[chunk] += score
            covers[chunk] += weight

    for word in words_in(query, index.language):
        add(in_chunks.scores(word.forms, number), word.is_name)
        for chunk, score in in_titles.scores(word.forms, number).items():
            scores[chunk] += _TITLE_BONUS * score
        for entry, score in in_entries.scores(word.forms, number).items():
            entry_scores[entry] += score
    lacks_name = not all(names)
    for literal in literals_in(query):
        found = _frequencies(literal, source)
        add({x: rarity(len(found), count) * saturated(n) for x, n in found.items()}, True)
    operations, is_phrase = operations_in(query), len(query.split()) in _PASTED_WORDS
    # The pattern is slow to compile, and can match only a chunk that has all the words.
    pasted = is_phrase and max(covers.values(), default=0) > _SETTLING_COVER * asked
    pattern = verbatim(query) if pasted else None
    candidates = []
    for chunk in _allowed(query, source):
        checkpoint()
        cover = covers.get(chunk, 0) / (asked or 1)
        score = scores.get(chunk, 0) + entry_scores.get(index.entry_of[chunk], 0)
        has_name = any(chunk in found for found in names)
        place = index.chunks[chunk]
        if operations and any(heading.text in operations for heading in place.entry.path):
            score, has_name = score * _EXACT_FACTOR, True
        elif pattern and cover > _SETTLING_COVER and pattern.search(text, place.start, place.end):
            score *= _EXACT_FACTOR
        candidates.append(Candidate(score, number, chunk, cover, has_name, lacks_name))
    return sorted(candidates, key=lambda candidate: -candidate.score)[:_MOST_CANDIDATES]


def _allowed(query: str, source: Source) -> list[int]:
    """The chunks within the source's offsets, and with the phrases that are in double quotes."""
    chunks, offsets, entry_of = source.indexed.chunks, source.offsets, source.indexed.entry_of
    allowed = [n for n, x in enumerate(chunks) if x.end > offsets.start and x.start < offsets.stop]
    if found := [_frequencies(phrase, source) for phrase in phrases_in(query)]:
        entries = set.intersection(*({entry_of[chunk] for chunk in each} for each in found))
        return [n for n in allowed if entry_of[n] in entries and any(n in each for each in found)]
    return allowed


def _frequencies(pattern: re.Pattern[str], source: Source) -> Counter[int]:
    """By chunk. A match in a title counts for every chunk of the entry."""
    text, chunks = source.document.text, source.indexed.chunks
    found: Counter[int] = Counter()
    in_title = 0
    for number, chunk in enumerate(chunks):
        checkpoint()
        if chunk.start == chunk.entry.start:
            in_title = TITLE_WEIGHT * bool(pattern.search(text, chunk.start, chunk.entry.body))
        in_body = pattern.findall(text, max(chunk.start, chunk.entry.body), chunk.end)
        if count := in_title + len(in_body):
            found[number] = count
    return found
