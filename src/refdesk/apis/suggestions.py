"""Real names to offer for one that does not exist."""

from collections.abc import Collection, Iterable

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from refdesk.common.errors import Code, RefdeskError
from refdesk.text.terms import parts_of


def not_found(
    message: str, suggestions: list[str], otherwise: str, doubt: str = ""
) -> RefdeskError:
    advice = f"Did you mean {', '.join(suggestions)}?" if suggestions else otherwise
    message = " ".join(filter(None, (message, doubt, advice)))
    return RefdeskError(Code.NOT_FOUND, message, {"suggestions": suggestions})


def alike(name: str, candidates: Collection[str]) -> list[str]:
    """Those that are a few slips away or share its words, the nearest first."""
    slips = misspelt(name, candidates, most_edits=min(3, len(name) // 3))
    return slips + _sharing_words(name, candidates)


def same_family(name: str, candidates: Iterable[str]) -> list[str]:
    """ErrNoRows for ErrNotFound: those that begin with the same word."""
    family = [each for each in candidates if parts_of(each)[:1] == parts_of(name)[:1]]
    return nearest(name, family, 3)


def misspelt(name: str, candidates: Iterable[str], most_edits: int) -> list[str]:
    """Those within `most_edits` slips of the keyboard, letter case aside, nearest first."""
    matches = process.extract(
        name,
        list(candidates),
        scorer=OSA.distance,
        processor=str.lower,
        score_cutoff=most_edits,
        limit=None,
    )
    matches.sort(
        key=lambda match: (match[1], OSA.distance(name, match[0]), -fuzz.ratio(name, match[0]))
    )
    return [match[0] for match in matches]


def nearest(name: str, candidates: Iterable[str], count: int, percent: int = 40) -> list[str]:
    """The last resort: alike in some way, by at least `percent`."""
    matches = process.extract(
        name,
        list(candidates),
        scorer=fuzz.ratio,
        processor=str.lower,
        limit=count,
        score_cutoff=percent,
    )
    return [match[0] for match in matches]


def _sharing_words(name: str, candidates: Iterable[str]) -> list[str]:
    """ToUpper for ToUpperCase; NewRequestWithContext for NewRequestContext."""
    wanted = set(parts_of(name))
    shares = {}
    for candidate in candidates:
        words = set(parts_of(candidate))
        shares[candidate] = len(wanted & words) / max(1, len(wanted | words))
    alike = [candidate for candidate, share in shares.items() if share >= 0.5]
    return sorted(alike, key=lambda candidate: (-shares[candidate], -fuzz.ratio(name, candidate)))
