"""A company's proxy: it wants a password, opens TLS, and alone knows the names under .example."""

import base64
import http.client
import ssl
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

URL = "http://gopher:p%40ss%20word@company-proxy:8080"
CONTAINERS = {
    "docs.example": "site",
    "downloads.example": "site",
    "engine.example": "site",
    "modules.example": "site",
    "packages.example": "site",
    "gemini.example": "gemini",
}
_LOGIN = "Basic " + base64.b64encode(b"gopher:p@ss word").decode()


class Handler(BaseHTTPRequestHandler):
    """Prints the host of each request, for the tests to read in the container's log."""

    protocol_version = "HTTP/1.1"
    tunnel_host = None

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_CONNECT(self):
        host = self.path.rpartition(":")[0]
        if self.admits(host):
            self.send_response(200)
            self.end_headers()
            self.request = self.server.tls.wrap_socket(self.connection, server_side=True)
            self.setup()
            self.tunnel_host, self.close_connection = host, False

    def do_GET(self):
        url = urlsplit(self.path)
        if not self.tunnel_host and not self.admits(url.hostname):
            return
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        container = CONTAINERS[self.tunnel_host or url.hostname]
        with closing(http.client.HTTPConnection(container, 8000)) as site:
            site.request(self.command, f"{url.path}?{url.query}".rstrip("?"), body, self.headers)
            response = site.getresponse()
            self.reply(response.status, response.read(), response.headers["content-type"])

    do_POST = do_GET

    def admits(self, host):
        print(host, flush=True)
        if self.headers["proxy-authorization"] != _LOGIN:
            self.reply(407, b"<p>Sign in to the company's proxy.</p>")
        elif host not in CONTAINERS:
            self.reply(503, b"<p>The company's proxy knows no such host.</p>")
        else:
            return True
        return False

    def reply(self, status, body, content_type="text/html"):
        self.send_response(status)
        if status == 407:
            self.send_header("proxy-authenticate", 'Basic realm="company"')
        self.send_header("content-type", content_type)
        self.send_header("content-length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    server = ThreadingHTTPServer(("0.0.0.0", 8080), Handler)
    server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.tls.load_cert_chain("/certificates/chain.pem", "/certificates/site.key")
    server.serve_forever()
