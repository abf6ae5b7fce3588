"""What the routing model sees of an issue."""

from itertools import pairwise

from bot.route.signals import Signals
from bot.text.words import BREAKS

_PROSE_WORDS = 120
_UNLEARNED = ("skill", "phase", "depth", "domain")


def term_groups(seen: Signals) -> list[tuple[set[str], float]]:
    """Cues, the title's terms and the prose's terms, each with the value that a term of its group has."""
    title = seen.title.forms
    in_title = {f"t {word}" for word in title} | {f"t {a} {b}" for a, b in pairwise(["^", *title[seen.opening :], "$"])}
    in_prose = {f"p {word}" for word in set(seen.prose.forms[:_PROSE_WORDS]) - BREAKS}
    return [
        (_cues(seen), 1.0),
        (in_title, 2.8 / (len(in_title) + 3) ** 0.5),
        (in_prose, 2.0 / (len(in_prose) + 8) ** 0.5),
    ]


def _cues(seen: Signals) -> set[str]:
    cues = {"bias", f"type {seen.task_type}", f"length {min(len(seen.prose.words).bit_length(), 8) // 2}"}
    cues.add(f"title length {min(len(seen.title.words) // 3, 5)}")
    if seen.has_logs:
        cues.add("logs")
    lead = " ".join(seen.prose.words[:30])
    for group in seen.title.found:
        if not group.startswith(_UNLEARNED):
            cues.add(f"title {group}")
            if group in seen.prose.found:
                cues.add(f"both {group}")
    for group, words in seen.prose.found.items():
        if not group.startswith(_UNLEARNED):
            cues.add(f"prose {group}")
            if words[0] in lead:
                cues.add(f"lead {group}")
            if len(set(words)) > 1:
                cues.add(f"varied {group}")
    return cues
