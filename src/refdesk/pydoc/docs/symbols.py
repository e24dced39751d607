"""Finds a module or symbol by its name as typed, or says why there is none."""

from dataclasses import replace

from refdesk.apis.suggestions import not_found
from refdesk.common.errors import RefdeskError
from refdesk.pydoc.absence import MAX_CANDIDATES, Absences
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
    tried = [await _in_its_own_case(place, *each, with_source) for each in tried]
    # The spelling that leads furthest is the one that was meant.
    dotted, found = min(tried, key=lambda pair: (bool(pair[1].rest), pair[1].rest.count(".")))
    if found.rest:
        raise await _absent(absences, place, dotted, found)
    return replace(place, path=dotted).noting(f"The name is spelled {dotted}."), found


def unread_note(missing: tuple[str, ...]) -> str:
    if not missing:
        return ""
    names = ", ".join(sorted(set(missing))[:5])
    return f"Names and members that come from {names} may be missing, as that could not be read."


async def _in_its_own_case(
    place: Place, dotted: str, found: Lookup, with_source: bool
) -> tuple[str, Lookup]:
    for _ in range(_MAX_CORRECTIONS):
        name, dot, below = found.rest.partition(".")
        twins = [each.own_name for each in found.members if each.own_name.lower() == name.lower()]
        if len(twins) != 1 or twins[0] == name or found.notice:
            break
        dotted = dotted.removesuffix(found.rest) + twins[0] + dot + below
        found = await place.library.look_up(dotted, with_source)
    return dotted, found


async def _methods_so_named(place: Place, found: Lookup) -> list[str]:
    """People ask a module for `commit` when they mean `Session.commit`."""
    if found.symbol or not found.module:
        return []
    reading = await place.library.read([found.module], members=True)
    name = found.rest.rpartition(".")[2]
    members = [each for module in reading.modules for each in module.symbols if each.owner]
    members.sort(key=lambda each: bool(each.origin))
    return [f"{found.module}.{each.name}" for each in members if each.own_name == name][:2]


async def _absent(absences: Absences, place: Place, dotted: str, found: Lookup) -> RefdeskError:
    absence = await absences.explain(place.library.environment, dotted, HISTORY_SECONDS)
    methods = await _methods_so_named(place, found)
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
        [*methods, *absence.candidates][:MAX_CANDIDATES],
        "Use 'query' to search by purpose, or leave out 'symbol_name' for the index.",
    )
