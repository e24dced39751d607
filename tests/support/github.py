"""A stand-in for GitHub's REST API and its raw host, for `NamedHosts`.

Paths, fields, media types and limits follow `api.github.com.json` in @octokit/openapi 24.0.0.
Redirects, `link` and rate-limit headers follow the recordings in @octokit/fixtures 23.1.2, and
GitHub's "Troubleshooting the REST API". The markup around a README follows saved replies. Fields
that refdesk has no use for, such as most URL templates, are left out.
"""

import json
import posixpath
import re
import time
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote, unquote, urlencode

from markdown_it import MarkdownIt

from tests.support.origin import Reply

API_HOST, RAW_HOST, WEB_HOST = "api.github.com", "raw.githubusercontent.com", "github.com"
_JSON = "application/json; charset=utf-8"
_SHA = "a" * 40
_MARKDOWN = MarkdownIt("commonmark").enable("table")


def _render(markdown):
    html = _MARKDOWN.render(markdown).replace("<p>", '<p dir="auto">')
    return re.sub(
        r'(?s)<pre><code class="language-(\w+)">(.*?)\n</code></pre>',
        r'<div class="highlight highlight-source-\1 notranslate position-relative overflow-auto" '
        r'dir="auto"><pre>\2</pre></div>',
        html,
    )


def _render_readme(path, markdown):
    """Relative links stay relative."""

    def heading(found):
        slug = re.sub(r"[^\w -]", "", found[2].lower()).replace(" ", "-")
        return (
            f'<div class="markdown-heading" dir="auto"><{found[1]} class="heading-element" '
            f'dir="auto">{found[2]}</{found[1]}><a id="user-content-{slug}" class="anchor" '
            f'aria-label="Permalink: {found[2]}" href="#{slug}"><svg class="octicon octicon-link" '
            'aria-hidden="true"><path d="m7 3"></path></svg></a></div>'
        )

    html = re.sub(r"<(h\d)>(.*?)</\1>", heading, _render(markdown))
    return (
        f'<div id="readme" class="md" data-path="{escape(path)}"><article class="markdown-body '
        f'entry-content container-lg" itemprop="text">{html}</article></div>'
    )


def post(number, login, body, day=4, **fields):
    """What issues, comments and reviews share. A deleted account's `user` is null."""
    user = login and {"login": login, "id": 1, "type": "User"}
    made = f"2024-01-{day:02}T10:00:00Z"
    common = {"id": number, "user": user, "body": body, "author_association": "NONE"}
    return common | {"created_at": made, "updated_at": made} | fields


def review(number, login, state, body="", day=5):
    """A pending review has not been submitted."""
    item = post(number, login, body, day, state=state, commit_id=_SHA)
    made = item.pop("created_at")
    return item | ({} if state == "PENDING" else {"submitted_at": made})


def release(tag, body, **fields):
    return {
        "id": 1,
        "tag_name": tag,
        "name": None,
        "body": body,
        "draft": False,
        "prerelease": False,
        "created_at": "2024-01-01T10:00:00Z",
        "published_at": "2024-02-01T10:00:00Z",
        "author": {"login": "builder"},
        "assets": [],
    } | fields


@dataclass
class Thread:
    """`pull` holds the fields that only a pull request has."""

    opener: dict
    comments: list = field(default_factory=list)
    pull: dict | None = None
    reviews: list = field(default_factory=list)
    review_comments: list = field(default_factory=list)


@dataclass
class Repository:
    """`refs` maps each ref to its files' texts, the default branch first. None is a submodule."""

    name: str
    refs: dict
    threads: dict = field(default_factory=dict)
    releases: list = field(default_factory=list)
    private: bool = False
    archived: bool = False
    old_name: str = ""

    @property
    def url(self):
        return f"https://{WEB_HOST}/{self.name}"

    def files_at(self, ref):
        return next(iter(self.refs.values())) if ref in (None, "HEAD") else self.refs.get(ref)


