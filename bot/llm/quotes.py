"""The text as the model gets it, and finding the model's quotes in it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from bot.text.blocks import Block, parse_blocks

_WORD = re.compile(r"\w+|[<>=≤≥]")
_SHORTEST_QUOTE = 8


def plain(text: str) -> str:
    """Letter case, punctuation, markup and line breaks do not count in a quote."""
    return "".join(f" {word}" for word in _WORD.findall(text.casefold()))


def is_quote(quote: str, words: str) -> bool:
    """`words` is from `plain`."""
    return len(quoted := plain(quote)) > _SHORTEST_QUOTE and f"{quoted} " in f"{words} "


class Visible:
    """Only what a reader sees as open work: no HTML comments, and nothing ticked or struck out."""

    def __init__(self, documents: Sequence[str]) -> None:
        self._blocks = [
            (place, block)
            for place, document in enumerate(documents)
            for block in parse_blocks(document)
            if not block.ticked and not block.struck
        ]
        self.text = "\n".join(_written(block) for _, block in self._blocks)
        words = [plain(block.text) for _, block in self._blocks]
        self._words, self._ends = "".join(words), list(accumulate(map(len, words)))

    def find(self, quote: str) -> tuple[int, Block] | None:
        """The document and the block in which the quote starts."""
        if not is_quote(quote, self._words):
            return None
        return self._blocks[bisect_right(self._ends, f"{self._words} ".index(f"{plain(quote)} "))]


def _written(block: Block) -> str:
    if block.kind == "heading":
        return f"\n{'#' * block.level} {block.text}"
    if block.kind == "item":
        return f"{'  ' * (block.level - 1)}- {block.text}"
    return f"```\n{block.text}\n```" if block.kind == "code" else block.text
