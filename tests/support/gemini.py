"""A stand-in for the Gemini API, with its wire format: `python -m tests.support.gemini PORT`."""

import json
import re
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

KEY = "stand-in-key"
REMARK = {
    "line_number": 1,
    "category": "idiom",
    "principle": "Package comments",
    "comment": "Nothing says what this package is for.",
    "suggestion": "Describe it above the package clause.",
}
# Each model's methods. The list is paged, and not all that it holds can review code.
MODELS = {
    "gemini-2.5-flash": ["generateContent", "countTokens"],
    "gemini-2.5-flash-preview-tts": ["countTokens", "generateContent"],
    "gemini-embedding-001": ["embedContent"],
    "gemini-3.8-flash": ["generateContent", "countTokens"],
    "gemini-4-hydrogen": ["generateContent", "countTokens"],
}
_PAGE_SIZE = 3
_ROUTE = re.compile(r"/v1\w*/models/([^/:]+):generateContent")


def thinking_level(request):
    """The API takes a field's name in either spelling, and the SDK sends this one unconverted."""
    config = request.get("generationConfig", {}).get("thinkingConfig", {})
    return config.get("thinkingLevel") or config.get("thinking_level")


def text_reply(text, finish_reason="STOP"):
    content = {"role": "model", "parts": [{"text": text}]}
    return 200, {"candidates": [{"content": content, "finishReason": finish_reason}]}


def findings_reply(*remarks):
    return text_reply(json.dumps([REMARK | remark for remark in remarks]))


def error_reply(code, status, message):
    return code, {"error": {"code": code, "status": status, "message": message}}


def quota_reply(period, retry_in, retry_seconds):
    """`period` is "Day" or "Minute". The shape is that of replies quoted in public bug reports."""
    metric = "generativelanguage.googleapis.com/generate_content_free_tier_requests"
    status, body = error_reply(
        429,
        "RESOURCE_EXHAUSTED",
        "You exceeded your current quota, please check your plan and billing details. For more "
        "information on this error, head to: https://ai.google.dev/gemini-api/docs/rate-limits. "
        "To monitor your current usage, head to: https://ai.dev/rate-limit. \n* Quota exceeded "
        f"for metric: {metric}, limit: 20, model: gemini-4-hydrogen\nPlease retry in {retry_in}.",
    )
    quota = f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"
    body["error"]["details"] = [
        {"@type": "type.googleapis.com/google.rpc.Help", "links": []},
        {
            "@type": "type.googleapis.com/google.rpc.QuotaFailure",
            "violations": [{"quotaMetric": metric, "quotaId": quota, "quotaValue": "20"}],
        },
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{retry_seconds}s"},
    ]
    return status, body


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        start = int(parse_qs(urlsplit(self.path).query).get("pageToken", [0])[0])
        models = [
            {"name": f"models/{name}", "supportedGenerationMethods": methods}
            for name, methods in MODELS.items()
        ]
        end = start + _PAGE_SIZE
        more = {"nextPageToken": str(end)} if models[end:] else {}
        self._send(200, {"models": models[start:end], **more})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self._send(*self.server.answer(self.path, self.headers["x-goog-api-key"], body))

    def _send(self, status, reply):
        payload = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        with suppress(OSError):
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *arguments):
        pass


class Gemini(ThreadingHTTPServer):
    """Gives each of `replies` in turn, and then the last again. A reply may be a function."""

    block_on_close = False

    def __init__(self, host="127.0.0.1", port=0, key=KEY):
        """With no `key`, any is accepted."""
        super().__init__((host, port), _Handler)
        self.url = f"http://{host}:{self.server_port}"
        self.key = key
        self.replies = [findings_reply({})]
        self.requests = []

    def answer(self, path, key, body):
        route = _ROUTE.fullmatch(path)
        self.requests.append({"model": route and route[1], **body})
        if self.key and key != self.key:
            return error_reply(400, "INVALID_ARGUMENT", f"API key not valid: {key}")
        if not route or not route[1].startswith("gemini-"):
            message = (
                f"models/{route and route[1]} is not found for API version v1, or is not supported "
                "for generateContent. Call ListModels to see the list of available models and "
                "their supported methods."
            )
            return error_reply(404, "NOT_FOUND", message)
        if route[1].startswith("gemini-2") and thinking_level(body):
            message = "Thinking level is not supported for this model."
            return error_reply(400, "INVALID_ARGUMENT", message)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply() if callable(reply) else reply

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


if __name__ == "__main__":
    # In a container, the caller is on another address.
    Gemini(sys.argv[2] if sys.argv[2:] else "0.0.0.0", int(sys.argv[1]), key=None).serve_forever()
