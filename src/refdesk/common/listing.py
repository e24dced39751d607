"""What one file of a site tells of the site's pages.

Plain dataclasses, so that workers start without importing pydantic.
"""

from dataclasses import dataclass
from typing import Literal

MOST_FILE_BYTES = 20 * 1024 * 1024
# The bounds of one listing, and of all that is kept about one site.
MOST_ENTRIES = 30_000
MOST_TERM_CHARS = 6_000_000

Kind = Literal[
    "robots",
    "llms",
    "sitemap",
    "links",
    "sphinx",
    # Sphinx's `dirhtml` builder makes a folder of each page, and its index does not say so.
    "sphinx folders",
    "inventory",
    "mkdocs",
    "mdbook",
    "javadoc packages",
    "javadoc",
]
# These have the words of every page's text, and not only names and titles.
TEXT_INDEXES = ("sphinx", "sphinx folders", "mkdocs", "mdbook")


@dataclass(frozen=True)
class SiteFile:
    """`root` is the folder whose pages a generator's index describes.

    `modules` pairs Java packages with their modules, which Javadoc's list of members leaves out.
    """

    url: str
    kind: Kind
    root: str = ""
    modules: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """A page. Its terms are those of `text.terms`, with a space between them.

    `name_terms` come from its headings, from what it defines, and from the links to it.
    """

    url: str
    title: str = ""
    title_terms: str = ""
    name_terms: str = ""
    text_terms: str = ""

    @property
    def term_chars(self) -> int:
        return len(self.title_terms) + len(self.name_terms) + len(self.text_terms)


@dataclass(frozen=True)
class Listing:
    entries: tuple[Entry, ...] = ()
    # The page that the links are from, when it was converted too.
    own: Entry | None = None
    language: str = ""
    # Where the page's generator keeps its index. The first that can be read is enough.
    indexes: tuple[SiteFile, ...] = ()
    # Files that hold more of this one, such as a sitemap's sitemaps.
    parts: tuple[SiteFile, ...] = ()
    is_cut: bool = False
    # The text of a robots.txt.
    rules: str = ""
