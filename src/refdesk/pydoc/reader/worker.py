"""The reader's child process. It answers each line of JSON with a length and then JSON."""

import gc
import json
import sys
import warnings
from typing import Any

from pydantic import TypeAdapter

from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.reader import entries, queries, recent, typeshed
from refdesk.pydoc.reader.api import Sources

if sys.platform == "linux":
    import resource

_MEMORY_LIMIT_BYTES = 2 * 2**30
# Each import or alias on the way to a name takes some ten frames.
_MAX_FRAMES = 5000
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_JSON: TypeAdapter[Any] = TypeAdapter(Any)


def answer(request: dict[str, Any]) -> object:
    if request["ask"] == "standard_names":
        return typeshed.standard_names()
    sources = Sources.model_validate(request["sources"])
    if request["ask"] == "entries":
        return entries.list_entries(sources, request["top"])
    with recent.resolver_for(sources) as resolver:
        if request["ask"] == "read":
            return queries.read(resolver, request["modules"], request["members"])
        options = request["with_source"], request["with_members"]
        return queries.look_up(resolver, request["dotted"], *options)


def _reply(request: dict[str, Any]) -> tuple[bytes, bytes]:
    try:
        return b"ok", _JSON.dump_json(answer(request), exclude_defaults=True)
    except RefdeskError as error:
        return b"error", _JSON.dump_json(error.to_json())
    except RecursionError:
        message = "This code nests or refers to itself too deeply to be read. Read its source."
        return b"error", _JSON.dump_json(RefdeskError(Code.TOO_LARGE, message).to_json())


def main() -> None:
    if sys.platform == "linux":
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_LIMIT_BYTES, ceiling))
    sys.setrecursionlimit(_MAX_FRAMES)
    # Parsing a package's string warns about its invalid escapes.
    warnings.simplefilter("ignore")
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 2, 2)
    while line := sys.stdin.buffer.readline():
        status, reply = _reply(json.loads(line))
        sys.stdout.buffer.writelines([b"%s %d\n" % (status, len(reply)), reply])
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
