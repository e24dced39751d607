"""Describe each block with numbers that mean the same on any site and in any script."""

import re
from collections.abc import Iterator
from typing import Any, Final

import numpy as np

from refdesk.extractor.convert.content.cues import BIT, NAME_CUES
from refdesk.extractor.convert.content.genre import Genre
from refdesk.extractor.convert.content.geometry import Array, Geometry, column
from refdesk.extractor.convert.content.layout import Layout

Columns = Iterator[tuple[str, Array]]

_TAG_ORDER: Final = "p pre blockquote dd dt td th li h1 h2 h3 h4 h5 h6 summary figcaption div"
TAG_CODES: Final = {tag: code for code, tag in enumerate(_TAG_ORDER.split())}
_OTHER_TAG: Final = 20
_SENTENCE_ENDS: Final = (
    dict.fromkeys('.!。！।۔"”', 3) | dict.fromkeys("?？؟", 2) | dict.fromkeys(":：", 1)
)
_CUE_COLUMNS: Final = [f"in_{name}" for name in NAME_CUES]
_INLINE_CUES: Final = ("author", "date", "form", "caption", "hidden")
_FURNITURE: Final = sum(
    BIT[cue]
    for cue in ("nav", "footer", "aside", "related", "share", "signup", "overlay", "consent")
)
_PRICE: Final = re.compile("[$€£¥₹円]")


def describe(layout: Layout, page: Geometry, title: str, genre: Genre) -> dict[str, Array]:
    """Named columns, each with one value a block."""
    columns = dict(_own_text(layout, page, title))
    columns.update(_cues(layout, page))
    columns.update(_containers(page, columns))
    columns.update(_position(page, columns))
    of_page = {f"page_{name}": value for name, value in _whole_page(layout, page, columns).items()}
    of_page |= {f"genre_{name}": sign for name, sign in genre._asdict().items()}
    rows = np.array(list(of_page.values()), np.float32)[:, None].repeat(page.count, axis=1)
    columns.update(zip(of_page, rows, strict=True))
    return columns


def _own_text(layout: Layout, page: Geometry, title: str) -> Columns:
    blocks = layout.blocks
    texts = [block.text for block in blocks]
    yield "size", page.size
    yield "unlinked", page.unlinked
    yield "link_density", page.link_density
    yield "bold", column([block.bold_chars for block in blocks]) / page.chars
    yield "code", column([block.code_chars for block in blocks]) / page.chars
    yield "links", column([block.links for block in blocks])
    yield "tag", column([TAG_CODES.get(layout.boxes[x.box].tag, _OTHER_TAG) for x in blocks])
    yield "ending", column([_SENTENCE_ENDS.get(text[-1], 0) for text in texts])
    in_title = column([len(text) if text in title else 0 for text in texts])
    yield "title_share", in_title / (len(title) + 1)
    seen: dict[str, int] = {}
    first = column([seen.setdefault(text, position) for position, text in enumerate(texts)])
    yield "copies", np.bincount(first)[first]
    yield "since_first_copy", page.index - first
    places = column([0] + [following for _, _, following in layout.fillers])
    yield "fillers", np.bincount(places, minlength=page.count)[: page.count]
    yield "depth", page.depth[page.box]


def _cues(layout: Layout, page: Geometry) -> Columns:
    """For each cue, the share of the page's text in the nearest box that has it, or 2.

    A share tells a real sidebar from a page wrapper whose class is `has-sidebar`.
    """
    masks = page.cues
    mask_bytes = masks.astype("<i8")[:, None].view(np.uint8)
    has_cue = np.unpackbits(mask_bytes, axis=1, count=len(NAME_CUES), bitorder="little")
    share = (page.box_prose / page.total_prose).astype(np.float32)
    boxes, cues = has_cue.view(bool).nonzero()
    shares = np.full(has_cue.shape, 2, np.float32)
    shares[boxes, cues] = share[boxes]
    yield from zip(_CUE_COLUMNS, page.least_above(shares).take(page.box, axis=0).T, strict=True)
    yield "in_furniture", page.least_above(np.where(masks & _FURNITURE, share, 2))[page.box]
    inline = column([block.cues for block in layout.blocks])
    for name in _INLINE_CUES:
        yield f"inline_{name}", inline & BIT[name] > 0


