"""Which task a phrase is about, by the words that they share. Words that most tasks have count for little."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from bot.extract.grammar import stems
from bot.tasks.breakdown.draft import Draft

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_IDENTIFIER = re.compile(r"`([^`\n]{2,60})`|\b([A-Z][a-z]+(?:[A-Z][a-z]+)+|[a-z]+(?:_[a-z]+)+)\b")
_EMPTY = stems(
    "add implement create build make let allow support provide ensure enable write define meet set use"
    " able user system app application new basic"
    " existing feature requirements work need want should following will up type"
)


def terms(text: str) -> frozenset[str]:
    return stems(_CAMEL.sub(" ", text[:3_000]).replace("_", " ")) - _EMPTY


def identifiers(text: str) -> set[str]:
    return {quoted or bare for quoted, bare in _IDENTIFIER.findall(text)}


class Matcher:
    def __init__(self, drafts: Sequence[Draft]) -> None:
        self._names = {draft: terms(draft.name) for draft in drafts}
        self._texts = {draft: terms(draft.text) for draft in drafts}
        counts = Counter(term for found in self._texts.values() for term in found)
        self._weights = {term: math.log(1 + (len(drafts) + 1) / count) for term, count in counts.items()}
        self._unknown = math.log(len(drafts) + 2)

    def weight(self, words: frozenset[str]) -> float:
        return sum(self._weights.get(word, self._unknown) for word in sorted(words))

    def best(self, text: str, among: Sequence[Draft], at_least: float) -> Draft | None:
        """`at_least` is the share of the text's words that the task must have. Words of its name count most."""
        words = terms(text)
        needed = self.weight(words) * at_least
        best, highest = None, 0.0
        for draft in among:
            if (shared := words & self._texts[draft]) and (weight := self.weight(shared)) >= needed:
                score = weight + self.weight(words & self._names[draft])
                if score > highest:
                    best, highest = draft, score
        return best

    def shared(self, one: Draft, other: Draft) -> float:
        return self.weight(self._names[one] & self._texts[other])
