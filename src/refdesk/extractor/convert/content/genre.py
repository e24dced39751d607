"""What kind of page this claims to be."""

import re
from typing import NamedTuple

from turbohtml import Element

from refdesk.extractor.convert.metadata.declarations import Declarations

_THREAD_ADDRESS = re.compile(
    r"forum|thread|topic[/.=]|/t/|/questions/\d|community\.|discuss|/comments/|/boards?[/.]"
    r"|/(?:issues|pull)/\d|/item\?id="
)
_FORUM_SOFTWARE = re.compile(r"discourse|vbulletin|phpbb|nodebb|flarum|mybb|discuz", re.I)
_MANUAL_ADDRESS = re.compile(r"\b(?:docs?|documentation|manual|reference|wiki|developer|api)[./]")
_PRODUCT_ADDRESS = re.compile(r"/(?:products?|p|itm|item|dp|pdp)/")
_LISTING_ADDRESS = re.compile(r"collection|categor|/c/|/tags?/|/shop/|/search")
_ARTICLE_TYPES = ("Article", "BlogPosting")


class Genre(NamedTuple):
    """The number of signs of each kind."""

    thread: int
    article: int
    manual: int
    product: int
    listing: int
    home: int


def genre_of(declared: Declarations, body: Element) -> Genre:
    address = (declared.url or declared.canonical).lower()
    marked = body.select("[itemtype]")
    types = declared.types | {(e.attr("itemtype") or "").rpartition("/")[2] for e in marked}
    social_type = declared.meta("og:type").lower()
    return Genre(
        thread=bool(types & {"DiscussionForumPosting", "QAPage"})
        + bool(_THREAD_ADDRESS.search(address))
        + bool(_FORUM_SOFTWARE.search(declared.meta("generator"))),
        article=any(name.endswith(_ARTICLE_TYPES) for name in types) + (social_type == "article"),
        manual=bool(_MANUAL_ADDRESS.search(address)),
        product=bool(types & {"Product", "ProductGroup"})
        + ("product" in social_type)
        + bool(_PRODUCT_ADDRESS.search(address)),
        listing=bool(types & {"ItemList", "CollectionPage"})
        + bool(_LISTING_ADDRESS.search(address)),
        home=address.rstrip("/").count("/") == 2,
    )
