"""The features that labels are learned from: the usual ones, and what the encoder makes of the issue."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np

from bot.learn.encoder import encoder
from bot.learn.features import Features, features_of
from bot.learn.intent import KINDS

KIND_WEIGHT, SUBJECT_WEIGHT = 0.3, 0.3
AT_ONCE = 500


def with_meaning(issue: Features) -> Features:
    kinds, subject = np.split(encoder().encode(issue.passage), [len(KINDS)])
    traits = [issue.traits, KIND_WEIGHT * kinds, SUBJECT_WEIGHT * subject / np.linalg.norm(subject)]
    return replace(issue, traits=np.concatenate(traits, dtype=np.float32))


def features_with_meaning(issues: Iterable[tuple[str, str | None]], threads: int) -> Iterator[Features]:
    """Of each title and body. The encoder works on other threads while this one reads the next issues."""
    encoder()  # once, not in each thread
    plain = (features_of(title, body) for title, body in issues)
    with ThreadPoolExecutor(threads) as pool:
        while some := list(pool.map(with_meaning, islice(plain, AT_ONCE))):
            yield from some
