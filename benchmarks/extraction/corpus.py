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


def page_files(directory: Path) -> list[Path]:
    """The pages that we use, in WCXB's `dev` folder. docs/extraction.md says which are left out."""
    ids = Path(__file__).with_name("page-ids.txt").read_text().split()
    files = [directory / "html" / f"{page_id}.html.gz" for page_id in ids]
    for file in files:
        for needed in (file, _label_file(file)):
            if not needed.is_file():
                raise SystemExit(
                    f"{needed} is missing. Name the dev folder of a clone of WCXB; "
                    'see "Retraining" in docs/extraction.md.'
                )
    return files


def load_pages(directory: Path) -> list[Page]:
    return [_load_page(file) for file in page_files(directory)]


def _label_file(page_file: Path) -> Path:
    return page_file.parents[1] / "ground-truth" / page_file.name.replace(".html.gz", ".json")


def _load_page(file: Path) -> Page:
    """WCXB may leave a field out, or give it as null."""
    label = json.loads(_label_file(file).read_bytes())
    kind, truth = label["_internal"]["page_type"]["primary"], label["ground_truth"]
    fields = ("title", "author", "publish_date", "main_content")
    return Page(file, label.get("url") or "", kind, *(truth.get(name) or "" for name in fields))


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def without_targets(markdown: str) -> str:
    return _LINK_TARGET.sub("]", _IMAGE.sub("", markdown))


def f1(markdown: str, reference: str) -> float:
    found = Counter(words(without_targets(markdown)))
    wanted = Counter(words(reference))
    total = found.total() + wanted.total()
    return 2 * (found & wanted).total() / total if total else 1.0
