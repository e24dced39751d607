"""A loopback proxy that forwards nothing and itself answers, over TLS, for real host names."""

import ssl
from contextlib import contextmanager

import pytest
import trustme

from refdesk.common import connections
from refdesk.extractor import service
from refdesk.extractor.fetch.guard import AddressGuard
from tests.support.origin import Origin, Reply


class NamedHosts(Origin):
    """`hosts` maps a name to its answer, as `Origin.serve` takes one."""

    def __init__(self):
        super().__init__()
        self.hosts = {}
        self.authority = trustme.CA()
        self._contexts = {}
        self.serve("*", self._by_host)

        class Handler(self.RequestHandlerClass):
            def do_CONNECT(self):
                self.send_response(200)
                self.end_headers()
                tls = self.server.context_for(self.path.rpartition(":")[0])
                plain = self.rfile
                self.request = tls.wrap_socket(self.connection, server_side=True)
                plain.close()
                self.setup()
                self.close_connection = False

            def finish(self):
                super().finish()
                self.request.close()

        self.RequestHandlerClass = Handler

    def context_for(self, host):
        if host not in self._contexts:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self.authority.issue_cert(host).configure_cert(context)
            self._contexts[host] = context
        return self._contexts[host]

    def asked_of(self, host):
        return [request for request in self.requests if request.headers["host"] == host]

    def _by_host(self, request):
        answer = self.hosts.get(request.headers["host"]) or Reply("Not here", 404)
        return answer(request) if callable(answer) else answer


@contextmanager
def named_hosts():
    """Extractors that start meanwhile resolve no name, and send every request to the proxy."""

    async def resolve(host):
        raise OSError

    with NamedHosts() as proxy, pytest.MonkeyPatch.context() as patch:
        trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        proxy.authority.configure_trust(trusting)
        patch.setattr(connections, "tls_context", lambda: trusting)
        patch.setattr(service, "AddressGuard", lambda hosts: AddressGuard(hosts, resolve))
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            patch.setenv(name, proxy.url)
        for name in ("NO_PROXY", "no_proxy"):
            patch.delenv(name, raising=False)
        yield proxy
