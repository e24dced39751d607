"""Asks Gemini for JSON, and turns every way that can go wrong into one error."""

import asyncio
import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from refdesk.apis.review.quota import read_quota
from refdesk.common.health import Health
from refdesk.common.settings import Settings

if TYPE_CHECKING:
    from google import genai
    from google.genai.types import GenerateContentConfigDict, GenerateContentResponse

DEFAULT_MODEL = "gemini-4-hydrogen"
_DEADLINE_SECONDS = 60
_ATTEMPTS = 3
# The SDK's own list without 429, for which it ignores how long the server says to wait.
_RETRIED_STATUSES = [408, 500, 502, 503, 504, 529]
_LONGEST_WAIT_SECONDS = 10
_LISTING_SECONDS = 5
_MAX_MODELS_NAMED = 20
_NOT_FOR_TEXT = re.compile(r"embedding|image|tts|audio|live|robotics|computer-use")
_VERTEX_SWITCHES = ("GOOGLE_GENAI_USE_ENTERPRISE", "GOOGLE_GENAI_USE_VERTEXAI")
_ADVICE = {
    400: "Check GEMINI_API_KEY and the model's name",
    401: "Check GEMINI_API_KEY",
    403: "Check GEMINI_API_KEY",
    404: "Set GEMINI_MODEL or model_name to a current model",
}


class ModelFailure(Exception):
    """The message says what went wrong and what to try. It never holds the key."""


class Gemini:
    def __init__(self, settings: Settings) -> None:
        key = settings.gemini_api_key
        self._key = key.get_secret_value() if key else os.environ.get("GOOGLE_API_KEY", "").strip()
        on_vertex = any(
            os.environ.get(name, "").lower() in ("1", "true") for name in _VERTEX_SWITCHES
        )
        self.is_configured = bool(self._key) or on_vertex
        self.default_model = settings.gemini_model or DEFAULT_MODEL
        self._client: genai.Client | None = None
        self._connecting = asyncio.Lock()
        self._without_levels: set[str] = set()

    async def generate(
        self, model: str, instruction: str, prompt: str, schema: dict[str, Any]
    ) -> str:
        """The whole text of a reply that ended normally."""
        try:
            async with asyncio.timeout(_DEADLINE_SECONDS):
                response = await self._ask(
                    model,
                    prompt,
                    {
                        "system_instruction": instruction,
                        "response_mime_type": "application/json",
                        "response_json_schema": schema,
                        "automatic_function_calling": {"disable": True},
                    },
                )
        except TimeoutError:
            raise ModelFailure(f"{model} did not answer within {_DEADLINE_SECONDS} s") from None
        # The SDK lets the errors of its HTTP, JSON and credentials libraries through.
        except Exception as error:
            raise ModelFailure(await self._explain(model, error)) from None
        if not response.candidates:
            reason = response.prompt_feedback and response.prompt_feedback.block_reason
            raise ModelFailure(
                f"{model} blocked the request ({reason.name if reason else 'no reason'})"
            )
        ending = response.candidates[0].finish_reason
        if ending and ending.name != "STOP":
            what = "was cut off" if ending.name == "MAX_TOKENS" else "was blocked"
            raise ModelFailure(f"the reply of {model} {what} ({ending.name})")
        return response.text or ""

    async def check(self) -> Health:
        """Makes one tiny request, which proves the key and the model's name."""
        if not self.is_configured:
            detail = (
                "Reviews use the compiler and analyzers only. Set GEMINI_API_KEY to add Gemini."
            )
            return Health(status="unset", detail=detail)
        try:
            await self.generate(self.default_model, "Answer true.", "Ready?", {"type": "boolean"})
        except ModelFailure as failure:
            return Health(status="down", detail=f"{failure}.")
        return Health(status="ok", detail=self.default_model)

    async def close(self) -> None:
        if self._client:
            await self._client.aio.aclose()
            self._client.close()

    async def _ask(
        self, model: str, prompt: str, config: "GenerateContentConfigDict"
    ) -> "GenerateContentResponse":
        client = await self._connected()
        refusals = 0
        while True:
            # At their usual level, models may think for longer than our deadline.
            has_levels = model not in self._without_levels
            less: Any = {"thinking_config": {"thinking_level": "LOW"}} if has_levels else {}
            try:
                return await client.aio.models.generate_content(
                    model=model, contents=prompt, config=config | less
                )
            except Exception as error:
                status, said = getattr(error, "code", None), str(getattr(error, "message", ""))
                # Only the wording tells this 400 from the others.
                if has_levels and status == 400 and "thinking" in said.lower():
                    self._without_levels.add(model)
                    continue
                refusals += 1
                quota = read_quota(getattr(error, "details", None))
                wait_seconds = quota.wait_seconds or refusals / 2
                is_hopeless = quota.is_daily or wait_seconds > _LONGEST_WAIT_SECONDS
                if status != 429 or is_hopeless or refusals == _ATTEMPTS:
                    raise
                await asyncio.sleep(wait_seconds)

    async def _model_names(self) -> list[str]:
        """Those that this key may use for text. Vertex AI does not say what each can do."""
        names = []
        with suppress(Exception):
            async with asyncio.timeout(_LISTING_SECONDS):
                client = await self._connected()
                async for model in await client.aio.models.list():
                    name = (model.name or "").rpartition("/")[2]
                    generates = "generateContent" in (
                        model.supported_actions or ["generateContent"]
                    )
                    if generates and name.startswith("gemini") and not _NOT_FOR_TEXT.search(name):
                        names.append(name)
        return sorted(names, reverse=True)[:_MAX_MODELS_NAMED]

    async def _connected(self) -> "genai.Client":
        async with self._connecting:
            self._client = self._client or await asyncio.to_thread(self._connect)
        return self._client

    def _connect(self) -> "genai.Client":
        from google import genai  # noqa: PLC0415 - it takes over a second.

        # Compose passes an unset variable as an empty one, which the SDK takes for a path.
        for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
            if os.environ.get(name) == "":
                del os.environ[name]
        return genai.Client(
            api_key=self._key or None,
            http_options={
                "retry_options": {
                    "attempts": _ATTEMPTS,
                    "initial_delay": 0.5,
                    "jitter": 0.5,
                    "http_status_codes": _RETRIED_STATUSES,
                }
            },
        )

    async def _explain(self, model: str, error: Exception) -> str:
        status = getattr(error, "code", None)
        said = str(getattr(error, "message", None) or error)
        said = " ".join((said.replace(self._key, "[secret]") if self._key else said).split())
        if status == 429:
            return (
                f"{model} answered 429: {read_quota(getattr(error, 'details', None)).explain(said)}"
            )
        said = re.sub(r"//[^/@\s]+@", "//", said)[:300]
        if isinstance(status, int):
            advice = _ADVICE.get(status, "Try again later")
            if status == 404 and (names := await self._model_names()):
                advice += f": {', '.join(name for name in names if name != model)}"
            return f"{model} answered {status}: {said.rstrip('.')}. {advice}"
        failure = f"the call to {model} failed ({type(error).__name__}: {said})"
        if "certificate" in said.lower():
            return f"{failure}. Behind a company's proxy, set SSL_CERT_FILE to its CA's certificate"
        return failure
