"""Where a name can end without stopping in the middle of a phrase."""

import re
from collections.abc import Iterator

from bot.extract.clauses import is_mid_clause, is_surely_finite, main_verb
from bot.extract.data import word_list
from bot.extract.tagging import Tagged, tagged

LONGEST_NAME = 100
COMFORTABLE = 84
_SHORTEST = 30
_ENOUGH = 50  # A shorter name seldom says what is wanted without its purpose.
_NO_CUT = 10
_TAKES_AN_INFINITIVE = word_list("takes_an_infinitive")
_NEEDS_MORE = word_list("needs_more")
_CIRCUMSTANCE = word_list("circumstance")
_LOOSE_PREPOSITIONS = word_list("loose_prepositions")
_UNPAIRED = re.compile(
    r"\b(?:between|both)\b(?!.* (?:and|&) |.*s$| \w+s\b)|\beither\b(?!.* or )|\[[^\]]*$"
    r"|^(?:replace|swap)\b(?!.* (?:with|by|for) )|^prevent\b(?!.* from )",
    re.IGNORECASE,
)
_FRAME = re.compile(r"make it possible to ", re.IGNORECASE)  # our words, not the author's
_NEXT_COMMAND = re.compile(",?CR?V|,V")
_IN_A_SERIES = re.compile(",[TJN]{1,3}$")
_COMMENT = re.compile(r",C?(?:R+(?![RJVD])|[IS]|G[TOIZ]|D[IZ]|J[IZ])")
_NEW_SUBJECT = re.compile(r"(?:,C?|C)(?=[RI]?[TNOJ]|F)")


def without_second_clause(name: str) -> str:
    """What follows the command is a comment: "Add a cache, the API is slow", "Add a cache, ideally Redis"."""
    if not re.search(", | (?:and|but|or) ", name):
        return name
    said = tagged(name)
    for joint in re.finditer(",C?|C", said.tags):
        place, rest = joint.start(), joint.end()
        if place < 2 or rest == len(said.tags):
            continue
        in_a_series = said.words[rest] in said.words[1:place] or re.match(",G.*CG|,C[IG]", said.tags[place:])
        is_comment = _COMMENT.match(said.tags, place) and not in_a_series and said.words[rest] not in ("not", "then")
        is_another = _NEW_SUBJECT.match(said.tags, place) and _opens_a_statement(said, place, rest)
        if (is_comment or is_another) and is_whole(said, place):
            return said.between(0, place)
    return name


def _opens_a_statement(said: Tagged, joint: int, rest: int) -> bool:
    if "F" not in said.tags[rest:] or (said.tags[joint] == "C" and "F" in said.tags[1:joint]):
        return False  # "Check that it starts and the log is empty"
    tail = tagged(said.text[said.starts[rest] :])
    verb = main_verb(tail)
    if verb is None or re.search("[,C]", tail.tags[:verb]):
        return False
    return is_surely_finite(tail.words[verb]) or tail.tags[0] == "O" or (said.tags[joint] == "," and verb > 1)


def shortened(name: str, room: int = LONGEST_NAME) -> str:
    """Purposes go first, then conditions and second commands, then attributes. Then our own words and the articles."""
    said = tagged(name)
    cuts = [(rank, place, len(said.between(0, place))) for rank, place in _cuts(said)]
    # The first purpose goes with all that follows it; of anything else, as little as will do.
    order = [(rank + 5 * (size < _SHORTEST), -place if rank else place, size) for rank, place, size in cuts]
    fitting = ((rank, abs(place)) for rank, place, size in sorted(order) if _SHORTEST // 2 <= size <= room)
    # Before ", and" the clause has ended, whatever the tagger made of it.
    whole = ((rank, end) for rank, end in fitting if said.tags.startswith(",CV", end) or is_whole(said, end))
    rank, end = next(whole, (_NO_CUT, 0))
    if len(name) <= room and (rank or len(said.between(0, end)) < _ENOUGH):
        return name
    if rank > 2 and (frame := _FRAME.match(name)):
        return shortened(name[frame.end() :], room)
    if rank < _NO_CUT:
        return said.between(0, end)
    if said.tags[0] in "SI" and 0 < name.find(", ") < len(name) - _SHORTEST:
        return shortened(re.sub("^.*?, (?:(?:and|or) [^,]*, )*(?:then )?", "", name), room)  # "If …, it crashes"
    if (terse := re.sub(r" (?:an?|the)(?= )", "", name)) != name and "…" not in (terse := shortened(terse, room)):
        return terse
    return name[: room - 1].rsplit(" ", 1)[0].rstrip(",") + "…"


def without_tail_at(name: str, offset: int) -> str:
    """Without the purpose or circumstance in which `offset` lies, if it is in one."""
    said = tagged(name)
    places = [place for rank, place in _cuts(said) if rank < 2 and place > 3 and said.starts[place] < offset]
    return next((said.between(0, place) for place in reversed(places) if is_whole(said, place)), name)


def _cuts(said: Tagged) -> Iterator[tuple[int, int]]:
    words, tags = (*said.words, ""), said.tags + "$$"
    first_and = tags.find(",") if tags.find(",") == tags.find(",C") else None  # and not the end of a series
    for place in range(2, len(said.tags)):
        word, tag, following = words[place], tags[place], tags[place + 1]
        if tag == "Z":
            wanted = _TAKES_AN_INFINITIVE.intersection(words[:place]) and "Z" not in tags[:place]
            if tags[place - 1] in "NR" and words[place - 1] not in _TAKES_AN_INFINITIVE:
                yield 4 if wanted else 0, place
        elif word in ("which", "so") and tags[place - 1] == "N":
            yield 0, place
        elif (
            word in _CIRCUMSTANCE
            or place == first_and
            or (word, tag) == ("as", "S")
            or (word, following) == ("by", "G")
            or _NEXT_COMMAND.match(tags, place)
        ):
            yield 1, place
        elif word in _LOOSE_PREPOSITIONS or (tag in "SGD" and tags[place - 1] == "N") or word == "that":
            yield 2, place
        elif tag == "I" and word not in ("of", "than", "as"):
            yield 3, place
        elif tag in ",C" and tags[place - 1] in "ND" and not _IN_A_SERIES.search(tags, 0, place):
            yield 4, place


def is_whole(said: Tagged, end: int) -> bool:
    """Whether the words before `end` can stand alone."""
    last, tag = said.words[end - 1], said.tags[end - 1]
    if said.tags[0] != "V" and (verb := main_verb(said)) and end <= verb + 1:
        return False
    if said.words[0] in ("make", "have") and not re.search("[VJD]", said.tags[2:end]) and "V" in said.tags[end:]:
        return False
    is_stranded = re.search("S.*[FV]I$", said.tags[:end]) and said.tags[end] in ",C"  # "how long it runs for"
    if (
        (tag in "TICSZ," and not is_stranded)
        or last in _NEEDS_MORE
        or is_mid_clause(said, end)
        or _UNPAIRED.search(said.between(0, end))
    ):
        return False
    if said.words[end] in ("if", "whether") and tag in "VG":
        return False
    if tag in "JD":  # Whole as a predicate, but not in "a simple and safe way" or "files stored in Git".
        return not re.search(r"(?:[TI]R*(?:J,?)*J|ND)$", said.tags[:end]) or (tag == "J" and said.tags[end - 2] == "N")
    return tag not in "VFG" or said.tags[end : end + 1] in ",CS" or said.words[end] in _CIRCUMSTANCE
