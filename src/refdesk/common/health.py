"""How a dependency is doing, for `/readyz` and the status page."""

from typing import Literal

from pydantic import BaseModel


class Health(BaseModel, frozen=True):
    """`unset` is an optional dependency that is not configured; only `down` is a fault."""

    status: Literal["ok", "down", "unset"]
    detail: str = ""
    replicas: int | None = None
