"""A stand-in for Byparr, with its wire format. `python -m tests.support.byparr` serves Chromium."""

import json
import os
import shutil
import sys
import threading
import time

from tests.support.origin import Origin, Reply


def solved(url, response, content_type="text/html", status=200):
    now = int(time.time() * 1000)
    solution = {
        "url": url,
        "status": status,
        "headers": {},
        "cookies": [],
        "userAgent": "Mozilla/5.0",
        "response": response,
        "contentType": content_type,
    }
    envelope = {"status": "ok", "message": "Success", "version": "3.0.4"}
    return Reply.json(envelope | {"solution": solution, "startTimestamp": now, "endTimestamp": now})


def in_chromium(url, timeout_seconds):
    """As Byparr does: a new browser for each request, and a wait for the network to fall silent."""
    from playwright.sync_api import Error, TimeoutError, sync_playwright

    proxy = {"server": server} if (server := os.environ.get("PROXY_SERVER")) else None
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), proxy=proxy)
        try:
            page = browser.new_page()
            page.goto(url, wait_until="networkidle", timeout=timeout_seconds * 1000)
            return solved(page.url, page.content())
        except TimeoutError:
            return Reply.json({"detail": "Timed out while solving the challenge"}, 408)
        except Error as error:
            return Reply.json({"detail": error.message}, 502)
        finally:
            browser.close()


class Byparr(Origin):
    """`render(url, timeout_seconds)` gives the Reply, and a test may replace it."""

    def __init__(self, host="127.0.0.1", port=0):
        super().__init__(host, port)
        self.render = in_chromium
        self.urls = []
        self.serve("/v1", self._solve)
        self.serve("/docs", "<title>FastAPI - Swagger UI</title>")

    def _solve(self, request):
        command = json.loads(request.body)
        timeout = command.get("maxTimeout", command.get("max_timeout", 60))
        self.urls.append(command["url"])
        return self.render(command["url"], timeout if timeout < 1000 else timeout / 1000)


if __name__ == "__main__":
    with Byparr(sys.argv[1], int(sys.argv[2])):
        threading.Event().wait()
