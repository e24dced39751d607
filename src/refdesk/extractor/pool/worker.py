"""A conversion worker: `python -m refdesk.extractor.pool.worker`, driven by `supervisor.py`.

A job is one line of JSON and then `size` bytes of body. The reply is a line with a length, and
then that much JSON. Not pickle, so that a page which subverts a parser gains nothing in the parent.
"""

import dataclasses
import gc
import hashlib
import json
import os
import sys
import traceback
from typing import Any

from refdesk.common.document import Document, Style
from refdesk.common.errors import RefdeskError
from refdesk.common.listing import SiteFile
from refdesk.extractor.convert import convert
from refdesk.extractor.listing import list_file, list_page
from refdesk.extractor.media import Media
from refdesk.extractor.obstacles import find_obstacle

if sys.platform == "linux":
    import resource

_MEMORY_LIMIT_BYTES = 1536 * 1024 * 1024
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_WARM_UP_PAGE = b"<title>Title</title><h1>Title</h1><p>Text.</p><pre>code</pre>"


def _convert(job: dict[str, Any], body: bytes) -> dict[str, Any]:
    url, folder = job["url"], job["folder"]
    document = convert(body, job["content_type"], url, Style(**job["style"]))
    media = Media(body, job["content_type"])
    return {
        "document": document,
        "revision": _revision(document),
        "obstacle": find_obstacle(media, url, document, job["route"], job["rendered"]),
        "listing": list_page(media, url, document, folder, job["language"]) if folder else None,
    }


def _list(job: dict[str, Any], body: bytes) -> dict[str, Any]:
    media = Media(body, job["content_type"])
    file = SiteFile(job["url"], job["kind"], modules=tuple(map(tuple, job["modules"])))
    return {"listing": list_file(media, file, job["folder"], job["language"])}


def _read_api(job: dict[str, Any], body: bytes) -> dict[str, Any]:
    # Most workers never need its Markdown parser.
    from refdesk.extractor.convert.apis import run_task  # noqa: PLC0415

    result = run_task(job["name"], job["parts"], body, job["arguments"])
    if not isinstance(result, Document):
        return {"data": result}
    listing = None
    if folder := job["folder"]:
        text = Media(result.text.encode(), "text/plain")
        listing = list_page(text, result.metadata.url, result, folder, job["language"])
    return {"document": result, "revision": _revision(result), "listing": listing}


def _revision(document: Document) -> str:
    return hashlib.sha256(document.text.encode()).hexdigest()[:16]


_TASKS = {"convert": _convert, "list": _list, "api": _read_api}


def _run_job(job: dict[str, Any], body: bytes) -> dict[str, Any]:
    try:
        return _TASKS[job["task"]](job, body)
    except RefdeskError as error:
        return {"error": error.to_json()}
    except Exception:
        return {"traceback": traceback.format_exc()}


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def main() -> None:
    if sys.platform == "linux":
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_LIMIT_BYTES, ceiling))
    convert(_WARM_UP_PAGE, "text/html", "", Style())
    # A page makes many objects and few cycles, so looking for those often is a waste.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A broken installation has shown its traceback by now. From here on, what a library prints
    # about a page must land neither among the replies nor in the log.
    replies = os.fdopen(os.dup(1), "wb")
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    while line := sys.stdin.buffer.readline():
        job = json.loads(line)
        outcome = _run_job(job, sys.stdin.buffer.read(job["size"]))
        reply = json.dumps(outcome, default=_fields, ensure_ascii=False).encode(errors="replace")
        replies.write(b"%d\n%b" % (len(reply), reply))
        replies.flush()


if __name__ == "__main__":
    main()
