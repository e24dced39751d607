"""The steps that do ahead of time what would slow a first call down."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple


class Step(NamedTuple):
    label: str
    run: Callable[[], Awaitable[object]]
