"""A small shop's API. The speed benchmark reviews this text, and nothing runs it."""

import logging
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Self
from uuid import UUID, uuid4

from fastapi import (
    APIRouter,
    BackgroundTasks,
    Depends,
    FastAPI,
    HTTPException,
    Query,
    Request,
    Response,
    status,
)
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field, computed_field, field_validator, model_validator

logger = logging.getLogger(__name__)


class State(StrEnum):
    OPEN = "open"
    PAID = "paid"
    SHIPPED = "shipped"


class Line(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    article: str = Field(min_length=3, max_length=20)
    quantity: int = Field(gt=0, le=100)
    price: Decimal = Field(ge=0, decimal_places=2)

    @field_validator("article")
    @classmethod
    def in_capitals(cls, value: str) -> str:
        return value.upper()


class NewOrder(BaseModel):
    customer: str = Field(description="The customer's number")
    lines: list[Line] = Field(min_length=1)
    note: str | None = None

    @model_validator(mode="after")
    def without_repeats(self) -> Self:
        if len({line.article for line in self.lines}) < len(self.lines):
            raise ValueError("Each article may appear only once.")
        return self


class Order(NewOrder):
    id: UUID = Field(default_factory=uuid4)
    state: State = State.OPEN
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @computed_field
    @property
    def total(self) -> Decimal:
        return sum((line.price * line.quantity for line in self.lines), Decimal(0))


class Change(BaseModel):
    state: State | None = None
    note: str | None = None


class Page(BaseModel):
    orders: list[Order]
    count: int


class AlreadyShippedError(Exception):
    pass


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.orders = {}
    app.state.token = secrets.token_urlsafe(32)
    yield
    logger.info("Stopping with %d orders", len(app.state.orders))


def stored_orders(request: Request) -> dict[UUID, Order]:
    return request.app.state.orders


Orders = Annotated[dict[UUID, Order], Depends(stored_orders)]
Credentials = Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]


def check_token(request: Request, credentials: Credentials) -> None:
    if not secrets.compare_digest(credentials.credentials, request.app.state.token):
        raise HTTPException(status.HTTP_401_UNAUTHORIZED, headers={"WWW-Authenticate": "Bearer"})


def existing_order(order_id: UUID, orders: Orders) -> Order:
    if order_id not in orders:
        raise HTTPException(status_code=status.HTTP_404_NOT_FOUND, detail="No such order.")
    return orders[order_id]


Existing = Annotated[Order, Depends(existing_order)]
router = APIRouter(prefix="/orders", tags=["orders"], dependencies=[Depends(check_token)])


def confirm(order: Order) -> None:
    logger.info("Confirmed %s", order.model_dump_json(include={"id", "customer"}))


@router.post("", status_code=status.HTTP_201_CREATED)
async def create(new: NewOrder, orders: Orders, tasks: BackgroundTasks, reply: Response) -> Order:
    order = Order.model_validate(new.model_dump())
    orders[order.id] = order
    tasks.add_task(confirm, order)
    reply.headers["Location"] = f"/orders/{order.id}"
    return order


@router.get("", response_model_exclude_none=True)
async def search(
    orders: Orders,
    state: State | None = None,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(gt=0, le=200)] = 50,
) -> Page:
    found = [order for order in orders.values() if state in (None, order.state)]
    found.sort(key=lambda order: order.created_at, reverse=True)
    return Page(orders=found[offset : offset + limit], count=len(found))


@router.get("/export")
async def export(orders: Orders) -> StreamingResponse:
    lines = (f"{order.model_dump_json()}\n" for order in list(orders.values()))
    return StreamingResponse(lines, media_type="application/x-ndjson")


@router.get("/{order_id}")
async def read(order: Existing) -> Order:
    return order


@router.patch("/{order_id}")
async def update(order: Existing, change: Change, orders: Orders) -> Order:
    if order.state is State.SHIPPED:
        raise AlreadyShippedError(order.id)
    orders[order.id] = order.model_copy(update=change.model_dump(exclude_unset=True))
    return orders[order.id]


@router.delete("/{order_id}", status_code=status.HTTP_204_NO_CONTENT)
async def cancel(order: Existing, orders: Orders) -> None:
    if order.state is State.SHIPPED:
        raise AlreadyShippedError(order.id)
    del orders[order.id]


app = FastAPI(title="Orders", version="1.0.0", lifespan=lifespan)
app.include_router(router)
app.add_middleware(
    CORSMiddleware,
    allow_origins=["https://shop.example"],
    allow_methods=["GET", "POST", "PATCH", "DELETE"],
    allow_headers=["Authorization"],
)


@app.exception_handler(AlreadyShippedError)
async def explain_conflict(request: Request, error: AlreadyShippedError) -> JSONResponse:
    logger.warning("Refused %s %s", request.method, request.url.path)
    return JSONResponse(
        status_code=status.HTTP_409_CONFLICT,
        content={"detail": f"Order {error} has been shipped."},
    )


@app.middleware("http")
async def add_timing(request: Request, call_next) -> Response:
    started = time.perf_counter()
    response = await call_next(request)
    response.headers["Server-Timing"] = f"app;dur={(time.perf_counter() - started) * 1000:.1f}"
    return response


@app.get("/health", include_in_schema=False)
async def health(orders: Orders) -> dict[str, int]:
    return {"orders": len(orders)}
