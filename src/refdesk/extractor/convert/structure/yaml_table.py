"""Makes the table that `YamlTree` walks. Aliases are recorded, and never expanded."""

import re
from array import array
from dataclasses import dataclass

import yaml

from refdesk.common.data.tree import ALIAS, MAPPING, SCALAR, SEQUENCE
from refdesk.common.data.yaml_tree import AFTER, END, KIND, START, WIDTH, is_reference, pack_table

NAMING_KEYS = ("name", "id", "title", "kind")
_KEPT_VALUES = {"operationId", *NAMING_KEYS}
_MOST_NODES = 1_500_000
# libyaml's time grows with the square of the depth.
_DEEPEST = 200
# The parser refuses these characters or takes them for line breaks, yet real files have them.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff]")
_REST_OF_LINE = re.compile(r"[ \t]*+(?:#[^\r\n]*+)?(?:\r\n?|\n|\Z)")
_COMMENT_OR_DASH = re.compile(r"#[^\r\n]*+|(-)(?=\s|\Z)")
_KINDS: dict[type, int] = {
    yaml.ScalarEvent: SCALAR,
    yaml.MappingStartEvent: MAPPING,
    yaml.SequenceStartEvent: SEQUENCE,
    yaml.AliasEvent: ALIAS,
}


def index_yaml(text: str) -> str:
    """Raises `ValueError` if the text is not YAML, or is beyond the limits."""
    table = _Table(text)
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        for event in yaml.parse(_UNPRINTABLE.sub("\ufffd", text), loader):
            table.add(event)
    except (yaml.YAMLError, KeyError) as error:
        raise ValueError("not YAML") from error
    return table.packed()


@dataclass(slots=True)
class _Collection:
    """One that is still open. `key` is set between a key and its value, with the key's start."""

    row: int
    kind: int
    is_flow: bool = False
    count: int = 0
    key: tuple[str, int] | None = None


class _Table:
    def __init__(self, text: str) -> None:
        self._text = text
        # The first row is the stream, as a sequence of documents.
        self._cells = array("i", (SEQUENCE, 0, len(text), 0, 0, 0, 0))
        self._open = [_Collection(0, SEQUENCE)]
        self._strings = {"": 0}
        self._anchors: dict[str, int] = {}
        self._documents: list[int] = []
        # Where the last thing that was read ends.
        self._position = 0

    def add(self, event: yaml.Event) -> None:
        assert event.start_mark and event.end_mark
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.NodeEvent):
            self._begin(event, start, end)
        elif isinstance(event, yaml.CollectionEndEvent):
            collection = self._open.pop()
            # The end of a block is reported at the next token, after any comments.
            self._finish(collection.row, end if collection.is_flow else self._position)

    def packed(self) -> str:
        self._cells[AFTER] = len(self._cells)
        full = [row for row in self._documents if self._cells[row + KIND] != SCALAR]
        if not full:
            raise ValueError("only text")
        return pack_table(self._cells, self._strings, full[0] if len(full) == 1 else 0)

    def _begin(self, event: yaml.NodeEvent, start: int, end: int) -> None:
        parent, kind, row = self._open[-1], _KINDS[type(event)], len(self._cells)
        value = event.value if isinstance(event, yaml.ScalarEvent) else ""
        if parent.kind == MAPPING and parent.key is None and kind in (SCALAR, ALIAS):
            parent.key = (value or self._text[start:end], self._with_lead(start, parent))
            self._position = end
            if event.anchor and kind == SCALAR:
                self._anchors[event.anchor] = 0
            return
        if parent.kind == SEQUENCE:
            key, number = "", parent.count
            start = self._with_lead(self._dash_before(start, parent), parent)
        else:
            key, start = parent.key or ("?", start)
            number = self._number(key)
            # A collection that serves as a key gets a row of its own.
            parent.key = None if parent.key else ("?", -1)
            start = self._position if start < 0 else start
        parent.count += 1
        link = self._number(value) if key in _KEPT_VALUES or is_reference(key, value) else 0
        if kind == ALIAS:
            link = self._anchors[event.anchor or ""]
            kind = ALIAS if link else SCALAR
        elif event.anchor:
            self._anchors[event.anchor] = row
        self._cells.extend((kind, start, end, parent.row, 0, number, link))
        if not parent.row:
            self._documents.append(row)
        if isinstance(event, yaml.CollectionStartEvent):
            self._open.append(_Collection(row, kind, bool(event.flow_style)))
            # A sequence that is not indented is reported with its first dash.
            has_dash = not event.flow_style and self._text[end - 1 : end] == "-"
            self._position = end - has_dash
        else:
            self._finish(row, end)
        if len(self._open) > _DEEPEST or row > _MOST_NODES * WIDTH:
            raise ValueError("too deep or too large")

    def _finish(self, row: int, end: int) -> None:
        is_in_line = not self._open[-1].is_flow and self._text[end - 1 : end] not in "\r\n"
        if is_in_line and (rest := _REST_OF_LINE.match(self._text, end)):
            end = rest.end()
        self._position = self._cells[row + END] = max(end, self._cells[row + START])
        self._cells[row + AFTER] = len(self._cells)

    def _number(self, string: str) -> int:
        return self._strings.setdefault(string, len(self._strings))

    def _dash_before(self, start: int, parent: _Collection) -> int:
        if parent.is_flow or not parent.row:
            return start
        marks = _COMMENT_OR_DASH.finditer(self._text, self._position, start)
        return next((mark.start() for mark in marks if mark[1]), start)

    def _with_lead(self, start: int, parent: _Collection) -> int:
        """Where a member starts with its indentation and the comments right above it."""
        if parent.is_flow:
            return start
        # A block's first member starts where the block does, so look back past that.
        floor = self._position if parent.count else self._cells[parent.row + START]
        line = self._text.rfind("\n", max(floor - 1, 0), start) + 1
        if line < floor or self._text[line:start].strip():
            return start
        while line > floor:
            above = self._text.rfind("\n", max(floor - 1, 0), line - 1) + 1
            if above < floor or not self._text[above:line].lstrip().startswith("#"):
                break
            line = above
        return line
