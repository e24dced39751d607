"""A page made ready for the classifier, in the same way for training and for use."""

from dataclasses import dataclass
from typing import Self

from turbohtml import Element

from refdesk.extractor.convert.content.features import describe
from refdesk.extractor.convert.content.genre import Genre, genre_of
from refdesk.extractor.convert.content.geometry import Array, Geometry
from refdesk.extractor.convert.content.layout import Layout
from refdesk.extractor.convert.metadata.declarations import Declarations


@dataclass(frozen=True)
class PageFeatures:
    layout: Layout
    geometry: Geometry
    genre: Genre
    columns: dict[str, Array]

    @classmethod
    def of(cls, body: Element, declared: Declarations, title: str) -> Self | None:
        """None for a page without text."""
        genre = genre_of(declared, body)
        layout = Layout(body)
        if not layout.blocks:
            return None
        geometry = Geometry(layout)
        return cls(layout, geometry, genre, describe(layout, geometry, title, genre))
