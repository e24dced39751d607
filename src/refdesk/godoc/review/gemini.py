"""Asks Gemini for JSON, and turns every way that can go wrong into one error."""

import asyncio
import os
from typing import TYPE_CHECKING, Any

from refdesk.common.settings import Settings

if TYPE_CHECKING:
    from google import genai

DEFAULT_MODEL = "gemini-4-hydrogen"
_DEADLINE_SECONDS = 60
_ATTEMPTS = 3
_VERTEX_SWITCHES = ("GOOGLE_GENAI_USE_ENTERPRISE", "GOOGLE_GENAI_USE_VERTEXAI")
_ADVICE = {
    400: "Check GEMINI_API_KEY and the model's name",
    401: "Check GEMINI_API_KEY",
    403: "Check GEMINI_API_KEY",
    404: "Set GEMINI_MODEL or model_name to a current model",
    429: "The quota is used up, so try again later",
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

    async def generate(
        self, model: str, instruction: str, prompt: str, schema: dict[str, Any]
    ) -> str:
        """The whole text of a reply that ended normally."""
        try:
            async with asyncio.timeout(_DEADLINE_SECONDS):
                client = await self._connected()
                response = await client.aio.models.generate_content(
                    model=model,
                    contents=prompt,
                    config={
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
            raise ModelFailure(self._explain(model, error)) from None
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

    async def close(self) -> None:
        if self._client:
            await self._client.aio.aclose()
            self._client.close()

    async def _connected(self) -> "genai.Client":
        async with self._connecting:
            self._client = self._client or await asyncio.to_thread(self._connect)
        return self._client

    def _connect(self) -> "genai.Client":
        from google import genai

        return genai.Client(
            api_key=self._key or None,
            http_options={
                "retry_options": {"attempts": _ATTEMPTS, "initial_delay": 0.5, "jitter": 0.5}
            },
        )

    def _explain(self, model: str, error: Exception) -> str:
        status = getattr(error, "code", None)
        said = str(getattr(error, "message", None) or error)
        said = " ".join((said.replace(self._key, "[secret]") if self._key else said).split())[:300]
        if isinstance(status, int):
            advice = _ADVICE.get(status, "Try again later")
            return f"{model} answered {status}: {said.rstrip('.')}. {advice}"
        return f"the call to {model} failed ({type(error).__name__}: {said})"
