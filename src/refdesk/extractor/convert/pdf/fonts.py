"""Tell which fonts are monospaced, which are bold and which set formulas."""

import ctypes
import re
from dataclasses import dataclass, field
from typing import Any

from pypdfium2 import raw

_MONOSPACED_NAME = re.compile(
    r"mono(?!type)|courier|consol|menlo|typewriter|(cm|sf)\w{0,2}tt", re.I
)
_BOLD_NAME = re.compile(r"bold|black|demi|-medi|cmbx|sfbx", re.I)
# Large brackets, sums and integrals come from a font of their own.
_LARGE_SIGNS_NAME = re.compile(r"cmex|mathextension|[pt]xex|mtex", re.I)
_NARROW, _WIDE = set(b"ijlft.,:;"), set(b"abdghmnopquwABCDEGHMNOPRUW")


@dataclass
class Font:
    """Few fonts declare their pitch truly, so their glyphs are measured as pages are read."""

    seems_monospaced: bool
    is_bold: bool
    has_large_signs: bool
    # In ems, by character.
    widths: dict[int, float] = field(default_factory=dict)

    def pitch(self) -> float:
        """In ems, or 0 for a proportional font."""
        if not self.widths:
            return 0.6 * self.seems_monospaced
        usual = sorted(self.widths.values())[len(self.widths) // 2]
        alike = {code for code, width in self.widths.items() if abs(width - usual) < 0.03 * usual}
        is_shown = alike & _NARROW and alike & _WIDE and usual < 0.8
        is_even = len(alike) >= (0.6 if self.seems_monospaced else 0.8) * len(self.widths)
        return usual if is_even and (is_shown or self.seems_monospaced) else 0


def font_of(handle: Any, fonts: dict[bytes, Font]) -> Font:
    """`fonts` holds those of earlier pages, by name."""
    buffer = ctypes.create_string_buffer(200)
    raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
    name = buffer.value.decode("latin-1")
    font = Font(
        seems_monospaced=bool(_MONOSPACED_NAME.search(name)),
        is_bold=bool(_BOLD_NAME.search(name)),
        has_large_signs=bool(_LARGE_SIGNS_NAME.search(name)),
    )
    return fonts.setdefault(buffer.value, font) if name else font