class GitHub:
    def __init__(self, proxy, *repositories):
        self.repositories = list(repositories)
        self.token = "stand-in-token"
        self.remaining = 60
        self.reset_seconds = 1800
        self.most_tree_entries = 100_000
        # Answers that replace the real one, for the paths that end so.
        self.faults = {}
        proxy.hosts |= {API_HOST: self.api, RAW_HOST: self.raw}

    def raw(self, request):
        for repository in self.repositories:
            for ref in ("HEAD", *repository.refs):
                path = unquote(request.path).removeprefix(f"/{repository.name}/{ref}/")
                if not repository.private and (text := repository.files_at(ref).get(path)):
                    return Reply(text, content_type="text/plain; charset=utf-8")
        return Reply("404: Not Found", 404, "text/plain; charset=utf-8")

    def api(self, request):
        for ending, fault in self.faults.items():
            if request.path.endswith(ending):
                return fault(request) if callable(fault) else fault
        credentials = request.headers["authorization"]
        if credentials not in (None, f"Bearer {self.token}"):
            return _error(401, "Bad credentials")
        if self.remaining:
            self.remaining -= 1
            reply = self._route(request, bool(credentials))
        else:
            reply = _error(403, "API rate limit exceeded.")
        reply.headers |= {
            "cache-control": "private, max-age=60, s-maxage=60",
            "x-ratelimit-limit": 60,
            "x-ratelimit-remaining": self.remaining,
            "x-ratelimit-reset": int(time.time() + self.reset_seconds),
            "x-ratelimit-resource": "core",
        }
        return reply

    def _route(self, request, is_trusted):
        asked = re.fullmatch(r"/(?:repos/([^/]+/[^/]+)|repositories/(\d+))(/.*)?", request.path)
        for number, repository in enumerate(self.repositories, 1000):
            if not asked or (repository.private and not is_trusted):
                continue
            by_id = f"https://{API_HOST}/repositories/{number}{asked[3] or ''}"
            if asked[1] == repository.old_name:
                target = by_id + f"?{urlencode(request.query)}" * bool(request.query)
                moved = json.dumps({"message": "Moved Permanently", "url": target})
                return Reply(moved, 301, _JSON, {"location": target})
            if asked[2] == str(number) or (asked[1] or "").lower() == repository.name.lower():
                answers = _Answers(repository, request, by_id, self.most_tree_entries)
                return answers.to(unquote(asked[3] or "").split("/")[1:]) or _error(404)
        return _error(404)


def _error(status, message="Not Found"):
    return Reply(json.dumps({"message": message, "status": str(status)}), status, _JSON)


