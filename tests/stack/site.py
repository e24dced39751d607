"""The web, for the stack tests: pages, a script shell, redirects and a search engine."""

import threading
from dataclasses import replace

from tests.support import searx
from tests.support.origin import Origin, Reply, article, delayed

SHELL = '<title>App</title><div id="root"></div><script>{script}</script>'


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
    site.serve("*", page)
    site.serve("/hang", hang)
    site.serve("/missing", Reply(status=404))
    site.serve("/shell", SHELL.format(script=fill))
    site.serve("/leave", lambda r: SHELL.format(script=f"location = {r.query['to']!r}"))
    site.serve("/embed", lambda r: article() + f"<img src={r.query['src']!r}>")
    site.serve("/engine", searx.engine("http://site:8000"))
    site.serve("/count", lambda r: Reply.json(len(site.requests_for(r.query["path"]))))


if __name__ == "__main__":
    with Origin("0.0.0.0", 8000) as site:
        serve(site)
        threading.Event().wait()
