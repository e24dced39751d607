"""Read the lines drawn on a page, which frame tables and stand for TeX's underscores."""

import cmath
import ctypes
import math
from collections.abc import Iterator
from typing import Any

from pypdfium2 import PdfMatrix, raw

from refdesk.extractor.convert.pdf.model import Rule

_THICKEST_RULE = 3.0
# More than these make a map or a chart.
_MOST_STROKES = 20_000
_MOST_SEGMENTS = 1000
_MOST_RULES = 5000
_DEEPEST_FORM = 8


class Drawings:
    def __init__(self, page: Any) -> None:
        self.image_share = 0.0
        # How many objects and segments were read.
        self.strokes = 0
        self._area = max(math.prod(page.get_size()), 1)
        self._corners: list[tuple[complex, complex]] = []
        count = raw.FPDFPage_CountObjects(page.raw)
        objects = (raw.FPDFPage_GetObject(page.raw, n) for n in range(count))
        self.is_blank = count <= 0
        for kind, drawn, matrix in _walk(objects, PdfMatrix(), 0):
            self._add(kind, drawn, matrix)
            if self.strokes > _MOST_STROKES or len(self._corners) > _MOST_RULES:
                break

    def rules(self, angle: float) -> list[Rule]:
        """As they lie once text at that angle is turned upright."""
        turn = cmath.rect(1, -math.radians(angle))
        rules = []
        for first, second in self._corners if angle % 90 == 0 else ():
            left, right = sorted(((first * turn).real, (second * turn).real))
            top, bottom = sorted((-(first * turn).imag, -(second * turn).imag))
            rules.append(Rule(left, top, right, bottom))
        return rules

    def _add(self, kind: int, drawn: Any, matrix: Any) -> None:
        self.strokes += 1
        bounds = [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(drawn, *bounds)
        left, bottom, right, top = matrix.on_rect(*(edge.value for edge in bounds))
        if min(right - left, top - bottom) <= _THICKEST_RULE:
            self._add_if_thin([complex(left, bottom), complex(right, top)])
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            self.image_share += (right - left) * (top - bottom) / self._area
        elif (segments := raw.FPDFPath_CountSegments(drawn)) <= _MOST_SEGMENTS:
            self.strokes += segments
            fill, is_stroked = ctypes.c_int(), ctypes.c_int()
            raw.FPDFPath_GetDrawMode(drawn, fill, is_stroked)
            for points in _outlines(drawn, _matrix(drawn).multiply(matrix)):
                if not is_stroked.value:
                    self._add_if_thin(points)
                    continue
                for n in range(1, len(points)):
                    self._add_if_thin(points[n - 1 : n + 1])

    def _add_if_thin(self, points: list[complex]) -> None:
        xs, ys = [point.real for point in points], [point.imag for point in points]
        thickness, length = sorted((max(xs) - min(xs), max(ys) - min(ys)))
        if thickness <= _THICKEST_RULE and 1.5 * thickness < length < 1e6:
            self._corners.append((complex(min(xs), min(ys)), complex(max(xs), max(ys))))


def _walk(objects: Iterator[Any], matrix: Any, depth: int) -> Iterator[tuple[int, Any, Any]]:
    for drawn in objects:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            yield kind, drawn, matrix
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
            count = raw.FPDFFormObj_CountObjects(drawn)
            inner = (raw.FPDFFormObj_GetObject(drawn, n) for n in range(count))
            yield from _walk(inner, _matrix(drawn).multiply(matrix), depth + 1)


def _matrix(drawn: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(drawn, matrix)
    return PdfMatrix.from_raw(matrix)


def _outlines(path: Any, matrix: Any) -> list[list[complex]]:
    """The points of each stretch of straight lines."""
    outlines: list[list[complex]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for n in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, n)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            outlines.append([])
        outlines[-1].append(complex(*matrix.on_point(x.value, y.value)))
    return outlines
