"""What terms have in common: a meaning, a group of the lexicon, a run of letters, or a word in title and prose alike.

The models learn a weight for each such trait, and a term's weight is the sum over its traits. So a word that no
labelled issue holds gets a weight too, and none of this is needed at run time.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer

from bot.route.signals import form
from training.routes.rows import VECTORS, lexicon

# How much each kind of trait counts beside the term itself, in the title and in the prose.
MEANING = {"t": 1.0, "p": 0.55}
GROUP = {"t": 0.8, "p": 0.4}
WORD = {"t": 0.7, "p": 0.7}
LETTERS = 0.5  # in the title only
EVERYDAY_SHARE = 0.05  # the meaning of a word that this share of issues holds counts half

Matrix = Any


def basis(common: list[str], counts: Counter[str], issues: int) -> tuple[list[str], Matrix]:
    """Every term, and a row of traits for each. The first terms, and the first traits, are the `common` ones."""
    terms = list(dict.fromkeys([*common, *(f"{part} {word}" for part in MEANING for word in _meanings())]))
    traits = [{f"0 {at:06}": 1.0} if at < len(common) else {} for at in range(len(terms))]
    for term, own in zip(terms, traits, strict=True):
        part, _, word = term.partition(" ")
        if part in MEANING and word in _meanings():
            rarity = EVERYDAY_SHARE / (EVERYDAY_SHARE + counts[f"p {word}"] / issues)
            own |= _traits(part, word, MEANING[part] * rarity * _meanings()[word])
    return terms, DictVectorizer().fit_transform(traits)


def _traits(part: str, word: str, meaning: Sequence[float]) -> dict[str, float]:
    traits = {f"meaning {part} {at}": value for at, value in enumerate(meaning)}
    traits[f"word {word}"] = WORD[part]
    traits |= {f"group {part} {group}": GROUP[part] for group in _groups().get(word, ())}
    if part == "t":
        traits |= {f"letters {f'<{word}>'[at : at + 4]}": LETTERS for at in range(len(word) - 1)}
    return traits


@cache
def _meanings() -> dict[str, Matrix]:
    with np.load(VECTORS) as stored:
        return dict(zip(map(form, stored["words"].tolist()), stored["vectors"] / 127, strict=True))


@cache
def _groups() -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name, words in lexicon().items():
        for word in words:
            groups[form(word)].append(name)
    return groups
