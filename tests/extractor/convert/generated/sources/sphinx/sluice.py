"""Token buckets for threads."""

from typing import overload

#: The longest wait, in seconds, when a call names none.
DEFAULT_TIMEOUT: float = 30.0


class Bucket:
    """A store of tokens that refills at a steady rate.

    :param rate: Tokens gained each second.
    :param burst: The most tokens held.

    .. versionchanged:: 2.1
       Safe to share between threads.
    """

    def __init__(self, rate: float, *, burst: int = 1): ...

    def take(self, cost: int = 1) -> float:
        """Wait for tokens, and return the seconds waited.

        :param cost: How many tokens to take.
        :raises ValueError: If *cost* is above the burst.

        .. versionadded:: 2.0
        """

    def try_take(self, cost: int = 1) -> bool:
        """Take tokens only if they are there.

        :param cost: How many tokens to take.
        :raises ValueError: If *cost* is above the burst.

        .. versionadded:: 2.0
        """

    def acquire(self) -> None:
        """Wait for one token.

        .. deprecated:: 2.3
           Use :meth:`take`.
        """

    @property
    def tokens(self) -> float:
        """The tokens held now."""


@overload
def parse_rate(text: str) -> float: ...
@overload
def parse_rate(text: None) -> None: ...
def parse_rate(text):
    """Read a rate as tokens each second.

    >>> parse_rate("120/min")
    2.0
    """


class Empty(TimeoutError):
    """No token came in time."""
