"""Write the markup within a paragraph: emphasis, code, links, images and maths."""

import re
from collections.abc import Callable, Iterator
from typing import Final
from urllib.parse import urljoin

from turbohtml import Element, Node, Text

from refdesk.extractor.convert.markdown.escaping import (
    code_span,
    escape_inline,
    escape_label,
    escape_line_start,
    escape_url,
    visible,
)
from refdesk.extractor.convert.markdown.line import Line
from refdesk.extractor.convert.markdown.outline import Outline
from refdesk.extractor.convert.markdown.subscripts import with_script_sign
from refdesk.extractor.convert.tags import BLOCKS, NOTE_REFERENCE, TEX, plain_text

_EMPHASIS: Final = {
    "b": "**",
    "strong": "**",
    "i": "*",
    "em": "*",
    "del": "~~",
    "s": "~~",
    "strike": "~~",
}
_LINK_SCHEMES: Final = ("http://", "https://", "mailto:", "ftp://", "tel:")
_SCHEME: Final = re.compile(r"[A-Za-z][\w+.-]*:")
_ORIGIN: Final = re.compile(r"https?://[^/?#]+")
_NEEDS_RESOLVING: Final = re.compile(r"^//|/\.|[\x00-\x1f]")
_IMAGE_SOURCES: Final = ("data-src", "data-lazy-src", "data-original", "src")
_SCRIPT_SIGNS: Final = {"sup": "^", "sub": "_"}
_SCRIPT: Final = re.compile(r"(?!st$|nd$|rd$|th$|TM$)[-−+(]?\w[\w +*/−.,=()-]{0,40}")
# Past this depth structure is written as plain paragraphs, which bounds recursion and indentation.
_DEEPEST_STRUCTURE: Final = 48


