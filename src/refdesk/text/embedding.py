"""How near in meaning chunks are to a question, by a small English sentence model.

The model's time grows with each token, so it reads only the distinct words that carry a subject.
That takes a fifth of the time of the whole text, and finds nearly as much.
"""

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path
from typing import TypeVar

import numpy as np
import tokenizers

from refdesk.common.threads import checkpoint
from refdesk.text.index import Source, title_of, visible
from refdesk.text.languages import FUNCTION_WORDS
from refdesk.text.terms import parts_of

_MOST_QUERY_TOKENS = 64
_MOST_GIST_TOKENS = 32
_MOST_TITLE_TOKENS = 8
_BATCH_TEXTS = 8
_TITLE_WORDS = 5
# The model knows little about a word that it has to spell out.
_MOST_TOKENS_IN_WORD = 2
_LETTERS = re.compile("[A-Za-z]{1,80}")

Key = TypeVar("Key")


class Embedder:
    """Several threads may use it at once."""

    def __init__(self, model: Path, vocabulary: Path) -> None:
        # Once imported, it reports to Microsoft unless this is set. The call is for older Windows.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime  # noqa: PLC0415

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # More threads finish little sooner, and spin while they wait.
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._inputs = {each.name for each in self._session.get_inputs()}
        tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
        tokenizer.padding = tokenizer.truncation = None
        self._encode = tokenizer.compile().encode
        self._word_tokens = lru_cache(10_000)(self._tokens)
        self._first, self._last = self._encode("").ids
        # Enough to tell the embeddings of one model from those of another.
        self.name = str(model.stat().st_size)

    def embed_gists(self, source: Source, gists: Iterable[int]) -> None:
        """Adds the missing ones to the index's vectors, as they are made."""
        vectors = source.indexed.vectors
        self._add({x: self._gist_tokens(source, x) for x in gists if x not in vectors}, vectors)

    def embed_titles(self, titles: Iterable[str], vectors: dict[str, bytes]) -> None:
        """Adds the missing ones to `vectors`."""
        self._add({x: self._title_tokens(x) for x in titles if x not in vectors}, vectors)

    def _add(self, tokens: dict[Key, list[int]], vectors: dict[Key, bytes]) -> None:
        # Texts of one length need no padding, and are read together in three quarters of the time.
        for _, alike in groupby(
            sorted(tokens, key=lambda x: len(tokens[x])), lambda x: len(tokens[x])
        ):
            while batch := list(islice((x for x in alike if x not in vectors), _BATCH_TEXTS)):
                vectors.update(zip(batch, self._embed([tokens[x] for x in batch]), strict=True))

    def similarities(self, query: str, vectors: Iterable[bytes]) -> list[float]:
        """The cosine of `query` with each of `vectors`."""
        (asked,) = self._embed([self._tokens(query)[:_MOST_QUERY_TOKENS]])
        rows = np.frombuffer(b"".join([asked, *vectors]), np.int8).reshape(-1, len(asked))
        units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        # A matrix product would wake the threads of numpy's BLAS.
        return list(map(float, (units[1:] * units[0]).sum(axis=1)))

    def _gist_tokens(self, source: Source, gist: int) -> list[int]:
        first, *_ = chunks = source.indexed.gists[gist]
        body = visible(source.document.text, (max(first.start, first.entry.body), chunks[-1].end))
        title = list(islice(_words(title_of(source.document, first.entry)), _TITLE_WORDS))
        words = (x for x in _words(body) if len(x) > 2 and x not in FUNCTION_WORDS["en"])
        tokens: list[int] = []
        for word in dict.fromkeys([*title, *words]):
            if len(tokens) >= _MOST_GIST_TOKENS:
                break
            if len(own := self._word_tokens(word)) <= _MOST_TOKENS_IN_WORD or word in title:
                tokens += own
        return tokens[:_MOST_GIST_TOKENS]

    def _title_tokens(self, title: str) -> list[int]:
        words = (x for x in dict.fromkeys(_words(title)) if x not in FUNCTION_WORDS["en"])
        return [token for word in words for token in self._word_tokens(word)][:_MOST_TITLE_TOKENS]

    def _tokens(self, text: str) -> list[int]:
        return list(self._encode(text).ids[1:-1])

    def _embed(self, texts: list[list[int]]) -> list[bytes]:
        checkpoint()
        ids = np.array([[self._first, *tokens, self._last] for tokens in texts], np.int64)
        known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        means = self._session.run(None, {x: known[x] for x in self._inputs})[0].mean(axis=1)
        return [np.round(x * 127 / np.abs(x).max()).astype(np.int8).tobytes() for x in means]


def _words(text: str) -> Iterator[str]:
    return (part for word in _LETTERS.findall(text) for part in parts_of(word))
