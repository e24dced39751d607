"""Read a page's glyphs from PDFium and group them into words.

A manual has a million glyphs, so each costs three bare calls and the rest is done on arrays.
"""

import cmath
import ctypes
import math
import re
import string
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from refdesk.extractor.convert.markdown.escaping import visible
from refdesk.extractor.convert.pdf.bidi import RIGHT_TO_LEFT
from refdesk.extractor.convert.pdf.fonts import Font, font_of
from refdesk.extractor.convert.pdf.model import SPACE_EMS, Word

# PDFium puts one of these for a hyphen that ends a line.
_HYPHENS = str.maketrans("\x02\ufffe\xad", "---")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\uffff]")
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_LATIN_LETTERS = list(string.ascii_letters.encode())
_SPACES = [0x09, 0x0A, 0x0D, 0x20, 0xA0]

Numbers = NDArray[np.intp]


def cleaned(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    # PDFium gives a character beyond 16 bits as two.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return visible(_CONTROLS.sub("", text.translate(_HYPHENS).translate(_LIGATURES)))


class Glyphs:
    """Positions are complex numbers, so that turning the text upright is a multiplication."""

    def __init__(self, text_page: Any, fonts: dict[bytes, Font]) -> None:
        self._page = text_page.raw
        self._address = ctypes.cast(self._page, ctypes.c_void_p).value
        codes = self._codes(text_page)
        shown = np.flatnonzero(~np.isin(codes, _SPACES))
        self._codes_shown = codes[shown]
        self._follows_space = (codes[shown - 1] == 0x20) | (codes[shown - 1] == 0xA0)
        self.text = self._codes_shown.tobytes().decode("utf-32-le", "surrogatepass")
        indexes = shown.tolist()
        origins, boxes = np.zeros(len(shown), complex), np.zeros((len(shown), 4), np.float32)
        xs, ys = _slots(origins), _slots(origins, 8)
        deque(self._call("FPDFText_GetCharOrigin", indexes, xs, ys), 0)
        deque(self._call("FPDFText_GetLooseCharBox", indexes, _slots(boxes)), 0)
        owners = np.array([at or 0 for at in self._call("FPDFText_GetTextObject", indexes)])
        _, firsts, self._owners = np.unique(owners, return_index=True, return_inverse=True)
        self._fonts: list[Font] = []
        self._numbers_by_handle: dict[int, int] = {}
        styles = [self._style(int(owners[at]), indexes[at], fonts) for at in firsts.tolist()]
        numbers, self._sizes, self._angles, unmapped = (
            np.array(styles).reshape(-1, 4)[self._owners].T
        )
        self._font_numbers = numbers.astype(np.intp)
        self.has_large_signs = any(font.has_large_signs for font in self._fonts)
        # PDFium gives the font's own codes for these.
        self.unmapped = "".join(self.text[n] for n in np.flatnonzero(unmapped).tolist())
        turns = np.exp(-1j * np.radians(self._angles))
        left, top, right, bottom = np.nan_to_num(boxes.astype(float), posinf=0, neginf=0).T
        self._centres = (left + right + 1j * (top + bottom)) / 2
        upright = np.nan_to_num(origins, posinf=0, neginf=0) * turns
        self._lefts, self._baselines = upright.real, -upright.imag
        extents = abs((right - left) * turns.real) + abs((top - bottom) * turns.imag)
        self._rights = (self._centres * turns).real + extents / 2
        self._measure_fonts()
        self.text = _ALEF_LAM.sub(self._in_order, self.text)

    def words(self, links: list[tuple[Any, str]]) -> dict[float, list[Word]]:
        """The words in drawing order, by the angle of their text in degrees."""
        addresses, linked = ["", *(address for _, address in links)], self._linked(links)
        starts = self._word_starts(linked)
        ends = [*starts[1:].tolist(), len(self.text)]
        pitches = np.array([font.pitch() for font in self._fonts])[self._font_numbers] * self._sizes
        is_bold = np.array([font.is_bold for font in self._fonts])[self._font_numbers]
        rights = np.maximum.reduceat(self._rights, starts).tolist()
        lefts, angles, numbers = (a[starts].tolist() for a in (self._lefts, self._angles, linked))
        rest = (self._baselines, self._sizes, pitches, is_bold, self._follows_space)
        texts = map(cleaned, (self.text[a:b] for a, b in zip(starts.tolist(), ends, strict=True)))
        targets = [addresses[number] for number in numbers]
        words = map(Word, texts, lefts, rights, *(each[starts].tolist() for each in rest), targets)
        found = defaultdict(list)
        for angle, word in zip(angles, words, strict=True):
            if word.text:
                found[angle].append(word)
        return found

    def _in_order(self, pair: re.Match[str]) -> str:
        """PDFium reverses the two letters of this Arabic ligature along with the line."""
        is_one_glyph = self._lefts[pair.start()] == self._lefts[pair.start() + 1]
        return pair[0][::-1] if is_one_glyph else pair[0]

    def _word_starts(self, linked: Numbers) -> Numbers:
        sizes = self._sizes[1:]
        gaps = (self._lefts[1:] - self._rights[:-1]) / sizes
        is_letter = np.isin(self._codes_shown, _LATIN_LETTERS)
        is_in_word = is_letter[1:] & is_letter[:-1]
        # Ghostscript may make a space by spreading two letters. A title may spread them all.
        owners, is_open = self._owners[1:], gaps > SPACE_EMS
        is_spread = np.bincount(owners, is_open) > np.maximum(0.8 * np.bincount(owners), 3)
        breaks = np.where(is_spread[owners] & is_in_word, gaps > 0.45, is_open)
        # A link's box may end in the middle of a word.
        breaks |= self._follows_space[1:] | ((np.diff(linked) != 0) & ~is_in_word)
        breaks |= (np.diff(self._font_numbers) != 0) | (abs(np.diff(self._sizes)) > 0.02 * sizes)
        breaks |= abs(np.diff(self._baselines)) > 0.1 * sizes
        breaks |= np.diff(self._lefts) < -0.05 * sizes
        if RIGHT_TO_LEFT.search(self.text):
            # Punctuation has no direction of its own.
            is_mark = np.array([not char.isalnum() for char in self.text])
            breaks |= is_mark[1:] | is_mark[:-1]
        return np.flatnonzero(np.concatenate([[True], breaks]))

    def _linked(self, links: list[tuple[Any, str]]) -> Numbers:
        linked = np.zeros(len(self.text), np.intp)
        x, y = self._centres.real, self._centres.imag
        for number, (box, _) in enumerate(links, 1):
            across = (x - box.left) * (x - box.right) <= 0
            linked[across & ((y - box.bottom) * (y - box.top) <= 0)] = number
        return linked

    def _codes(self, text_page: Any) -> NDArray[np.uint32]:
        count = text_page.count_chars()
        buffer = np.zeros(2 * count + 1, np.uint16)
        pointer = buffer.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort))
        if raw.FPDFText_GetText(self._page, 0, count, pointer) == count + 1:
            return buffer[:count].astype("<u4")
        # That text left some glyphs out, so its indexes are not theirs.
        codes = np.array(list(self._call("FPDFText_GetUnicode", list(range(count)))), "<u4")
        return np.where(codes > 0x10FFFF, 0xFFFD, codes).astype("<u4")

    def _call(self, name: str, indexes: list[int], *outputs: range) -> Iterator[Any]:
        return map(_bare(name, len(outputs)), repeat(self._address), indexes, *outputs)

    def _style(self, owner: int, index: int, fonts: dict[bytes, Font]) -> tuple[float, ...]:
        """A text object's font number, size and angle, and whether it lacks a Unicode mapping."""
        handle = raw.FPDFTextObj_GetFont(ctypes.cast(owner, raw.FPDF_PAGEOBJECT))
        key = ctypes.addressof(handle.contents) if handle else 0
        if key not in self._numbers_by_handle:
            self._numbers_by_handle[key] = len(self._fonts)
            self._fonts.append(font_of(handle, fonts))
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        size = raw.FPDFText_GetFontSize(self._page, index)
        scale, radians = cmath.polar(complex(matrix.a, matrix.b) * size)
        if not 0.01 < scale < 1e6:
            scale, radians = 1, 0
        # The lines of a scan are each a little askew.
        angle = 15 * round(math.degrees(radians) / 15) % 360
        is_unmapped = raw.FPDFText_HasUnicodeMapError(self._page, index) == 1
        return self._numbers_by_handle[key], scale, angle, is_unmapped

    def _measure_fonts(self) -> None:
        # An italic's box is wider than its advance, and a word's last glyph has no known advance.
        advances = np.diff(self._lefts, append=0) / self._sizes
        boxes = (self._rights - self._lefts) / self._sizes
        is_inner = (advances > 0.15) & (advances < boxes + SPACE_EMS)
        plain = np.flatnonzero(is_inner & (self._codes_shown < 0x7F))
        keys, firsts = np.unique(
            (self._font_numbers * 128 + self._codes_shown)[plain], return_index=True
        )
        widths = np.minimum(advances, boxes)[plain[firsts]]
        for key, width in zip(keys.tolist(), widths.tolist(), strict=True):
            self._fonts[key // 128].widths[key % 128] = width


def _slots(array: NDArray[Any], offset: int = 0) -> range:
    """The address of each row, for PDFium to write to."""
    start = array.ctypes.data + offset
    return range(start, start + array.nbytes, array.strides[0] or 1)


@cache
def _bare(name: str, outputs: int) -> Any:
    """A function on one glyph that takes plain addresses, which spares an object for each call."""
    result = ctypes.c_void_p if name.endswith("Object") else ctypes.c_uint
    signature = ctypes.CFUNCTYPE(
        result, ctypes.c_void_p, ctypes.c_int, *[ctypes.c_void_p] * outputs
    )
    return ctypes.cast(getattr(raw, name), signature)
