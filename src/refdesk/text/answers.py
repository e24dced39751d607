"""What ranked chunks come to: passages, the next entries to try, and how sure the match is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from refdesk.text.headings import path_text, shortened
from refdesk.text.index import Source, visible
from refdesk.text.passages import Measure, Passage, choose_passages, path_of
from refdesk.text.ranking import Candidate

_MOST_LEADS = 8
# About as far as a reader goes on from a lead.
_READ_ON_CHARS = 1500
# A chunk that scores less than this share of the best is noise, however much room is left.
_WEAKEST_SHARE = 0.3
# Below both of these, the text is about something else.
_LEAST_SIMILARITY, _LEAST_COVER = 0.15, 0.3
# A chunk that scores this much less than another is taken to be e times less likely the answer.
_SCALE_BY_WORDS, _SCALE_WITH_MEANING = 0.13, 0.2
# Fitted to the tuning questions, so that just under one right answer in five is called weak.
_COVER_EVIDENCE, _NAME_EVIDENCE, _STRONG_EVIDENCE = 0.65, 0.3, 0.87


class Lead(NamedTuple):
    """`preview` has the first words at `offset`, unless `heading` stands there."""

    heading: str
    offset: int
    preview: str | None
    source: int


class Answer(NamedTuple):
    passages: list[Passage]
    leads: list[Lead]
    is_weak: bool


def answer_from(
    candidates: Sequence[Candidate], sources: Sequence[Source], budget: int, measure: Measure
) -> Answer:
    cover = max((x.cover for x in candidates[:3]), default=0)
    similarity = max((x.similarity for x in candidates if x.similarity is not None), default=None)
    if similarity is not None and similarity < _LEAST_SIMILARITY and cover < _LEAST_COVER:
        return Answer([], [], True)
    likely = [x for x in candidates if x.score > _WEAKEST_SHARE * candidates[0].score]
    if not (passages := choose_passages(likely, sources, budget, measure)):
        return Answer([], [], True)

    def is_quoted(candidate: Candidate) -> bool:
        chunk = sources[candidate.source].indexed.chunks[candidate.chunk]
        mine = (x for x in passages if x.source == candidate.source)
        return any(x.start < chunk.end and chunk.start < x.end for x in mine)

    # The answer is likely quoted if few chunks that were left out score nearly as well.
    scale = _SCALE_BY_WORDS if similarity is None else _SCALE_WITH_MEANING
    odds = [math.exp(x.score / scale) for x in candidates]
    quoted = sum(each for each, x in zip(odds, likely, strict=False) if is_quoted(x)) / sum(odds)
    best = candidates[0]
    # On a short page everything is quoted, however little it has to do with the question.
    is_remote = cover + (similarity or 0) / 4 < _LEAST_COVER and not best.has_name
    evidence = quoted + _COVER_EVIDENCE * cover + _NAME_EVIDENCE * best.has_name
    is_weak = best.lacks_name or is_remote or evidence < _STRONG_EVIDENCE
    return Answer(
        passages, _leads([x for x in likely if not is_quoted(x)], sources, passages), is_weak
    )


def _leads(
    candidates: Sequence[Candidate], sources: Sequence[Source], passages: Sequence[Passage]
) -> list[Lead]:
    leads: list[Lead] = []
    reached: list[tuple[int, range]] = []
    for candidate in candidates:
        source = sources[candidate.source]
        start, end, entry, *_ = source.indexed.chunks[candidate.chunk]
        is_reached = any(n == candidate.source and start in span for n, span in reached)
        if len(leads) < _MOST_LEADS and not is_reached:
            is_near = end - entry.start <= _READ_ON_CHARS
            is_begun = any(x.entry is entry and x.start == entry.start for x in passages)
            offset = entry.start if is_near and not is_begun else start
            offset = max(offset, source.offsets.start)
            reached.append(
                (candidate.source, range(offset, min(offset + _READ_ON_CHARS, entry.end)))
            )
            preview = shortened(" ".join(visible(source.document.text, (offset, end)).split()))
            is_named = entry.path and entry.path[-1].offset >= offset
            heading = path_text(path_of(source, entry))
            leads.append(Lead(heading, offset, None if is_named else preview, candidate.source))
    return leads
