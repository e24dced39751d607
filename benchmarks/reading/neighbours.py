"""Rebuilds `neighbours.txt`: for each common word of the manuals, its nearest in meaning.

It needs `pip install onnxruntime tokenizers huggingface_hub`, which the product does not.
"""

import re
import sys
from collections import Counter, defaultdict
from importlib.resources import files
from pathlib import Path

import numpy as np
import onnxruntime
import Stemmer
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.reading.manuals import unpacked

_MODEL = "Xenova/all-MiniLM-L6-v2"
_MANUALS = {
    "apache2-doc": "apache2-doc/manual/en",
    "bash-doc": "bash",
    "git-doc": "git-doc",
    "nodejs-doc": "nodejs/api",
    "postgresql-doc-15": "postgresql-doc-15",
    "python-django-doc": "python-django-doc",
    "python3.11-doc": "python3.11/html",
    "sqlite3-doc": "sqlite3",
}
_MOST_NEIGHBOURS = 8
_WEAKEST_COSINE = 0.37
_HEADER = """\
# Each stem's nearest stems, with a last digit for how near. Made by benchmarks.reading.neighbours
# with sentence-transformers/all-MiniLM-L6-v2 (Apache-2.0), on the words of Debian's manuals.
"""


def _vocabulary(root: Path) -> tuple[dict[str, str], list[bool]]:
    """The commonest word for each stem, and whether it is common enough to offer as a neighbour."""
    pages: Counter[str] = Counter()
    manuals = defaultdict(set)
    for folder in _MANUALS.values():
        for file in filter(Path.exists, (root / "doc" / folder).rglob("*.html")):
            text = re.sub("<[^>]*>", " ", file.read_text(errors="replace")).lower()
            for word in set(re.findall(r"\b[a-z]{2,20}\b", text)):
                pages[word] += 1
                manuals[word].add(folder)
    stem = Stemmer.Stemmer("en").stemWord
    words: dict[str, str] = {}
    for word in sorted(pages, key=lambda word: (-pages[word], word)):
        if len(manuals[word]) >= 2:
            words.setdefault(stem(word), word)
    return words, [pages[word] >= 8 and len(manuals[word]) >= 3 for word in words.values()]


def _embed(words: list[str]) -> np.ndarray:
    tokenizer = Tokenizer.from_file(hf_hub_download(_MODEL, "tokenizer.json"))
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(_MODEL, "onnx/model.onnx"), options)
    batches = []
    for start in range(0, len(words), 64):
        encodings = tokenizer.encode_batch(words[start : start + 64])
        ids = np.array([encoding.ids for encoding in encodings])
        mask = np.array([encoding.attention_mask for encoding in encodings])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        batches.append((session.run(None, inputs)[0] * mask[..., None]).sum(1))
    vectors = _unit(np.concatenate(batches).astype(np.float32))
    # All single words share a direction, which would make every pair look alike.
    return _unit(vectors - vectors.mean(0))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    words, is_common = _vocabulary(Path(sys.argv[1]) if sys.argv[1:] else unpacked(_MANUALS))
    stems, vectors, offered = list(words), _embed(list(words.values())), np.array(is_common)
    lines = []
    for number, stem in enumerate(stems):
        cosines = vectors @ vectors[number] * offered
        cosines[number] = 0
        entries = [
            f"{stems[other]}{min(8, round((cosines[other] - 0.25) * 20))}"
            for other in np.argsort(-cosines)[:_MOST_NEIGHBOURS]
            if cosines[other] > _WEAKEST_COSINE
        ]
        if entries:
            lines.append(f"{stem}: {' '.join(entries)}\n")
    table = Path(str(files("refdesk.gateway.reading") / "neighbours.txt"))
    table.write_text(_HEADER + "".join(sorted(lines)), encoding="utf-8")


if __name__ == "__main__":
    main()
