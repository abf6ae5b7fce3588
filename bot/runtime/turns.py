"""Lanes that wait for a worker. Repositories take turns, so that one's backlog delays no other."""

import re
from collections.abc import Iterable


class Turns:
    def __init__(self) -> None:
        self._waiting: dict[str, dict[str, None]] = {}  # by repository; both in the order of their turns

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, lanes: Iterable[str]) -> None:
        for lane in lanes:
            self._waiting.setdefault(re.split("[#:]", lane)[0], {})[lane] = None

    def take(self, count: int) -> list[str]:
        taken: list[str] = []
        while self._waiting and len(taken) < count:
            lanes = self._waiting.pop(repository := next(iter(self._waiting)))
            taken.append(next(iter(lanes)))
            del lanes[taken[-1]]
            if lanes:
                self._waiting[repository] = lanes
        return taken
