"""Rows of small whole numbers, each packed into one integer so that one `sum` adds up every column."""

from collections.abc import Iterable
from struct import Struct


class Packing:
    def __init__(self, columns: int) -> None:
        self._layout = Struct(f"<{columns}i")
        # With these bits set, a negative column borrows nothing from its neighbour.
        self._signs = int.from_bytes(self._layout.pack(*[-(2**31)] * columns), "little")

    def pack(self, row: Iterable[int]) -> int:
        return (int.from_bytes(self._layout.pack(*row), "little") ^ self._signs) - self._signs

    def totals(self, packed_rows: Iterable[int]) -> tuple[int, ...]:
        total = sum(packed_rows, self._signs) ^ self._signs
        return self._layout.unpack(total.to_bytes(self._layout.size, "little"))
