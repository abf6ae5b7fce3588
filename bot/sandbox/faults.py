"""Delay and failures, injected into API calls."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass

from bot.sandbox.refusal import Refusal


@dataclass(eq=False, slots=True)
class Fault:
    method: str | None
    path: re.Pattern[str]
    answer: Refusal | None
    after: bool
    times: int | None
    rate: float
    hang: float
    action: Callable[[], object] | None
    hits: int = 0


class Faults:
    def __init__(self) -> None:
        self.delay = 0.0  # seconds added to every call
        self.random = random.Random(0)
        self._faults: list[Fault] = []

    def add(
        self,
        method: str | None = None,
        path: str = "",
        *,
        status: int | None = 502,
        message: str = "Server Error",
        headers: dict[str, str] | None = None,
        after: bool = False,
        times: int | None = None,
        rate: float | None = None,
        hang: float = 0,
        action: Callable[[], object] | None = None,
    ) -> Fault:
        """Spoil calls whose path this regular expression is found in: `times` of them, a `rate` of them, or all.

        The fault runs `action`, waits `hang` seconds and answers `status` (None lets the true answer through),
        before the call has taken effect or `after`.
        """
        answer = Refusal(status, message, headers=headers) if status else None
        fault = Fault(method, re.compile(path), answer, after, times, 1 if rate is None else rate, hang, action)
        self._faults.append(fault)
        return fault

    def clear(self) -> None:
        self._faults = []

    def draw(self, method: str, path: str) -> Fault | None:
        for fault in self._faults:
            matches = fault.method in (None, method) and fault.hits != fault.times and fault.path.search(path)
            if matches and self.random.random() < fault.rate:
                fault.hits += 1
                return fault
        return None
