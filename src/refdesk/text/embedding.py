"""How near in meaning chunks are to a question, by a small English sentence model.

The model's time grows with each token, so it reads only the distinct words that carry a subject.
That takes a fifth of the time of the whole text, and finds nearly as much.
"""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers
from numpy.typing import NDArray

from refdesk.common.threads import checkpoint
from refdesk.text.index import Source, title_of, visible
from refdesk.text.languages import FUNCTION_WORDS
from refdesk.text.terms import parts_of

_MOST_QUERY_TOKENS = 64
_MOST_GIST_TOKENS = 36
_TITLE_WORDS = 5
# The model knows little about a word that it has to spell out.
_MOST_TOKENS_IN_WORD = 2
_LETTERS = re.compile("[A-Za-z]{1,80}")


class Embedder:
    """Several threads may use it at once."""

    def __init__(self, model: Path, vocabulary: Path) -> None:
        options = onnxruntime.SessionOptions()
        # More threads finish little sooner, and spin while they wait.
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._inputs = {each.name for each in self._session.get_inputs()}
        tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
        tokenizer.padding = tokenizer.truncation = None
        self._encode = tokenizer.compile().encode
        self._first, self._last = self._encode("").ids
        self.name = f"{model.stat().st_size}"

    def embed_gists(self, source: Source, gists: Iterable[int]) -> None:
        """Adds to the index's vectors one by one, so that overlapping calls share the work."""
        for gist in gists:
            if gist not in source.indexed.vectors:
                vector = self._embed(self._gist_tokens(source, gist))
                scaled = np.round(vector * 127 / np.abs(vector).max())
                source.indexed.vectors[gist] = scaled.astype(np.int8).tobytes()

    def _gist_tokens(self, source: Source, gist: int) -> list[int]:
        first, *_ = chunks = source.indexed.gists[gist]
        body = visible(source.document.text, (max(first.start, first.entry.body), chunks[-1].end))
        words = [x for x in _words(body) if len(x) > 2 and x not in FUNCTION_WORDS["en"]]
        title = _words(title_of(source.document, first.entry))[:_TITLE_WORDS]
        tokens: list[int] = []
        for word in dict.fromkeys([*title, *words]):
            if len(own := self._tokens(word)) <= _MOST_TOKENS_IN_WORD or word in title:
                tokens += own
            if len(tokens) >= _MOST_GIST_TOKENS:
                break
        return tokens[: _MOST_GIST_TOKENS - 2]

    def similarities(self, query: str, vectors: Iterable[bytes]) -> list[float]:
        """The cosine of `query` with each of `vectors`."""
        asked = self._embed(self._tokens(query)[:_MOST_QUERY_TOKENS])
        matrix = (
            np.frombuffer(b"".join(vectors), np.int8).reshape(-1, len(asked)).astype(np.float32)
        )
        lengths = np.linalg.norm(matrix, axis=1) * np.linalg.norm(asked)
        # A matrix product would wake the threads of numpy's BLAS.
        return list(map(float, (matrix * asked).sum(axis=1) / lengths))

    def _tokens(self, text: str) -> list[int]:
        return list(self._encode(text).ids[1:-1])

    def _embed(self, tokens: list[int]) -> NDArray[np.float32]:
        checkpoint()
        ids = np.array([[self._first, *tokens, self._last]], np.int64)
        known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        vector: NDArray[np.float32] = states[0].mean(axis=0)
        return vector


def _words(text: str) -> list[str]:
    return [part for word in _LETTERS.findall(text) for part in parts_of(word)]
