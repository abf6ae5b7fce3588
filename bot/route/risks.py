"""Which risks the work touches, and the words that show it."""

from collections.abc import Sequence
from functools import lru_cache

from bot.classify.keywords import Phrases
from bot.route.model import Estimate, Weights, telling_words
from bot.route.rules import RULES, entries
from bot.route.signals import Signals, form, own_phrases, path_forms
from bot.route.values import FLAGS, FORCING_FLAGS, Flag

_MOST_WORDS = 4
_FILE_LOG_ODDS = 2.0  # about what a strong phrase in the title adds
_PATHS = {flag: frozenset(map(form, entries(RULES.risks[flag]["paths"]))) for flag in FORCING_FLAGS}
_STRONG = tuple(f"{flag} strong" for flag in FORCING_FLAGS)

OwnTerms = tuple[tuple[Flag, tuple[str, ...]], ...]


def is_cosmetic(seen: Signals) -> bool:
    """The title is about wording, and neither it nor the prose says that more is at stake."""
    title = seen.title.found
    if "cosmetic" not in title or "consequence" in title or "large" in title:
        return False
    further = {words for group in _STRONG for words in seen.prose.found.get(group, ())}
    return len(further.difference(*title.values())) < 3 and "AUDIT_SEC strong" not in seen.prose.found.keys() - title


def raised_flags(
    seen: Signals, estimate: Estimate, weights: Weights, files: Sequence[str], own_terms: OwnTerms
) -> dict[Flag, tuple[str, ...]]:
    own = [part.find(_phrases(own_terms)) for part in (seen.title, seen.prose)] if own_terms else []
    raised: dict[Flag, tuple[str, ...]] = {}
    for flag in FLAGS:
        words = [words for found in own for words in found.get(flag, ())]
        if flag in FORCING_FLAGS:
            paths = [path for path in files if not _PATHS[flag].isdisjoint(path_forms(path))]
            if estimate.flags[flag] + _FILE_LOG_ODDS * bool(paths) > 0:
                listed = seen.words(f"{flag} strong") or seen.words(f"{flag} weak")
                words += [*paths[:1], *(listed or telling_words(seen, flag, weights))]
        else:
            words += seen.words(f"{flag} forcing") + seen.words(f"{flag} strong") + seen.words(f"{flag} weak")
        if words:
            raised[flag] = tuple(dict.fromkeys(words))[:_MOST_WORDS]
    return raised


def forcing(seen: Signals, flags: Sequence[Flag]) -> list[Flag]:
    removes_validation = "WEAK_PROOF forcing" in seen.title.found
    return [flag for flag in flags if flag in FORCING_FLAGS or (flag == "WEAK_PROOF" and removes_validation)]


@lru_cache(maxsize=64)
def _phrases(own_terms: OwnTerms) -> Phrases:
    return own_phrases(dict(own_terms))
