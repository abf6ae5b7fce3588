"""Where one clause holds several pieces of work."""

import re

from bot.extract.grammar import (
    DETERMINERS,
    FUNCTION_WORDS,
    is_command,
    words_of,
)
from bot.extract.verbs import NOUN_LIKE, PRIMARY, base_form, is_work_verb

_JOINT = re.compile(r"(?:,? (?:and|plus|as well as)|[,;]|, (?=then))(?: ?(?:then|also|and))? (?=(\w[\w-]*) (\S+))")
_DEPENDS = re.compile(r"\b(?:that|which|when|if|whether|how|where|so|because|by \w+ing|without|who)\b|[;:]| [-–—] ")
BACK_REFERENCE = re.compile(
    r"\b(?:it|them|its|their|this|these|those|that done|there|accordingly|results?|findings|back)\b"
)


def parts_of(phrase: str, listed: bool) -> list[str]:
    """ "Add a cache and fix the login" is two pieces of work; "add a cache and document it" is one."""
    parts, start = [], 0
    for joint in _JOINT.finditer(phrase):
        head, tail = phrase[start : joint.start()], phrase[joint.end() :]
        verb, first = base_form(joint[1]), head.partition(" ")[0].lower()
        if not verb or (
            verb != joint[1]
            and not (
                joint[1].endswith("ing")
                and verb in PRIMARY - NOUN_LIKE
                and not re.search(r"\b(?:by|for|of|on|in|about|from|without) \w+ing ", head)
            )
        ):
            continue
        if head.count(" ") < 1 or _DEPENDS.search(head) or BACK_REFERENCE.search(tail[:60]) or not is_work_verb(verb):
            continue
        tail = verb + tail[len(joint[1]) :]
        if (
            not is_command(tail)
            or (verb in NOUN_LIKE - {"update", "upgrade"} and joint[2] not in DETERMINERS)
            or joint[2] in ("and", "or", "in", "on", "for", "with")
        ):
            continue
        both_primary = verb in PRIMARY and first in PRIMARY
        stands_apart = both_primary or joint[0].startswith(";") or (not listed and verb in PRIMARY)
        if stands_apart and not _are_about_the_same(head, tail):
            parts.append(head)
            start = joint.end()
    parts.append(phrase[start:])
    return [parts[0], *(f"{base_form(part.partition(' ')[0])} {part.partition(' ')[2]}" for part in parts[1:])]


def _are_about_the_same(head: str, tail: str) -> bool:
    shared = set(words_of(head)[1:]) & set(words_of(tail[:60])[1:])
    return bool(shared - FUNCTION_WORDS - {","} or re.match(r"\w+ (?:unit )?tests?\W*$", tail))
