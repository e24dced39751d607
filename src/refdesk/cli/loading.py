"""Makes loading a command's modules cheaper."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Imports make many objects that last, which need never be searched for garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def leave_out_httpx_command() -> None:
    """httpx loads its own command line, with rich, click and Pygments, unless that fails."""
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
