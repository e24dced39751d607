"""A stand-in for the Stack Exchange API, for `NamedHosts`.

Headers, the wrapper and the items' fields follow the recordings in the specs of
github.com/raysrashmi/ruby-stackoverflow. `withbody`, `site`, the limits and the escaping of "safe"
filters follow the API's documentation. The throttle's errors are as its users have reported them.
"""

import gzip
import json
import re
import time
from urllib.parse import unquote

from tests.support.origin import Reply

API_HOST = "api.stackexchange.com"
_JANUARY_3 = 1704276000


def item(name, body, score=0, day=3, **fields):
    """A deleted account keeps a name and nothing else."""
    owner = {"user_type": "registered", "user_id": 1, "reputation": 1, "display_name": name}
    owner = owner if name else {"user_type": "does_not_exist", "display_name": "user59"}
    made = _JANUARY_3 + (day - 3) * 86400
    return {"owner": owner, "score": score, "creation_date": made, "body": body} | fields


def _safe(text):
    named = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
    return re.sub("[&<>\"'\xa0-\xff]", lambda x: named.get(x[0]) or f"&#{ord(x[0])};", text)


def _reply(wrapper, status=200):
    headers = {"content-encoding": "gzip", "cache-control": "private"}
    body = gzip.compress(json.dumps(wrapper).encode(), 1)
    return Reply(body, status, "application/json; charset=utf-8", headers)


def _error(number, name, message):
    return _reply({"error_id": number, "error_message": message, "error_name": name}, 400)


class StackExchange:
    def __init__(self, proxy, site="stackoverflow.com"):
        self.site = site
        self.questions, self.answers, self.comments = [], [], []
        self.remaining = 300
        # The seconds that each reply of a method, such as "posts/comments", asks for.
        self.backoffs = {}
        self._not_before = {}
        self.violations = 0
        proxy.hosts[API_HOST] = self.api

    def api(self, request):
        query = request.query
        asked = re.fullmatch(r"/2\.3/(\w+)/([\d;]+)(/\w+)?", unquote(request.path))
        ids, size = [int(x) for x in asked[2].split(";")], int(query.get("pagesize", 30))
        method, number = asked[1] + (asked[3] or ""), int(query.get("page", 1))
        if not self.remaining:
            wait = "too many requests from this IP, more requests available in 46472 seconds"
            return _error(502, "throttle_violation", wait)
        if time.monotonic() < self._not_before.get(method, 0):
            self.violations += 1
            return _error(502, "throttle_violation", "Violation of backoff parameter")
        is_known = query.get("filter", "default") in ("default", "withbody")
        if query.get("site") != self.site or size > 100 or len(ids) > 100 or not is_known:
            return _error(400, "bad_parameter", "site, pagesize, ids or filter")
        items, key = {
            "questions": (self.questions, "question_id"),
            "answers": (self.answers, "answer_id"),
            "questions/answers": (self.answers, "question_id"),
            "posts/comments": (self.comments, "post_id"),
        }[method]
        order = "score" if query.get("sort") == "votes" else "creation_date"
        found = [x for x in items if x[key] in ids]
        found.sort(key=lambda x: x[order], reverse=query.get("order") != "asc")
        self.remaining -= 1
        wrapper = {
            "items": [self._shown(x, query) for x in found[(number - 1) * size : number * size]],
            "has_more": len(found) > number * size,
            "quota_max": 300,
            "quota_remaining": self.remaining,
        }
        if seconds := self.backoffs.get(method):
            wrapper["backoff"], self._not_before[method] = seconds, time.monotonic() + seconds
        return _reply(wrapper)

    def _shown(self, one, query):
        one = one | {"owner": one["owner"] | {"display_name": _safe(one["owner"]["display_name"])}}
        if "title" in one:
            number = one["question_id"]
            one["title"] = _safe(one["title"])
            one["link"] = f"https://{self.site}/questions/{number}/a-slug"
            one["answer_count"] = sum(x["question_id"] == number for x in self.answers)
        if query.get("filter") != "withbody":
            del one["body"]
        return one
