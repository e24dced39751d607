"""Gather the text and inline markup of one paragraph."""

from typing import Final

from refdesk.extractor.convert.markdown.escaping import escape_inline, visible
from refdesk.extractor.convert.tags import single_spaced

_STOPS: Final = ".,:;?"


class Line:
    """Text is escaped a run at a time, so that syntax split over elements is still seen."""

    def __init__(self) -> None:
        self.text: list[str] = []
        self.parts: list[str] = []

    def position(self) -> int:
        """A place to which `take` can return."""
        parts = self.parts
        if self.text:
            raw = visible("".join(self.text))
            self.text.clear()
            words = single_spaced(raw)
            if raw[:1].isspace() and not (parts and parts[-1][-1] == " "):
                parts.append(" ")
            if words:
                if words[0] == "(" and self._ends_with("]"):
                    parts.append("\\")
                self._mend_closer(words)
                parts.append(escape_inline(words))
                if raw[-1].isspace():
                    parts.append(" ")
        return len(parts)

    def add(self, markup: str) -> None:
        self.position()
        if markup.startswith("[") and self._ends_with("!"):
            self.parts[-1] = self.parts[-1][:-1] + "\\!"
        self._append(markup)

    def take(self, position: int = 0) -> str:
        """Remove and return what was added since `position`."""
        self.position()
        taken = "".join(self.parts[position:])
        del self.parts[position:]
        return taken

    def add_between(self, opener: str, content: str, closer: str) -> None:
        """Add marked-up content, with the space at its edges moved outside the marks."""
        core = content.strip()
        if not core:
            if content:
                self.add(content)
            return
        if content[0].isspace():
            self.add(content[: len(content) - len(content.lstrip())])
        if self.position() and opener == closer and self.parts[-1:] == [closer]:
            # Two runs side by side are one: `**a****b**` is not valid.
            self.parts[-1] = core
        else:
            self.add(opener + core)
        self._append(closer)
        if content[-1].isspace():
            self._append(content[len(content.rstrip()) :])

    def _mend_closer(self, following: str) -> None:
        """Emphasis cannot end between a stop and a letter, so `*a.*b` becomes `*a*.b`."""
        parts = self.parts
        if len(parts) > 1 and parts[-1] in ("*", "**") and following[0].isalnum():
            inside = parts[-2].rstrip(_STOPS)
            if inside[-1:].isalnum() and inside != parts[-2]:
                parts[-2:] = inside, parts[-1] + parts[-2][len(inside) :]

    def _ends_with(self, ending: str) -> bool:
        return bool(self.parts) and self.parts[-1].endswith(ending)

    def _append(self, part: str) -> None:
        if part:
            self.parts.append(part)
