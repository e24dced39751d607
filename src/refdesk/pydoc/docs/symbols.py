"""Finds a module or symbol by its name as typed, or says why there is none."""

from dataclasses import replace

from refdesk.apis.suggestions import not_found
from refdesk.common.errors import RefdeskError
from refdesk.pydoc.absence import Absences
from refdesk.pydoc.docs.locate import Place, spellings
from refdesk.pydoc.reader.api import Lookup

HISTORY_SECONDS = 15.0
_MAX_CORRECTIONS = 4


async def find_name(
    absences: Absences, place: Place, symbol: str, with_source: bool
) -> tuple[Place, Lookup]:
    """The place that is returned has the whole dotted name as its `path`."""
    tried = []
    for dotted in spellings(place, symbol):
        found = await place.library.look_up(dotted, with_source)
        if not found.rest:
            return replace(place, path=dotted), found
        tried.append((dotted, found))
    # The spelling that leads furthest is the one that was meant.
    dotted, found = min(tried, key=lambda pair: pair[1].rest.count("."))
    for _ in range(_MAX_CORRECTIONS):
        name, dot, below = found.rest.partition(".")
        twins = [each.own_name for each in found.members if each.own_name.lower() == name.lower()]
        if len(twins) != 1 or twins[0] == name or found.notice:
            break
        dotted = dotted.removesuffix(found.rest) + twins[0] + dot + below
        found = await place.library.look_up(dotted, with_source)
        if not found.rest:
            return replace(place, path=dotted).noting(f"The name is spelled {dotted}."), found
    raise await _absent(absences, place, dotted, found)


def unread_note(missing: tuple[str, ...]) -> str:
    if not missing:
        return ""
    names = ", ".join(sorted(set(missing))[:5])
    return f"Names and members that come from {names} may be missing, as that could not be read."


async def _absent(absences: Absences, place: Place, dotted: str, found: Lookup) -> RefdeskError:
    absence = await absences.explain(place.library.environment, dotted, HISTORY_SECONDS)
    release = place.release if place.distribution else f"Python {place.version}"
    owner = dotted.removesuffix(found.rest).rstrip(".")
    verdict = f"{release} has no {dotted}."
    if found.is_open and not absence.was_removed:
        verdict = (
            f"The source of {release} does not declare {dotted}, though {owner} can have names "
            "that only exist at run time."
        )
    sentences = [
        verdict,
        absence.history,
        found.notice and f'The package says: "{found.notice}"',
        unread_note(found.missing),
        "Other releases are still being read: call again to learn if one has it."
        if absence.is_unfinished
        else "",
        *place.notes,
    ]
    return not_found(
        " ".join(filter(None, sentences)),
        absence.candidates,
        "Use 'query' to search by purpose, or leave out 'symbol_name' for the index.",
    )
