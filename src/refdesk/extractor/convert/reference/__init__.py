"""Give the entries of a reference page one shape, whichever tool wrote them."""

from collections.abc import Callable

from turbohtml import Element

STEPS: tuple[Callable[[Element], None], ...] = ()


def shape_entries(body: Element, after_step: Callable[..., None] = lambda *_: None) -> None:
    for step in STEPS:
        step(body)
        after_step(step, body)
