"""What the routing model sees of an issue."""

from itertools import pairwise

from bot.route.signals import Signals
from bot.route.values import FORCING_FLAGS
from bot.text.words import BREAKS

CUE_VALUE = 0.6

_LEAD_WORDS, _PROSE_WORDS = 30, 120
_UNLEARNED = ("skill", "phase", "depth", "domain")


def term_groups(seen: Signals) -> list[tuple[set[str], float]]:
    """Cues, and the terms of the title, of the prose's lead and of its rest, each with the value that they have."""
    title = seen.title.forms
    in_title = {f"t {word}" for word in title} | {f"t {a} {b}" for a, b in pairwise(["^", *title[seen.opening :], "$"])}
    lead = set(seen.prose.forms[:_LEAD_WORDS]) - BREAKS
    rest = set(seen.prose.forms[_LEAD_WORDS:_PROSE_WORDS]) - lead - BREAKS
    return [
        (_cues(seen), CUE_VALUE),
        (in_title, 2.8 / (len(in_title) + 3) ** 0.5),
        ({f"p {word}" for word in lead}, 0.4),
        ({f"p {word}" for word in rest}, min(0.2, 1.5 / (len(rest) + 8) ** 0.5)),
    ]


def _cues(seen: Signals) -> set[str]:
    cues = {"bias", f"type {seen.task_type}", f"length {min(len(seen.prose.words).bit_length(), 8) // 2}"}
    cues.add(f"title length {min(len(seen.title.words) // 3, 5)}")
    if seen.has_logs:
        cues.add("logs")
    lead = " ".join(seen.prose.words[:_LEAD_WORDS])
    for group, words in seen.title.found.items():
        if not group.startswith(_UNLEARNED):
            cues.add(f"title {group}")
            if len(words) > 1:
                cues.add(f"twice {group}")
            if group in seen.prose.found:
                cues.add(f"both {group}")
    for group, words in seen.prose.found.items():
        if not group.startswith(_UNLEARNED):
            cues.add(f"prose {group}")
            if words[0] in lead:
                cues.add(f"lead {group}")
            if len(set(words)) > 1:
                cues.add(f"varied {group}")
            if group.startswith(FORCING_FLAGS):
                cues.update(f"one in {most} {group}" for most in (15, 40) if len(seen.prose.words) < most * len(words))
    return cues
