"""Work that a sentence gives to someone: "Kim to update the docs"."""

import re

from bot.extract import phrasing
from bot.extract.grammar import PROPER_NAMES
from bot.extract.markers import PEOPLE, is_person
from bot.extract.setting import Setting
from bot.extract.verbs import HUMAN, is_past, is_verb, is_work_verb

_ASSIGNED = re.compile(
    rf"(?:^|(?<=[,;:.-] )|(?<=\band ))\[?({PEOPLE}|^[a-z][\w-]+(?= to )|[Ss]omeone|[Ee]veryone"
    rf"|(?:[Tt]he )?\w+ team)\]? (?:still |also )?(to|will"
    r"|(?:is|are) going to|is to|should|needs to|can you|please|(?:plans|wants|intends|hopes|would like|is planning) to"
    r"|is planning on) "
)
_INTENTIONS = ("wants", "would like", "hopes", "intends", "plans", "is planning", "are going")
_GROUP = re.compile(r"(?:er|ent|or|st|ge|ie|on|ob|ode)s$")  # "Speakers" and "Jobs" are nobody's name
_LINK = re.compile(r" (?:to|will|should|can you|please|planning on) ")


def assignments(text: str, setting: Setting) -> list[tuple[re.Match[str], str]]:
    """Each match has the person as its first group, and comes with the imperative that follows it."""
    found: list[tuple[re.Match[str], str]] = []
    if not _LINK.search(text):
        return []
    for match in _ASSIGNED.finditer(text):
        rest = phrasing.without_adverbs(text[match.end() :]).removeprefix("either ")
        if (match[2], rest[:3]) == ("will", "be ") or match[2].endswith(" on"):
            rest = phrasing.from_gerund(rest.removeprefix("be ")) or rest
        verb = rest.partition(" ")[0].rstrip(".")
        if not _is_assignment(setting, match[1], match[2], verb, text[: match.start()]):
            continue
        if phrase := phrasing.from_verb_phrase(rest) or (found and verb):  # "…, Lee to review" only ends the one before
            found.append((match, phrase))
    return found


def _is_assignment(setting: Setting, who: str, link: str, verb: str, before: str) -> bool:
    if who.startswith("@"):
        return True
    if not setting.is_notes:
        return False
    if who.islower() and " " not in who and who not in ("someone", "everyone"):
        return setting.listed and verb in HUMAN and is_person(who.title())
    if not (is_person(who) or who.lower().endswith(("someone", "everyone", " team"))) or not verb.islower():
        return False
    if link == "to":
        return (is_verb(verb) and not who.endswith("s") | is_past(who)) or (
            setting.listed and is_work_verb(verb) and not before
        )
    if who.endswith(" team") or link.startswith(_INTENTIONS):
        return is_verb(verb)
    if link == "will" and setting.listed and setting.confidence == "RECOMMENDED":
        return is_verb(verb)
    is_group = _GROUP.search(who) or (link == "should" and who.endswith("s"))
    return verb in HUMAN and who.lower() not in PROPER_NAMES and not is_group