class _Answers:
    def __init__(self, repository, request, own_url, most_tree_entries):
        self.repository, self.query, self.own_url = repository, request.query, own_url
        self.accept = request.headers["accept"]
        self.most_tree_entries = most_tree_entries

    def to(self, segments):
        threads, releases = self.repository.threads, self.repository.releases
        match segments:
            case []:
                return Reply.json(self._repository())
            case ["contents" | "readme" as kind, *path]:
                if (files := self.repository.files_at(self.query.get("ref"))) is None:
                    return _error(404, f"No commit found for the ref {self.query['ref']}")
                answer = self._contents if kind == "contents" else self._readme
                return answer(files, "/".join(path))
            case ["git", "trees", *name]:
                return self._tree(*"/".join(name).partition(":")[::2])
            case ["issues" | "pulls" as kind, number, *rest] if int(number) in threads:
                return self._thread(kind, int(number), threads[int(number)], rest)
            case ["releases"]:
                return self._page([self._release(x) for x in releases])
            case ["releases", "latest"]:
                found = [x for x in releases if not (x["prerelease"] or x["draft"])]
                return found and Reply.json(self._release(found[0]))
            case ["releases", "tags", *tag]:
                found = [x for x in releases if x["tag_name"] == "/".join(tag)]
                return found and Reply.json(self._release(found[0]))
        return None

    def _repository(self):
        return {
            "id": 1000,
            "name": self.repository.name.partition("/")[2],
            "full_name": self.repository.name,
            "owner": {"login": self.repository.name.partition("/")[0]},
            "private": self.repository.private,
            "html_url": self.repository.url,
            "description": "Boils <b>water</b> *fast*",
            "fork": False,
            "homepage": None,
            "language": None,
            "license": {"key": "mit", "name": "MIT License", "spdx_id": "MIT"},
            "stargazers_count": 1234,
            "default_branch": next(iter(self.repository.refs)),
            "archived": self.repository.archived,
            "pushed_at": "2024-03-01T10:00:00Z",
        }

    def _entry(self, path, kind, is_submodule=False):
        ref = self.query.get("ref") or next(iter(self.repository.refs))
        place = quote(f"{ref}/{path}")
        page = f"{self.repository.url}/{'tree' if kind == 'dir' else 'blob'}/{place}"
        raw = f"https://{RAW_HOST}/{self.repository.name}/{place}"
        return {
            "name": posixpath.basename(path),
            "path": path,
            "sha": _SHA,
            "size": 0,
            # A listing calls a submodule a file. One that is hosted elsewhere has no page.
            "type": kind,
            "html_url": None if is_submodule else page,
            "download_url": None if is_submodule or kind == "dir" else raw,
        }

    def _contents(self, files, path):
        if path in files:
            if "raw" in self.accept:
                return Reply(files[path], content_type=f"{self.accept}; charset=utf-8")
            return Reply.json(self._entry(path, "file") | {"encoding": "none", "content": ""})
        prefix, entries = f"{path}/" * bool(path), {}
        for file in sorted(x for x in files if x.startswith(prefix)):
            name, slash, _ = file.removeprefix(prefix).partition("/")
            is_submodule = not slash and files[file] is None
            entries[name] = self._entry(prefix + name, "dir" if slash else "file", is_submodule)
        return entries and Reply.json(list(entries.values())[:1000])

    def _readme(self, files, folder):
        for place in [folder] if folder else [".github", "", "docs"]:
            if (path := posixpath.join(place, "README.md")) in files:
                if "html" not in self.accept:
                    return self._contents(files, path)
                html = _render_readme(path, files[path])
                return Reply(html, content_type="application/vnd.github.html; charset=utf-8")
        return None

    def _tree(self, ref, folder):
        files, prefix = self.repository.files_at(ref), f"{folder}/" * bool(folder)
        entries = {}
        for file in sorted(x for x in files or () if x.startswith(prefix)):
            parts = file.removeprefix(prefix).split("/")
            for depth in range(1, len(parts)):
                entries["/".join(parts[:depth])] = ("040000", "tree")
            is_submodule = files[file] is None
            entries["/".join(parts)] = ("160000", "commit") if is_submodule else ("100644", "blob")
        tree = [
            {"path": path, "mode": mode, "type": kind, "sha": _SHA}
            for path, (mode, kind) in entries.items()
            if "recursive" in self.query or "/" not in path
        ]
        kept = tree[: self.most_tree_entries]
        return tree and Reply.json({"sha": _SHA, "tree": kept, "truncated": kept != tree})

    def _thread(self, kind, number, thread, rest):
        is_pull = thread.pull is not None
        url = f"{self.repository.url}/{'pull' if is_pull else 'issues'}/{number}"
        opener = {"state": "open", "labels": [], "milestone": None, "closed_at": None}
        opener |= self._written(thread.opener)
        opener |= {"number": number, "html_url": url, "comments": len(thread.comments)}
        match kind, rest:
            case "issues", []:
                return Reply.json(opener | ({"pull_request": {"html_url": url}} if is_pull else {}))
            case "issues", ["comments"]:
                return self._page([self._written(x) for x in thread.comments])
            case "pulls", [] if is_pull:
                counted = {
                    "review_comments": len(thread.review_comments),
                    "diff_url": f"{url}.diff",
                }
                return Reply.json(opener | counted | thread.pull)
            # The schema promises these two a rendering only under another media type.
            case "pulls", ["reviews"] if is_pull:
                return self._page(thread.reviews)
            case "pulls", ["comments"] if is_pull:
                return self._page(thread.review_comments)
        return None

    def _release(self, item):
        url = f"{self.repository.url}/releases/tag/{item['tag_name']}"
        return self._written(item) | {"html_url": url}

    def _written(self, item):
        is_rendered = item["body"] and re.search("full|html", self.accept)
        return item | ({"body_html": _render(item["body"])} if is_rendered else {})

    def _page(self, items):
        size, number = min(int(self.query.get("per_page", 30)), 100), int(self.query.get("page", 1))
        last = -(-len(items) // size)
        others = {"prev": number - 1, "first": 1} if number > 1 else {}
        others |= {"next": number + 1, "last": last} if number < last else {}
        links = (f'<{self.own_url}?per_page={size}&page={n}>; rel="{x}"' for x, n in others.items())
        body = json.dumps(items[(number - 1) * size : number * size])
        return Reply(body, 200, _JSON, {"link": ", ".join(links) or None})
