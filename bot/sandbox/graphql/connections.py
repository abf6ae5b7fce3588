from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.sandbox.refusal import Json, Refusal

T = TypeVar("T")
MAX_NODES = 100


def connection(
    items: Sequence[T],
    show: Callable[[T], Json],
    first: int | None = None,
    last: int | None = None,
    after: str | None = None,
) -> Json:
    size = last if first is None else first
    if size is None:
        raise Refusal(422, "You must provide a `first` or `last` value to properly paginate the connection.")
    if size > MAX_NODES:
        raise Refusal(422, f"Requesting {size} records on the connection exceeds the limit of {MAX_NODES} records.")
    start = int(after or 0) if last is None else max(int(after or 0), len(items) - size)
    end = min(len(items), start + size)
    page = {
        "hasNextPage": end < len(items),
        "hasPreviousPage": start > 0,
        "endCursor": str(end) if end > start else None,
    }
    return {"totalCount": len(items), "pageInfo": page, "nodes": [show(item) for item in items[start:end]]}
