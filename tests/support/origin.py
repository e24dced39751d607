"""A loopback web server whose answers a test sets, and which remembers what it was asked."""

import json
import select
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    """`body` is text, bytes, or an iterator of bytes that is sent until the client leaves."""

    body: object = b""
    status: int = 200
    content_type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)

    @classmethod
    def json(cls, value, status=200):
        return cls(json.dumps(value), status, "application/json")


@dataclass
class Request:
    method: str
    target: str
    path: str
    query: dict
    headers: Message
    body: bytes
    connection: object

    def wait_for_hang_up(self, seconds=60):
        """Blocks until the client closes the connection, and says whether it did."""
        return bool(select.select([self.connection], [], [], seconds)[0])


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        parts = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        query = dict(parse_qsl(parts.query))
        request = Request(
            self.command, self.path, parts.path, query, self.headers, body, self.connection
        )
        self._send(self.server.answer(request))

    do_HEAD = do_POST = do_CONNECT = do_GET

    def _send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        headers = {"content-type": reply.content_type, **reply.headers}
        if isinstance(body, bytes):
            headers["content-length"], body = len(body), [body]
        else:
            headers["connection"] = "close"
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        for chunk in [] if self.command == "HEAD" else body:
            self.wfile.write(chunk)

    def log_message(self, *arguments):
        pass


class Origin(ThreadingHTTPServer):
    request_queue_size = 1024
    block_on_close = False

    def __init__(self, host="127.0.0.1", port=0):
        super().__init__((host, port), _Handler)
        self.host = f"{host}:{self.server_port}"
        self.url = f"http://{self.host}"
        self.routes = {}
        self.requests = []

    def server_bind(self):
        # HTTPServer would look up this machine's name here.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def serve(self, path, reply):
        """Sets the answer: a Reply, HTML, or a function from a Request to either. Gives the URL."""
        self.routes[path] = reply
        return self.url + path

    def requests_for(self, path):
        return [request for request in self.requests if request.path == path]

    def answer(self, request):
        self.requests.append(request)
        reply = self.routes.get(request.path) or self.routes.get("*") or Reply("Not here", 404)
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class Hang:
    """An answer that never comes. Its events say that the client arrived, and that it left."""

    def __init__(self):
        self.arrived = threading.Event()
        self.abandoned = threading.Event()

    def __call__(self, request):
        self.arrived.set()
        if request.wait_for_hang_up():
            self.abandoned.set()
        return Reply(status=504)


def delayed(seconds, reply):
    def answer(request):
        time.sleep(seconds)
        return reply(request) if callable(reply) else reply

    return answer


def article(marker="Gophers", paragraphs=4):
    """An ordinary page that has `marker` in its title and in every paragraph."""
    body = "".join(
        f"<p>{marker} dig tunnel number {number} in the spring, when the ground is soft, and they "
        "keep it dry by sloping each passage away from the nest.</p>"
        for number in range(paragraphs)
    )
    return (
        f'<!doctype html><html lang="en"><head><title>{marker}</title></head><body>'
        '<nav><a href="/">Home</a> <a href="/about">About this site</a></nav>'
        f"<main><article><h1>{marker}</h1>{body}</article></main></body></html>"
    )
