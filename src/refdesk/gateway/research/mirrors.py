"""Recognises a page that says what another says, whatever surrounds it."""

from refdesk.gateway.reading.index import PageIndex
from refdesk.gateway.reading.pace import Pace

# Short blocks, such as "Example", are shared by unrelated pages.
_SHORTEST_TELLING_BYTES = 50
_MIRRORED_SHARE = 0.9
# A page with more is sampled by its lowest hashes, which are its mirrors' lowest too.
_MOST_HASHES = 8000

# The hash of each telling block's terms, with its length.
Fingerprint = dict[int, int]


async def fingerprint_of(index: PageIndex) -> Fingerprint:
    pace = Pace()
    fingerprint: Fingerprint = {}
    for line in map(index.line, range(len(index.starts))):
        if len(line) >= _SHORTEST_TELLING_BYTES:
            fingerprint[hash(line)] = len(line)
        if len(fingerprint) > 2 * _MOST_HASHES:
            fingerprint = _sample(fingerprint)
        if pace.is_due():
            await pace.pause()
    return _sample(fingerprint)


def _sample(fingerprint: Fingerprint) -> Fingerprint:
    return {key: fingerprint[key] for key in sorted(fingerprint)[:_MOST_HASHES]}


def is_contained(page: Fingerprint, other: Fingerprint) -> bool:
    shared = sum(map(page.__getitem__, page.keys() & other.keys()))
    return shared > _MIRRORED_SHARE * sum(page.values())
