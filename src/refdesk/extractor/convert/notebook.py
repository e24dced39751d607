"""Write a Jupyter notebook as its cells, with their text outputs and without its binary data."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from refdesk.common.document import Document, Style
from refdesk.extractor.convert.markdown import to_markdown
from refdesk.extractor.convert.markdown.escaping import escape_inline, fenced
from refdesk.extractor.convert.normalise import normalise
from refdesk.extractor.convert.parsing import parse_html
from refdesk.extractor.convert.source_text import convert_markdown, with_fence_closed

_ANSI = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+(?:\x07|\x1b\\)|[@-_]?)")
_EMBEDDED_IMAGE = re.compile(
    r"!\[([^\[\]]*+)\]\(\s*+<?(?:data|attachment):[^()]*+\)"
    r"""|<img\s[^<>]{0,500}?src=["']?(?:data|attachment):[^<>]*+>"""
)
_BASE64 = re.compile(r"(?<=;base64,)\s?(?:[A-Za-z0-9+/]{40,}+\\?\r?\n)*[A-Za-z0-9+/=%]*+")
# What Python prints for an object that has nothing to say as text.
_PLACEHOLDER = re.compile(r"<[^<>\n]*>\s*")
_LANGUAGE = re.compile(r"[\w+#-]{1,30}")
_SURROGATES = re.compile(r"[\ud800-\udfff]")
# Version 3 of the format has these in place of media types.
_OLD_TYPES = {"text": "text/plain", "html": "text/html", "png": "image/png", "jpeg": "image/jpeg"}

Json = dict[str, Any]


def convert_notebook(source: str, url: str, style: Style) -> Document | None:
    """None if the text is not a notebook after all."""
    try:
        notebook = json.loads(source)
    except (ValueError, RecursionError):
        return None
    sheets = _objects(notebook.get("worksheets")) or [notebook]
    cells = [cell for sheet in sheets for cell in _objects(sheet.get("cells"))]
    if not cells or not all("cell_type" in cell for cell in cells):
        return None
    language = _language(notebook.get("metadata"))
    blocks = (block for cell in cells for block in _cell(cell, language, url, style))
    text = _BASE64.sub("…", "\n\n".join(filter(None, blocks)))
    document = convert_markdown(_SURROGATES.sub("\ufffd", text))
    # Jupyter's own anchors keep their case and punctuation.
    headings = (
        replace(heading, anchors=(*heading.anchors, heading.text.replace(" ", "-")))
        for heading in document.headings
    )
    return replace(document, headings=tuple(headings))


def _language(metadata: Any) -> str:
    for part, key in (
        ("kernelspec", "language"),
        ("language_info", "name"),
        ("kernelspec", "name"),
    ):
        name = _text(_object(_object(metadata).get(part)).get(key)).lower()
        if _LANGUAGE.fullmatch(name):
            return {"python2": "python", "python3": "python", "ir": "r"}.get(name, name)
    return ""


def _cell(cell: Json, language: str, url: str, style: Style) -> Iterator[str]:
    source = _text(cell.get("source", cell.get("input")))
    if cell["cell_type"] == "markdown":
        yield _markdown(source)
    elif cell["cell_type"] == "heading":
        level = cell["level"] if cell.get("level") in (2, 3, 4, 5, 6) else 1
        yield f"{'#' * int(level)} {' '.join(source.split())}"
    else:
        yield _fenced(source, language if cell["cell_type"] == "code" else "")
    shown = (block for output in _outputs(cell) for block in _output(output, url, style))
    if blocks := list(filter(None, shown)):
        yield from ["Output:", *blocks]


def _outputs(cell: Json) -> Iterator[Json]:
    """What a cell printed may be saved in many pieces."""
    printed: list[str] = []
    for output in _objects(cell.get("outputs")):
        if output.get("output_type") == "stream":
            printed.append(_text(output.get("text")))
        else:
            yield from [{"text": printed}, output] if printed else [output]
            printed = []
    if printed:
        yield {"text": printed}


def _output(output: Json, url: str, style: Style) -> Iterator[str]:
    if "ename" in output:
        summary = f"{_text(output['ename'])}: {_text(output.get('evalue'))}"
        yield _terminal(_text(output.get("traceback"), "\n") or summary)
        return
    old = {kind: output[key] for key, kind in _OLD_TYPES.items() if key in output}
    data = _object(output.get("data")) or old
    plain, html = _text(data.get("text/plain")), _text(data.get("text/html"))
    says_little = not plain or _PLACEHOLDER.fullmatch(plain)
    if any(kind.startswith("image/") for kind in data):
        yield _image_note(plain if says_little else "")
        yield "" if says_little else _terminal(plain)
    elif "text/markdown" in data:
        yield _markdown(_text(data["text/markdown"]))
    elif html and (says_little or "<table" in html):
        written = to_markdown(normalise(parse_html(html)).element, url, style.links).text
        yield written or "[HTML output with no text left out]"
    elif says_little and "application/json" in data:
        yield fenced(json.dumps(data["application/json"], ensure_ascii=False), "json")
    elif says_little and "text/latex" in data:
        yield _fenced(_text(data["text/latex"]), "latex")
    elif plain:
        yield _terminal(plain)
    elif data.keys() - {"text/plain"}:
        yield "[Output that is not text left out]"


def _markdown(source: str) -> str:
    source = _EMBEDDED_IMAGE.sub(lambda image: _image_note(image[1] or ""), source)
    return with_fence_closed(source.strip("\r\n").rstrip())


def _image_note(label: str) -> str:
    label = escape_inline(" ".join(label.strip().strip("<>").split()))
    return f"[Image left out: {label}]" if label else "[Image left out]"


def _terminal(text: str) -> str:
    """A progress bar redraws its line after a carriage return."""
    lines = _ANSI.sub("", text).split("\n")
    return _fenced("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines), "text")


def _fenced(text: str, language: str) -> str:
    return fenced(text.strip("\r\n"), language) if text.strip() else ""


def _text(value: Any, separator: str = "") -> str:
    """A text is saved whole or as a list of its lines."""
    lines = value if isinstance(value, list) else [value]
    return separator.join(line for line in lines if isinstance(line, str))


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
