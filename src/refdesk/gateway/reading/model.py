"""Finds, downloads and loads the embedding model. No call waits for its download."""

import asyncio
import logging
import threading
import time
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from refdesk.common.errors import Code, RefdeskError, describe
from refdesk.common.health import Health

if TYPE_CHECKING:
    from refdesk.text.embedding import Embedder

_log = logging.getLogger(__name__)

# all-MiniLM-L6-v2 (Apache-2.0), with 8-bit weights.
_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_VOCABULARY = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_RETRY_SECONDS = 600
_BY_WORDS = "Passages are ranked by words alone"


class Model:
    """`setting` is REFDESK_MODEL_DIR. Only `download` ever writes to a folder that it names."""

    def __init__(self, setting: str | None) -> None:
        cache = platformdirs.user_cache_path("refdesk")
        self.folder = Path(setting).expanduser() if setting else cache / "models" / _REVISION
        self._setting = setting
        self._embedder: Embedder | None = None
        self._loading = threading.Lock()
        self._next_try = 0.0
        self._failure = ""

    def why_unused(self) -> str:
        """Empty if the model is meant to be used."""
        if (self._setting or "").lower() == "none":
            return f"{_BY_WORDS}, because REFDESK_MODEL_DIR is none."
        if not all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers"))):
            return f"{_BY_WORDS}. Install refdesk's extra 'semantic' to rank by meaning too."
        return ""

    def why_absent(self) -> str:
        """Empty unless the model is meant to be used and is not there."""
        if self.why_unused() or self._weights():
            return ""
        return f"{_BY_WORDS} until the model is in {self.folder}. Run: refdesk prepare"

    async def embedder(self) -> "Embedder | None":
        """None until the model is there. Asking starts its download."""
        if self._embedder or self.why_unused():
            return self._embedder
        if self._weights():
            await asyncio.to_thread(self._load)
        elif not self._setting and time.monotonic() >= self._next_try:
            self._next_try = time.monotonic() + _RETRY_SECONDS
            # A daemon, so that leaving does not wait for it either.
            threading.Thread(target=self._download_quietly, daemon=True).start()
        return self._embedder

    async def check(self) -> Health:
        """Loads the model if it is there, and downloads nothing."""
        if reason := self.why_unused():
            return Health(status="unset", detail=reason)
        if detail := self.why_absent():
            return Health(status="down" if self._setting else "unset", detail=detail)
        if not await self.embedder():
            return Health(status="down", detail=self._failure)
        return Health(status="ok", detail=f"The embedding model in {self.folder} works.")

    def download(self) -> None:
        """Does nothing if the model is there. Raises `unavailable`."""
        if self._weights():
            return
        from huggingface_hub import hf_hub_download  # noqa: PLC0415
        from huggingface_hub.utils.tqdm import disable_progress_bars  # noqa: PLC0415

        disable_progress_bars()
        try:
            for name in (_VOCABULARY, _WEIGHTS[0]):
                hf_hub_download(
                    _REPOSITORY, name, revision=_REVISION, local_dir=self.folder, token=False
                )
        # The hub's client has no one family of errors.
        except Exception as error:
            message = f"{_REPOSITORY} could not be downloaded to {self.folder}: {describe(error)}."
            raise RefdeskError(Code.UNAVAILABLE, message) from error

    def _download_quietly(self) -> None:
        try:
            self.download()
        except RefdeskError as error:
            _log.warning("%s %s meanwhile.", error.message, _BY_WORDS)

    def _weights(self) -> Path | None:
        found = (self.folder / name for name in _WEIGHTS if (self.folder / name).is_file())
        return next(found, None) if (self.folder / _VOCABULARY).is_file() else None

    def _load(self) -> None:
        with self._loading:
            if self._embedder or self._failure or not (weights := self._weights()):
                return
            try:
                from refdesk.text.embedding import Embedder  # noqa: PLC0415

                self._embedder = Embedder(weights, self.folder / _VOCABULARY)
            # Neither library has a family of errors.
            except Exception as error:
                self._failure = (
                    f"The model in {self.folder} cannot be loaded ({describe(error)}). "
                    "Remove its files, run 'refdesk prepare' and restart."
                )
                _log.warning("%s %s meanwhile.", self._failure, _BY_WORDS)
