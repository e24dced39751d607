"""Words that hint at what a part of a page is for, gathered into bit masks."""

import re
from functools import lru_cache
from typing import Final

# The words of an element's tag, class, id, role and itemprop that give each cue. A final `*`
# stands for any ending. Two neighbouring words are also tried as one: `side-bar` is `sidebar`.
_WORDS_OF_CUE: Final = {
    "main": "main",
    "article": "article* story* blogpost",
    "body": "articlebody articlecontent articletext entrycontent entrybody postbody postcontent "
    "posttext storybody blogcontent blogbody pagecontent pagebody maincontent textcontent",
    "content": "content*",
    "prose": "prose richtext markdown wysiwyg rte editor paragraph* cooked bbwrapper usertext",
    "post": "post entry topic* thread*",
    "message": "message* answer* question* reply replies",
    "manual": "doc docs document* refsect refentry api reference docblock",
    "comment": "comment* disqus respond discussion*",
    "review": "review* rating* testimonial*",
    "nav": "nav* menu* dropdown* mega* submenu subnav",
    "header": "header* masthead banner topbar announcement",
    "footer": "foot footer* contentinfo colophon copyright legal",
    "aside": "aside sidebar sidebars complementary rail",
    "widget": "widget*",
    "related": "related* recommend* similar popular trending recent* latest more also upsell* "
    "recirc*",
    "share": "share* sharing social* follow",
    "signup": "newsletter* subscri* signup login regist* optin paywall",
    "promo": "cta promo* ad ads advert* sponsor* affiliate donat*",
    "overlay": "modal* popup* dialog overlay drawer tooltip* popover offcanvas flyout",
    "consent": "cookie* consent* gdpr privacy disclaim* disclos*",
    "trail": "breadcrumb* crumb* pagina* pager prev previous next",
    "contents": "toc toctree ofcontents jump",
    "author": "author* byline* username poster creator nickname hnuser",
    "profile": "bio profile* avatar* user member*",
    "signature": "signature*",
    "meta": "meta* tag tags categor* badge* label*",
    "date": "date* time timestamp publish* posted",
    "caption": "figcaption caption* credit*",
    "media": "figure image* photo* gallery video* player media",
    "quote": "blockquote quote*",
    "form": "form search* input field button* btn",
    "filter": "filter* facet* sort refine* toolbar",
    "cart": "cart checkout shipping wishlist variant* swatch*",
    "product": "product* pdp",
    "price": "price* pricing",
    "description": "desc* summary excerpt intro* overview abstract lead standfirst",
    "details": "detail* spec* feature* recipe* ingredient* instruction*",
    "faq": "faq* accordion* collaps* toggle* tab tabs tabpanel",
    "card": "card* tile* teaser* item",
    "grid": "grid listing* result* collection* feed",
    "slider": "slid* carousel swiper slick",
    "hero": "hero",
    "title": "title heading headline",
    "hidden": "hidden hide mobile print dnone",
    "actions": "action* vote* reaction* control* tools feedback like*",
    "notes": "footnote* endnote* references citation* sources bibliog*",
    "list": "ul ol",
    "table": "table",
    "terms": "dl",
    "noscript": "noscript",
    "section": "section",
}
NAME_CUES: Final = tuple(_WORDS_OF_CUE)
BIT: Final = {cue: 1 << position for position, cue in enumerate(NAME_CUES)}

_BIT_OF_WORD: Final = {
    word: BIT[cue] for cue, words in _WORDS_OF_CUE.items() for word in words.split()
}
_STEM: Final = re.compile("|".join(word[:-1] for word in _BIT_OF_WORD if word.endswith("*")))
_WORD: Final = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LONGEST_NAMES_CHARS: Final = 1000
_LONGEST_NAME_CHARS: Final = 80


def cues_of(names: str) -> int:
    mask = 0
    for name in names[:_LONGEST_NAMES_CHARS].split():
        mask |= _cues_of_name(name)
    return mask


@lru_cache(maxsize=16384)
def _cues_of_name(name: str) -> int:
    # Utility classes such as `md:[&_nav]:hidden` describe a style, not a purpose.
    if ":" in name or "[" in name:
        return 0
    mask = 0
    previous = ""
    for word in _words_in(name[:_LONGEST_NAME_CHARS]):
        mask |= _cues_of_word(word) | _BIT_OF_WORD.get(previous + word, 0)
        previous = word
    return mask


def _words_in(name: str) -> list[str]:
    plain = name.replace("-", " ").replace("_", " ")
    if plain.isascii() and plain.islower() and plain.replace(" ", "").isalpha():
        return plain.split()
    return " ".join(_WORD.findall(name)).lower().split()


@lru_cache(maxsize=8192)
def _cues_of_word(word: str) -> int:
    stem = _STEM.match(word)
    return _BIT_OF_WORD.get(word, 0) | (_BIT_OF_WORD[f"{stem[0]}*"] if stem else 0)
