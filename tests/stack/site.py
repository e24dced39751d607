"""The web, for the stack tests: pages, script shells, a search engine and two packages."""

import tempfile
import threading
from dataclasses import replace
from pathlib import Path

from tests.support import searx
from tests.support.goproxy import GoProxy
from tests.support.origin import Origin, Reply, article, delayed
from tests.support.package_index import PackageIndex

SHELL = '<title>App</title><div id="root"></div><script>{script}</script>'
LOAD_LATE = "fetch('/page/Late?delay=3').then(r => r.text()).then(html => root.innerHTML = html)"
NEVER_REST = "setInterval(() => fetch('/page/Ping'), 200)"
GO_MODULE = "modules.example/burrow"
PYTHON_PACKAGE = "Burrow-Tools"


def serve(site):
    def page(request):
        """`/page/NAME?delay=SECONDS` is an article titled NAME."""
        html = article(request.path.rpartition("/")[2], int(request.query.get("paragraphs", 30)))
        return delayed(float(request.query.get("delay", 0)), html)(request)

    def hang(request):
        request.wait_for_hang_up()
        site.requests.append(replace(request, path="/abandoned"))
        return Reply(status=504)

    fill = f"document.getElementById('root').innerHTML = {article('Scripted')!r}"
    unlisted = ("/go/", "/simple/", "/files/")
    site.serve("*", lambda r: Reply(status=404) if r.path.startswith(unlisted) else page(r))
    site.serve("/hang", hang)
    site.serve("/missing", Reply(status=404))
    site.serve("/shell", SHELL.format(script=fill))
    site.serve("/late", SHELL.format(script=LOAD_LATE))
    site.serve("/chatty", SHELL.format(script=f"{fill}; {NEVER_REST}"))
    # A literal address would be followed without the browser.
    site.serve("/leave", lambda r: SHELL.format(script=f"location = new URL({r.query['to']!r})"))
    site.serve("/embed", lambda r: article() + f"<img src={r.query['src']!r}>")
    site.serve("/engine", searx.engine("http://site:8000"))
    site.serve("/count", lambda r: Reply.json(len(site.requests_for(r.query["path"]))))


def serve_go_module(site):
    with tempfile.TemporaryDirectory() as folder:
        source = "package burrow\n\n// Dig makes a tunnel.\nfunc Dig() {}\n"
        archive = GoProxy(Path(folder)).publish(GO_MODULE, "v1.0.0", {"burrow.go": source})
        for path in archive.parent.iterdir():
            site.serve(f"/go/{GO_MODULE}/@v/{path.name}", Reply(path.read_bytes()))


def serve_python_package(site):
    dig = 'def dig(depth: int) -> None:\n    """Makes a tunnel."""\n'
    with PackageIndex() as index:
        for version, text in (("1.0", f"{dig}def fill() -> None: ...\n"), ("2.0", dig)):
            index.publish(PYTHON_PACKAGE, version, {"burrow/__init__.py": text})
        site.routes |= index.routes


if __name__ == "__main__":
    with Origin("0.0.0.0", 8000) as site:
        serve(site)
        serve_go_module(site)
        serve_python_package(site)
        threading.Event().wait()
