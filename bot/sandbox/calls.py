"""The log of API calls."""

from dataclasses import dataclass
from typing import Any

import orjson


@dataclass(eq=False, slots=True, repr=False)
class Call:
    method: str
    path: str  # decoded, without /api/v3
    query: str
    route: str  # GitHub's template, such as /repos/{owner}/{repo}/issues
    time: float  # time.monotonic() on arrival
    status: int = 0  # 0 until answered
    body: bytes = b""
    response: bytes = b""
    is_write: bool = False  # changes a repository: neither a read, a GraphQL query nor a new token
    injected: bool = False  # a fault replaced the answer
    api_version: str | None = None

    def __repr__(self) -> str:
        return f"{self.method} {self.path}{'?' * bool(self.query)}{self.query} -> {self.status}"

    @property
    def json(self) -> Any:
        return orjson.loads(self.body) if self.body else None
