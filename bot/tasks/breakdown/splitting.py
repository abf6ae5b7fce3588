"""One phrase that lists several pieces of work."""

import re

from bot.extract.grammar import DETERMINERS, is_statement
from bot.extract.verbs import NOUN_LIKE, base_form, is_verb, is_work_verb
from bot.tasks.breakdown.naming import reads_as_command

_BUILDS = ("add", "build", "create", "develop", "implement", "make")
_ENUMERATION = re.compile(r"[,;] (?:(?:and|as well as|plus) )?| (?:and|as well as|plus) (?!.*,)")
_ITS_PARTS = re.compile(r"(?:,? (?:with|including|that (?:has|includes))|:) (?=(?:(?! and )[^,]){2,60}, )")
_JOINT = re.compile(r",? (?:and )?then |,? and (?:also )?|, |; ")
_SUBORDINATE = re.compile(r"\b(?:that|which|when|if|so|because|to \w+ \w+ \w+)\b")
_NEEDS_NO_OBJECT = ("register", "login", "subscribe", "unsubscribe", "pay")


def verb_phrases(phrase: str) -> list[str]:
    """ "Register, log in and reset a password" is three things; "create, edit and delete posts" is one."""
    parts: list[str] = []
    start = 0
    for joint in _JOINT.finditer(phrase):
        head, tail = phrase[start : joint.start()], phrase[joint.end() :]
        if _SUBORDINATE.search(head) or re.search(r"\b(?:it|them)\b", tail[:30]):
            continue
        last = re.search(r"(?:^|, |\bto )(\w+)$", head)
        if last and last[1] not in _NEEDS_NO_OBJECT and (" " not in head or is_verb(last[1])):
            continue
        verb, _, rest = tail.partition(" ")
        second = rest.partition(" ")[0].rstrip(".,")
        surely_verb = second in DETERMINERS | {"in", "up", "out"} or (is_work_verb(verb) and verb not in NOUN_LIKE)
        surely_verb |= (
            bool(parts) or verb in ("deploy", "document") or bool(re.match(r"\S+ \w+ (?:with|to) an? ", tail))
        )
        if second and (is_verb(verb) or verb in ("see", "view", "count")) and surely_verb and not is_statement(tail):
            parts.append(head)
            start = joint.end()
    return [*parts, phrase[start:]]


def whole_and_parts(phrase: str) -> list[str]:
    """For "build a shop with a search box, saved carts and gift cards", and "a CLI that reads X and writes Y"."""
    phrase = phrase.rstrip(".")
    if phrase.partition(" ")[0].lower() not in _BUILDS:
        return []
    if (whole := _ITS_PARTS.search(phrase)) and _are_features(parts := _ENUMERATION.split(phrase[whole.end() :]), 7):
        return [phrase[: whole.start()], *(part if _is_plainly_a_command(part) else f"add {part}" for part in parts)]
    thing, _, does = phrase.partition(" that ")
    parts = _ENUMERATION.split(does)
    if len(parts) < 3 or len(parts) > 12:
        return []
    verbs = [part.partition(" ")[0] for part in parts]
    if all(verb.endswith("s") and base_form(verb) for verb in verbs) and all(" " in part for part in parts):
        further = (f"{base_form(verb)}{part[len(verb) :]}" for verb, part in zip(verbs[1:], parts[1:], strict=True))
        return [f"{thing} that {parts[0]}", *further]
    return [thing, *(f"support {part.removeprefix('supports ')}" for part in parts)] if verbs[0] == "supports" else []


def things(phrase: str) -> list[str]:
    """For "add a model, two endpoints and a page"."""
    verb, _, rest = phrase.rstrip(".").partition(" ")
    parts = _ENUMERATION.split(rest)
    first_stands_alone = (rest.startswith(("a ", "an ")) and parts[-1].startswith(("a ", "an "))) or parts[0].count(
        " "
    ) < 3
    if verb.lower() in _BUILDS and first_stands_alone and " that " not in parts[0] and _are_features(parts, 12):
        return [f"{verb} {part}" for part in parts]
    return []


def _is_plainly_a_command(part: str) -> bool:
    """ "Order confirmation email", among things, is one of them."""
    verb, _, rest = part.partition(" ")
    return reads_as_command(part) and (verb not in NOUN_LIKE or rest.partition(" ")[0] in DETERMINERS)


def _are_features(parts: list[str], most_words: int) -> bool:
    """ "Login, full-text search and password reset" are; "name, email and age" are fields of one thing."""
    plain = all(len(part.split()) <= most_words and not is_statement(part) and part[:1] not in '`"' for part in parts)
    return plain and 3 <= len(parts) <= 12 and 2 * sum(" " in part for part in parts) >= len(parts)
