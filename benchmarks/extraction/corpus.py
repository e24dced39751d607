"""The labelled pages of WCXB, and its score."""

import gzip
import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

_WORD = re.compile(r"\w+")
_IMAGE = re.compile(r"!\[(?:[^\[\]]|\[[^\[\]]*\])*\]\([^)]*\)")
_LINK_TARGET = re.compile(r"\]\([^)]*\)")


@dataclass(frozen=True)
class Page:
    file: Path
    url: str
    kind: str
    title: str
    author: str
    date: str
    content: str

    def html(self) -> str:
        return gzip.decompress(self.file.read_bytes()).decode()

    def fold(self, folds: int) -> int:
        """Pages of one site share a fold, so no model is scored on a site it has seen."""
        return hashlib.sha256(self.site.encode()).digest()[0] % folds

    @property
    def site(self) -> str:
        labels = (urlsplit(self.url).hostname or "").split(".")
        has_country_suffix = len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= 3
        return ".".join(labels[-3:] if has_country_suffix else labels[-2:])


def load_pages(directory: Path) -> list[Page]:
    with gzip.open(directory / "labels.jsonl.gz", "rt", encoding="utf-8") as lines:
        labels = [json.loads(line) for line in lines]
    fields = ("url", "page_type", "title", "author", "publish_date", "main_content")
    return [
        Page(directory / "html" / f"{label['id']}.html.gz", *(label[f] or "" for f in fields))
        for label in labels
    ]


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def without_targets(markdown: str) -> str:
    return _LINK_TARGET.sub("]", _IMAGE.sub("", markdown))


def f1(markdown: str, reference: str) -> float:
    found = Counter(words(without_targets(markdown)))
    wanted = Counter(words(reference))
    total = found.total() + wanted.total()
    return 2 * (found & wanted).total() / total if total else 1.0
