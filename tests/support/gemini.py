"""A stand-in for the Gemini API, with its wire format: `python -m tests.support.gemini PORT`."""

import json
import re
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "stand-in-key"
REMARK = {
    "line_number": 1,
    "category": "idiom",
    "principle": "Package comments",
    "comment": "Nothing says what this package is for.",
    "suggestion": "Describe it above the package clause.",
}
_ROUTE = re.compile(r"/v1\w*/models/([^/:]+):generateContent")


def text_reply(text, finish_reason="STOP"):
    content = {"role": "model", "parts": [{"text": text}]}
    return 200, {"candidates": [{"content": content, "finishReason": finish_reason}]}


def findings_reply(*remarks):
    return text_reply(json.dumps([REMARK | remark for remark in remarks]))


def error_reply(code, status, message):
    return code, {"error": {"code": code, "status": status, "message": message}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        status, reply = self.server.answer(self.path, self.headers["x-goog-api-key"], body)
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
            return error_reply(404, "NOT_FOUND", "That model is not found.")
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
