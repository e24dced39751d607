"""An API's replies, and checks on their values.

Workers do without pydantic. A value of the wrong type raises, and the page is read instead.
"""

import json
from collections import defaultdict
from typing import Any

from refdesk.extractor.convert.declared_text import clean

Json = dict[str, Any]


class Replies:
    """Several replies may have one name: the pages of a list."""

    def __init__(self, parts: list[tuple[str, int]], body: bytes) -> None:
        self._bodies: dict[str, list[bytes]] = defaultdict(list)
        start = 0
        for name, size in parts:
            self._bodies[name].append(body[start : start + size])
            start += size

    def has(self, name: str) -> bool:
        return bool(self._bodies[name])

    def text(self, name: str) -> str:
        return self._bodies[name][0].decode("utf-8-sig", "replace")

    def object(self, name: str) -> Json:
        return _object(json.loads(self._bodies[name][0]))

    def items(self, name: str, key: str = "") -> list[Json]:
        """The objects on all pages. Each page is an array, or has one under `key`."""
        pages = map(json.loads, self._bodies[name])
        return [item for page in pages for item in objects(page[key] if key else page)]


def objects(value: Any) -> list[Json]:
    if not isinstance(value, list):
        raise TypeError("not an array")
    return [_object(item) for item in value]


def _object(value: Any) -> Json:
    if not isinstance(value, dict):
        raise TypeError("not an object")
    return value


def string(value: Any) -> str:
    """For a field that the API promises."""
    if not isinstance(value, str):
        raise TypeError("not a string")
    return clean(value)


def optional(value: Any, key: str = "") -> str:
    """For a field that may be null, or that a publisher wrote. An object gives its `key`."""
    value = value.get(key) if isinstance(value, dict) else value
    return clean(value).strip() if isinstance(value, str) else ""


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def day(timestamp: Any) -> str:
    return optional(timestamp)[:10]
