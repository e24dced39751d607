"""Put into words the icons that say something: in a table's cells, in lists and in sentences."""

import re
from functools import lru_cache
from itertools import islice

from turbohtml import Element, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.normalise.visibility import FONT_ICONS, FOR_SCREEN_READERS
from refdesk.extractor.convert.tags import class_words, has_text, plain_text

_ICONS = f"svg, i:empty, span:empty, abbr, {FONT_ICONS}"
_IN_CELLS = ", ".join(
    ["td:empty, td > div:empty, td img", *(f"td {x}" for x in FOR_SCREEN_READERS.split(", "))]
)
_UNSEEN = f"svg, {FONT_ICONS}, {FOR_SCREEN_READERS}"
_PLACES = ("td", "th", "li", "dt", "p")
_NEAREST = ", ".join([*_PLACES, "a, button, label, summary, nav, pre, body"])
_YES = frozenset({"check", "checkmark", "tick", "yes", "ok", "done", "supported"})
_NO = frozenset({"x", "xmark", "times", "cross", "close", "no", "cancel", "unsupported", "ban"})
_COLOURS = ("green", "red", "yellow", "orange", "success", "danger", "warning")
_ICON_NAME = re.compile(r"icon|(?<![a-z])(?:fa[srlb]?|bi|mdi|lucide|feather|ti|ph|ri)(?![a-z])")
# Utility classes for spacing and layout have the same words.
_NOT_A_NAME = re.compile(r"(?<!\S)-?(?:space|gap|translate|overflow|inset|scale|no)-\S+")
_PICTURE_NAME = re.compile(r"icon|logo|arrow|chevron|bullet|svg|image|[_/]", re.I)
_WORD = re.compile(r"[a-z]+")
_LONGEST_LABEL_CHARS = 80
_LONGEST_FILE_CHARS = 20
_MOST_NODES_IN_A_CELL = 40


def name_icons(body: Body) -> None:
    """Replace an icon with its label, or with what its name says."""
    ticks: list[tuple[Element, Element]] = []
    crossed_lists = set()
    named_cells = set()
    unknown: dict[str, int] = {}
    for icon in body.select(f"{_ICONS}, {_IN_CELLS}"):
        place = icon.closest(_NEAREST)
        if place is None or place.tag not in _PLACES or place in named_cells:
            continue
        if icon.tag == "abbr" and not _shows_no_text(icon, icon):
            continue
        if place.tag in ("td", "th") and _shows_no_text(place, icon):
            if meaning := _meaning_of_cell(place, icon, unknown):
                named_cells.add(place)
                place.remove(f"{_UNSEEN}, img")
                place.append(Text(f" {meaning}"))
        elif icon.tag == "img":
            continue
        elif label := _label_beside_text(icon, place):
            icon.replace_with(Text(f" ({label}) "))
        elif place.tag in ("td", "li") and (answer := _answer(icon)) == "No":
            crossed_lists.add(_group_of(place))
            icon.replace_with(Text(" ✗ "))
        elif place.tag in ("td", "li") and answer:
            ticks.append((icon, place))
    # Where nothing is crossed out, a tick is only a bullet.
    for icon, place in ticks:
        if place.tag == "td" or _group_of(place) in crossed_lists:
            icon.replace_with(Text(" ✓ "))


def _group_of(place: Element) -> Element | None:
    return place.closest("ul, ol, table")


def _shows_no_text(cell: Element, icon: Element) -> bool:
    """Beside text for screen readers, a symbol that is hidden from them is an icon too."""
    unseen = f"{_UNSEEN}, [aria-hidden=true]" if icon.matches(FOR_SCREEN_READERS) else _UNSEEN
    nodes = list(islice(cell.descendants, _MOST_NODES_IN_A_CELL))
    if len(nodes) == _MOST_NODES_IN_A_CELL:
        return False
    return all(
        isinstance(node.parent, Element) and node.parent.closest(unseen) is not None
        for node in nodes
        if isinstance(node, Text) and has_text(node)
    )


def _meaning_of_cell(cell: Element, icon: Element, unknown: dict[str, int]) -> str:
    if cell.select_one("a[href], input, img[data-src]"):
        return ""
    if picture := cell.select_one("img[src]:not([src^='data:'])"):
        # The writer gives a picture with its `alt`, and leaves out one whose `alt` is empty.
        name = (picture.attr("src") or "").rpartition("/")[2]
        return "" if picture.attr("alt") or len(name) > _LONGEST_FILE_CHARS else _answer_in(name)
    readers = " ".join(map(plain_text, cell.select(FOR_SCREEN_READERS)))
    labels = [readers, *map(_label, [*cell.iter_elements(), cell])]
    said = next(filter(None, labels), "")
    if said and not _PICTURE_NAME.search(said):
        return said
    if answer := _answer(icon, said):
        return answer
    if said or (icon.tag not in ("svg", "img") and not _is_named_as_icon(icon)):
        return said
    # An empty cell would read as "no". The number at least tells which cells say the same.
    number = unknown.setdefault(icon.html, len(unknown) + 1)
    colour = next((f"{colour} " for colour in _COLOURS if colour in class_words(icon)), "")
    return f"({colour}icon {number})"


def _label(icon: Element) -> str:
    said = icon.attr("aria-label") or icon.attr("title") or icon.attr("alt")
    return " ".join((said or (icon.text if icon.tag == "title" else "")).split())


def _label_beside_text(icon: Element, place: Element) -> str:
    """Most icons beside text repeat it, so only those that are put forward as pictures count."""
    is_picture = icon.tag == "abbr" or icon.attr("role") == "img"
    has_tip = icon.attr("title") and place.tag in ("td", "dt")
    if icon.attr("aria-hidden") == "true" or not (is_picture or has_tip):
        return ""
    label = plain_text(icon) if icon.tag == "abbr" else ""
    label = label or _label(icon) or plain_text(icon)
    return "" if len(label) > _LONGEST_LABEL_CHARS or _PICTURE_NAME.search(label) else label


def _is_named_as_icon(icon: Element) -> bool:
    return _ICON_NAME.search((icon.attr("class") or "").lower()) is not None


def _answer(icon: Element, label: str = "") -> str:
    """Yes for a tick, No for a cross, and otherwise nothing."""
    use = icon.find("use")
    names = [icon.attr(name) for name in ("class", "data-icon", "data-lucide", "data-testid")]
    names += [label, icon.text[:40], use.attr("href") or use.attr("xlink:href") if use else ""]
    return _answer_in(" ".join(name[-200:] for name in names if name))


@lru_cache(maxsize=512)
def _answer_in(names: str) -> str:
    said = _NOT_A_NAME.sub("", names)
    words = set(_WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", said).lower()))
    if words & _YES:
        return "" if words & _NO or "not" in words else "Yes"
    return "No" if words & _NO else ""
