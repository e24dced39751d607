"""Recognises a page that says what another says, whatever surrounds it."""

from refdesk.gateway.reading.index import PageIndex
from refdesk.gateway.reading.pace import Pace

# Short blocks, such as "Example", are shared by unrelated pages.
_SHORTEST_TELLING_BYTES = 50
_MIRRORED_SHARE = 0.9

# The hash of each telling block's terms, with its length.
Fingerprint = dict[int, int]


async def fingerprint_of(index: PageIndex) -> Fingerprint:
    pace = Pace()
    fingerprint = {}
    for line in map(index.line, range(len(index.starts))):
        if len(line) >= _SHORTEST_TELLING_BYTES:
            fingerprint[hash(line)] = len(line)
        if pace.is_due():
            await pace.pause()
    return fingerprint


def is_contained(page: Fingerprint, other: Fingerprint) -> bool:
    shared = sum(map(page.__getitem__, page.keys() & other.keys()))
    return shared > _MIRRORED_SHARE * sum(page.values())
