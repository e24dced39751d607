"""The work that is done on the replies of sites' APIs. `extractor/sites` requests them."""

import json
from collections.abc import Callable
from typing import Any

from refdesk.common.document import Document
from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.convert.apis import (
    github_documents,
    github_folder,
    github_releases,
    github_thread,
    npm,
    pypi,
    stack_exchange,
)
from refdesk.extractor.convert.apis.replies import Replies
from refdesk.extractor.convert.limits import within_limits


def _pick(replies: Replies, keys: list[str]) -> Any:
    """A reply with only these keys, at any depth, which is small enough for the event loop."""
    return json.loads(
        replies.text("reply"), object_hook=lambda x: {key: x[key] for key in keys if key in x}
    )


_TASKS: dict[str, Callable[..., Any]] = {
    "pick": _pick,
    "github folder": github_folder.write,
    "github releases": github_releases.write,
    "github thread": github_thread.write,
    "github tree": github_documents.in_tree,
    "github readme": github_documents.linked_from_readme,
    "npm page": npm.write,
    "npm links": npm.links_of,
    "pypi page": pypi.write,
    "pypi links": pypi.links_of,
    "stack exchange": stack_exchange.write,
}


def run_task(name: str, parts: list[tuple[str, int]], body: bytes, arguments: Any) -> Any:
    """A Document, or plain data. `parts` gives the name and size of each reply in `body`."""
    task = _TASKS[name]
    try:
        result = task(Replies(parts, body), **arguments)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RuntimeError) as e:
        message = "The reply was not in the documented form."
        raise RefdeskError(Code.UNSUPPORTED_CONTENT, message) from e
    return within_limits(result) if isinstance(result, Document) else result
