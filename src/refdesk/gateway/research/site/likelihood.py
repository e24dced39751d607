"""Ranks a site's pages for a question, by what is known of them before they are read."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from refdesk.common.folders import page_path
from refdesk.common.listing import Entry
from refdesk.common.threads import checkpoint
from refdesk.gateway.research.site.scope import editions_in
from refdesk.gateway.research.site.site_map import SiteMap
from refdesk.text.bm25 import Field, Scorer, rarity
from refdesk.text.query import Word, words_in
from refdesk.text.terms import Tokenizer

_TITLE_WEIGHT, _NAMES_WEIGHT = 3, 1.5
# A word that fills a site but is in few titles or names is most likely defined under those.
_TITLE_BONUS, _NAMES_BONUS = 0.4, 0.4
_IDENTIFIER_WEIGHT = 1.5
# Beside 1 for the best match by words.
_SUGGESTION_SCORE = 0.8
_MEANING_WEIGHT = 2
_MOST_TITLES = 100
_LONGEST_STEP_CHARS = 100
_LESS_LIKELY, _UNLIKELY = 0.6, 0.3
_INCIDENTAL = re.compile(
    r"/(?:_modules|_sources|src-html|class-use)/|\.rs\.html$|_source\.html$"
    r"|/(?:print|search|genindex[\w-]*|index-all|py-modindex|package-use)(?:\.html|/)?$"
    r"|/static\.files/|\.(?:js|lock|pdf)$"
)
_HISTORY = re.compile(r"change-?(?:log|s)\b|release|whats-?new|history|\bnews\b|/blog/", re.I)
_ASKS_HISTORY = re.compile(r"\d\.\d|chang|releas|version|deprecat|remov|since|\bnew\b", re.I)


class Likely(NamedTuple):
    """`cover` is the share of the question's words, by rarity, that the page is known to have.

    It `has_names` if the question's identifiers are in its title or names, and not just its text.
    """

    key: str
    entry: Entry
    score: float
    cover: float
    has_names: bool


def rank_pages(site: SiteMap, query: str, suggested: Sequence[str]) -> list[Likely]:
    """Every page, best first. `suggested` are the keys of a search engine's results."""
    titles, names, texts = Field(_TITLE_WEIGHT), Field(_NAMES_WEIGHT), Field(1)
    entries = list(site.entries.items())
    for _, entry in entries:
        titles.append(entry.title_terms.encode())
        names.append(entry.name_terms.encode())
        texts.append(entry.text_terms.encode())
    in_pages, in_titles, in_names = (
        Scorer((titles, names, texts)),
        Scorer((titles,)),
        Scorer((names,)),
    )
    scores: defaultdict[int, float] = defaultdict(float)
    covers: defaultdict[int, float] = defaultdict(float)
    named: list[dict[int, float]] = []
    asked = 0.0
    for word in _words(query, site):
        found = in_pages.scores(word.forms)
        weight = _IDENTIFIER_WEIGHT if word.is_name else 1
        asked += (share := rarity(len(found) or 1, len(entries) or 1))
        named += (
            [in_titles.scores(word.forms) | in_names.scores(word.forms)] if word.is_name else []
        )
        for number, score in found.items():
            scores[number] += weight * score
            covers[number] += share
        for scorer, bonus in ((in_titles, _TITLE_BONUS), (in_names, _NAMES_BONUS)):
            for number, score in scorer.scores(word.forms).items():
                scores[number] += weight * bonus * score
    best = max(scores.values(), default=1)
    places = {key: place for place, key in enumerate(suggested)}
    editions = {*editions_in(site.home, site.folder), *query.split()}
    asks_history = bool(_ASKS_HISTORY.search(query))
    ranked = []
    for number, (key, entry) in enumerate(entries):
        checkpoint()
        score = scores.get(number, 0) / best
        if key in places:
            score += _SUGGESTION_SCORE * (1 - places[key] / (2 * len(places)))
        # A README's name says nothing of what it holds.
        if site.is_listed_by_api and entry.url == site.home and key not in site.read:
            score = 1
        if score:
            score *= _prior(entry.url, site, editions, asks_history)
        has_names = all(number in found for found in named)
        ranked.append(Likely(key, entry, score, covers.get(number, 0) / (asked or 1), has_names))
    return sorted(ranked, key=lambda page: -page.score)


def titles_to_compare(site: SiteMap, query: str, ranked: Sequence[Likely]) -> dict[str, str]:
    """The titles that the embedding model should read, by key.

    It adds nothing where an identifier gives the lead.
    """
    has_name = any(word.is_name for word in words_in(query, site.language))
    if site.language != "en" or not query.isascii():
        return {}
    if has_name and any(page.has_names for page in ranked[:1]):
        return {}
    last_steps = (
        (x, page_path(x.key).rpartition("/")[2][:_LONGEST_STEP_CHARS])
        for x in ranked[:_MOST_TITLES]
    )
    return {page.key: f"{page.entry.title} {step}" for page, step in last_steps}


def with_meaning(ranked: Sequence[Likely], similarities: Mapping[str, float]) -> list[Likely]:
    """A page whose title the model has not read counts as average."""
    usual = fmean(similarities.values())
    gains = {key: _MEANING_WEIGHT * (each - usual) for key, each in similarities.items()}
    fused = [
        x._replace(score=max(x.score + gains[x.key], 0)) if x.key in gains else x for x in ranked
    ]
    return sorted(fused, key=lambda page: -page.score)


def is_incidental(url: str) -> bool:
    """Whether this is a script, or a page or PDF that most likely only lists or copies others."""
    return bool(_INCIDENTAL.search(url))


def _words(query: str, site: SiteMap) -> list[Word]:
    """Sphinx has stemmed English by Porter's older rules, which make "kei" of "key"."""
    words = words_in(query, site.language)
    if site.language == "en" and site.has_text_index:
        ours, theirs = (Tokenizer(x).terms(query).decode().split() for x in ("en", "porter"))
        older = {f" {new} ": f" {old} " for new, old in zip(ours, theirs, strict=False)}
        for word in words:
            own = next(iter(word.forms))
            word.forms[older.get(own, own)] = 1
    return words


def _prior(url: str, site: SiteMap, editions: set[str], asks_history: bool) -> float:
    path = url[len(site.folder) - 1 :]
    prior = 1.0
    if is_incidental(path):
        prior *= _UNLIKELY**2
    # One index is of one build, and so of one version.
    if not (site.has_text_index or editions.issuperset(editions_in(url, site.folder))):
        prior *= _UNLIKELY
    if "?" in path or (not asks_history and _HISTORY.search(path)):
        prior *= _LESS_LIKELY
    return prior