def _containers(page: Geometry, columns: dict[str, Array]) -> Columns:
    total = page.total_prose
    size = page.box_size + 1
    blocks = np.maximum(page.end - page.start, 1)
    is_heading = (columns["tag"] >= TAG_CODES["h1"]) & (columns["tag"] <= TAG_CODES["h6"])
    per_box = {
        "prose_share": page.box_prose / total,
        "link_density": 1 - page.box_unlinked / size,
        "blocks": blocks,
        "block_size": size / blocks,
        "twins": np.bincount(page.path, page.end > page.start)[page.path],
        "headings": page.per_box(is_heading) / blocks,
        "fillers": page.per_box(columns["fillers"]) / blocks,
        "repeats": page.per_box(page.size * (columns["copies"] > 1)) / size,
    }
    # The model reads 32-bit numbers anyway, and these are a third of a large page's columns.
    table = np.array(list(per_box.values()), np.float32)
    for level, boxes in enumerate(page.ancestors):
        for name, values in zip(per_box, table.take(boxes, axis=1), strict=True):
            yield f"up{level}_{name}", values
        yield f"up{level}_position", (page.index - page.start[boxes]) / blocks[boxes]
    path_size, path_blocks = page.per_path(page.size), page.per_path(np.ones(page.count))
    path_prose = page.per_path(page.prose)
    yield "path_prose_share", path_prose / total
    yield "path_prose_rank", path_prose / path_prose.max()
    yield "path_blocks", path_blocks
    yield "path_block_size", path_size / path_blocks
    yield "path_link_density", 1 - page.per_path(page.unlinked) / path_size
    yield "parent_path_prose_share", page.per_path(page.prose, page.ancestors[0]) / total


def _position(page: Geometry, columns: dict[str, Array]) -> Columns:
    clean = page.prose * np.where(
        np.minimum(columns["in_furniture"], columns["in_comment"]) < 0.5, 0.05, 1
    )
    total = clean.sum()
    before = (np.cumsum(clean) - clean / 2) / total
    yield "position", page.index / page.count
    yield "prose_before", before
    for reach in (4, 15):
        size, prose = page.around(page.size, reach), page.around(page.prose, reach)
        unlinked = page.around(page.unlinked, reach)
        for side, name in enumerate((f"-{reach}_-1", f"1_{reach}")):
            yield f"prose_{name}", prose[side]
            yield f"unlinked_{name}", unlinked[side] / (size[side] + 1)
    yield "previous_tag", columns["tag"].take(page.index - 1, mode="wrap")
    yield "next_tag", columns["tag"].take(page.index + 1, mode="wrap")

    is_h1 = columns["tag"] == TAG_CODES["h1"]
    headline = int(np.argmax(columns["title_share"] * (1 - page.link_density / 2) + is_h1))
    yield "blocks_from_headline", page.index - headline
    yield "prose_from_headline", before - before[headline]
    share = page.per_box(clean) / total
    holds_headline = (page.start <= headline) & (headline < page.end)
    yield "shared_with_headline", share[page.nearest_above(holds_headline)][page.box]

    direct = np.bincount(page.ancestors[0], clean, len(page.parent))
    core = int(np.argmax(direct + np.bincount(page.ancestors[1], clean / 2, len(page.parent))))
    majority = int(np.flatnonzero(share > 0.6)[-1])
    for name, box in (("core", core), ("majority", majority)):
        start, end = page.start[box], page.end[box]
        yield f"blocks_from_{name}", page.index - np.minimum(np.maximum(page.index, start), end - 1)
        yield f"{name}_share", np.full(page.count, share[box])
        meeting = page.nearest_above((page.start <= start) & (end <= page.end))[page.box]
        yield f"levels_from_{name}", np.maximum(page.depth[box] - page.depth[meeting], 0)
        yield f"levels_below_{name}", page.depth[page.box] - page.depth[meeting]


def _whole_page(layout: Layout, page: Geometry, columns: dict[str, Array]) -> dict[str, Any]:
    total = page.total_prose
    values: dict[str, Any] = {
        "prose": total,
        "blocks": page.count,
        "link_density": 1 - page.unlinked.sum() / page.size.sum(),
        "prices": len(_PRICE.findall(" ".join([b.text for b in layout.blocks if b.size < 80]))),
        "code": ((columns["code"] > 0) | (columns["tag"] == TAG_CODES["pre"])).mean(),
    }
    for cue in ("comment", "message", "product", "card", "body", "main", "article", "furniture"):
        values[cue] = page.prose[columns[f"in_{cue}"] < 2].sum() / total
    return values