class InlineWriter:
    """Walks a tree and gathers finished paragraphs in `blocks`."""

    def __init__(self, outline: Outline, base_url: str, links: bool) -> None:
        self.blocks: list[str] = []
        self.line = Line()
        self.outline = outline
        self.open_marks: set[str] = set()
        self.handlers: dict[str, Callable[[Element], None]] = {
            **dict.fromkeys(_EMPHASIS, self._emphasis),
            **dict.fromkeys(("code", "kbd", "samp", "tt"), self._code),
            "a": self._link,
            "br": lambda _: self.line.add("\n"),
            "img": self._image,
            "input": self._checkbox,
            "q": self._quotation,
            **dict.fromkeys(_SCRIPT_SIGNS, self._script),
            NOTE_REFERENCE: self._note_reference,
            TEX: self._maths,
        }
        self._base_url = base_url
        self._origin = origin[0] if (origin := _ORIGIN.match(base_url)) else ""
        self._links = links
        self._card_target = ""
        self._depth = 0

    def write_children(self, parent: Node) -> None:
        """Plain wrappers nest hundreds deep on real pages, so they cost no recursion."""
        text, parts = self.line.text, self.line.parts
        watched, pending = self.outline.watched, self.outline.pending
        self._depth += 1
        stack: list[tuple[Iterator[Node], bool]] = [(iter(parent), False)]
        while stack:
            for node in stack[-1][0]:
                if type(node) is Text:
                    if not (data := node.data).isspace():
                        text.append(data)
                        if pending:
                            self.outline.text_follows()
                    elif text or parts or self.open_marks:
                        text.append(data)
                elif type(node) is Element:
                    tag = node.tag
                    if (is_block := tag in BLOCKS) and (text or parts):
                        self.end_paragraph()
                    if node in watched:
                        pending.append(node)
                    handler = self.handlers.get(tag)
                    if handler and (self._depth < _DEEPEST_STRUCTURE or tag in ("pre", "br")):
                        handler(node)
                    else:
                        stack.append((iter(node), is_block))
                        break
            else:
                if stack.pop()[1] and (text or parts):
                    self.end_paragraph()
        self._depth -= 1

    def end_paragraph(self) -> None:
        content = self.line.take().strip()
        if not content:
            return
        if self._card_target and not content.startswith("!["):
            content = self._with_card_link(" ".join(content.split()))
        mark = self.outline.block_mark()
        if "\n" not in content:
            self.blocks.append(mark + escape_line_start(content))
            return
        lines = mark + "\n".join(escape_line_start(line.strip()) for line in content.split("\n"))
        self.blocks += [part.replace("\n", "  \n") for part in re.split(r"\n\n+", lines)]

    def _with_card_link(self, content: str) -> str:
        """A link around several blocks is written on the first of them that has text."""
        target, self._card_target = self._card_target, ""
        return f"[{escape_label(content)}]({target})" if target else content

    def _code(self, element: Element) -> None:
        if len(element) > 1 or (len(element) == 1 and type(element[0]) is not Text):
            if element.select_one("pre"):
                self.write_children(element)
                return
            for gap in element.select("br, div, p"):
                gap.insert_before(Text(" "))
            for inner in list(element.iter_elements()):
                self.outline.meet(inner)
                if inner.tag in _SCRIPT_SIGNS and not inner.find(True):
                    inner.set_text(_raised_or_lowered(inner))
        raw = visible(element.text)
        if code := " ".join(raw.split()):
            self.outline.text_follows()
        self.line.text.append(" " * raw[:1].isspace())
        if "`" in code:
            self.line.add(code_span(code))
        else:
            self.line.add_between("`", code, "`")
        self.line.text.append(" " * raw[-1:].isspace())

    def _marked(self, element: Element, opener: str, closer: str) -> None:
        if opener in self.open_marks or _holds_blocks(element):
            self.write_children(element)
            return
        content = self._content_of(element, opener)
        if opener == closer and ("\n" in content.strip() or not any(map(str.isalnum, content))):
            opener = closer = ""
        self.line.add_between(opener, content, closer)

    def _content_of(self, element: Element, mark: str) -> str:
        start = self.line.position()
        self.open_marks.add(mark)
        self.write_children(element)
        self.open_marks.discard(mark)
        return self.line.take(start)

    def _emphasis(self, element: Element) -> None:
        self._marked(element, _EMPHASIS[element.tag], _EMPHASIS[element.tag])

    def _quotation(self, element: Element) -> None:
        self._marked(element, "“", "”")

    def _script(self, element: Element) -> None:
        if not (element.find("a") or element.find(NOTE_REFERENCE)):
            element.set_text(_raised_or_lowered(element))
        self.write_children(element)

    def _link(self, element: Element) -> None:
        address = element.attr("href") or ""
        is_self_link = "#" in self.open_marks and address.startswith("#")
        target = "" if is_self_link or "[" in self.open_marks else self._absolute(address)
        if not target:
            self.write_children(element)
        elif _holds_blocks(element):
            self.end_paragraph()
            self._card_target = target
            self.open_marks.add("[")
            self.write_children(element)
            self.end_paragraph()
            self.open_marks.discard("[")
            self._card_target = ""
        else:
            label = self._content_of(element, "[").replace("\n", " ")
            self.line.add_between("[", escape_label(label), f"]({target})")

    def _image(self, element: Element) -> None:
        label = " ".join((element.attr("alt") or "").split())
        is_decoration = element.attr("alt") is not None and not label
        if is_decoration or element.attr("width") in ("0", "1"):
            return
        sources = (self._absolute(element.attr(name) or "") for name in _IMAGE_SOURCES)
        if source := next(filter(None, sources), ""):
            self.line.add(f"![{escape_label(escape_inline(label))}]({source})")
        elif label and not self._links:
            self.line.text.append(f" {label} ")

    def _checkbox(self, element: Element) -> None:
        if element.attr("type") == "checkbox" and element.attr("disabled") is not None:
            self.line.add("[ ]" if element.attr("checked") is None else "[x]")

    def _note_reference(self, element: Element) -> None:
        self.line.add(f"[^{element.text}]")

    def _maths(self, element: Element) -> None:
        # TeX ignores the space, and without it `a<b>c` would be a tag.
        tex = re.sub(r"<(?=[A-Za-z/!?])", "< ", plain_text(element))
        self.line.add(f"\n\n$${tex}$$\n\n" if element.attr("display") else f"${tex}$")

    def _absolute(self, address: str) -> str:
        """Empty when links are off, and for `data:`, `javascript:` and broken addresses."""
        address = address.strip()
        if not self._links or address in ("", "#"):
            return ""
        if self._origin and address[0] == "/" and not _NEEDS_RESOLVING.search(address):
            address = self._origin + address
        elif self._origin and address[0] == "#":
            address = self._base_url.partition("#")[0] + address
        elif not address.startswith(_LINK_SCHEMES):
            address = re.sub(r"[\x00-\x1f]", "", address)
            try:
                address = urljoin(self._base_url, address)
            except ValueError:
                return ""
            if _SCHEME.match(address) and not address.lower().startswith(_LINK_SCHEMES):
                return ""
        return escape_url(address)


def _raised_or_lowered(element: Element) -> str:
    text = element.text.strip()
    if not _SCRIPT.fullmatch(text):
        return element.text
    after = element.next_sibling
    runs_on = isinstance(after, Text | Element) and after.text[:1].isalnum()
    return element.text.replace(text, with_script_sign(text, _SCRIPT_SIGNS[element.tag], runs_on))


def _holds_blocks(element: Element) -> bool:
    if len(element) == 1 and type(element[0]) is Text:
        return False
    return any(inner.tag in BLOCKS for inner in element.iter_elements())
