"""Trimming a phrase to a title: without reasons, dates, asides and hedges, and short enough."""

import re

from bot.extract.data import word_list
from bot.extract.grammar import FUNCTION_WORDS, is_statement, reveal, words_of
from bot.extract.verbs import is_past, is_verb

LONGEST_NAME = 100
_COMFORTABLE = 84

_DAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|today|tonight|eod|eow|q[1-4](?: 20\d\d)?|\d{4}-\d\d-\d\d)"
)
_MONTH = (
    r"(?:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|ust|ember|tember"
    r"|ober)?\b(?: \d{1,2}(?:st|nd|rd|th)?\b)?"
)
_PERIOD = r"(?:week|month|quarter|year|sprint|meeting|cycle|day|iteration|time|call|standup|sync)s?"
_WHEN = (
    r"(?:(?:by|before|until|due|on|in|for|over|during|within|at) )?(?:the )?(?:end of (?:the )?)?(?:(?:later "
    rf"|early )?(?:next|this|coming|upcoming) (?:few |couple of )?(?:{_PERIOD}|{_DAY})|{_DAY})"
    rf"|(?:by|before|until|due|in) (?:the )?(?:end of (?:the )?(?:{_PERIOD}|{_MONTH})|{_MONTH})"
    r"|in (?:the|a) (?:near |far |distant )?future(?: (?:release|version|rfc|pr|iteration|update))?|in future|(?:in"
    r"|for) the (?:long|short)[ -](?:term|run)"
    r"|at (?:some|a later) (?:point|date|stage|time)|down the (?:road|line)|going forwards?|as soon as (?:possible"
    r"|we can)|(?:as|in) a follow-?up"
    r"|(?:for|right) now|some ?day|one day|eventually|asap|urgently|immediately|soon|shortly|later(?: on)?|long[ -]term"
)
_FILLER = (
    r"as well|too|also|please|though|somehow|maybe|perhaps|probably|first|next|here|again|instead|anyway"
    r"|as much as possible|if possible|if needed"
    r"|if necessary|if we have time|or something(?: similar| like that)?|or so|etc|and so on|i think|i guess|imo"
    r"|for sure|afterwards|some time|such as|like this|a bit|at all|yet|entirely"
)
_LOOSE_END = re.compile(rf" (?<!\bor )(?<!\band )(?:{_WHEN}|{_FILLER})$", re.IGNORECASE)
_TIME_WITHIN = re.compile(rf" (?:{_WHEN})(?= (?:to|and|with|for|so|that|about)\b|,)", re.IGNORECASE)
_ASIDE = re.compile(r" ?(?<!\S)\([^()]*\)| \[(?:[^\[\]]{0,40})\](?=$|[ .,])|(?<!\S):[\w+-]+:(?!\S)| \([^()]*$")
_DOUBLED_WORD = re.compile(r"\b([a-z]{2,}) \1(?= )")
_EXAMPLE = re.compile(r"\((?:like|such as|e\.g\.,?) ([^()]{1,40})\)")
_REFERENCE_LINK = re.compile(r"\[([^\[\]]+)\]\[[^\[\]]*\]")
_TRAILING_TAG = re.compile(
    r"(?<!\bto)(?<!\bwith)(?<!\bfor)(?<!\bof)(?<!\bin)(?<!\bon)(?<!\band)(?:,? (?:cc |/cc )?@[\w/-]+|,? [\w/.-]*#\d+)$"
)
_ADDRESS = re.compile(r"<?https?://(?:www\.)?([^\s>]*[^\s>/])/?>?")
_ISSUE_ADDRESS = re.compile(r"github\.com/([\w.-]{1,40}/[\w.-]{1,40})/(?:issues|pull)/(\d{1,9})")
_DIGRESSION = re.compile(
    r"[;!?](?: |$)|\.(?: |$)|\.\.\.|…| like,|, or (?:we|it) |: | [-–—=]+>? |—|--(?= )| → "
    r"|,? (?:because|since|so that|so (?:we|it|they|you|people|users|the|i|as)|in order to|otherwise|although|though"
    r"|but(?! not\b)|e\.g\.|i\.e\.|eg|ie|for example"
    r"|for instance|lest|except|just like|as (?:it|this|that|they|we|there|discussed|suggested|mentioned|described"
    r"|well as to)"
    r"|given that|due to the fact|thanks to)(?= |,|$)"
    r"|, (?:which|as|so|where|while|with|such as|like|including|especially|in particular|particularly|possibly|perhaps"
    r"|maybe|probably|ideally|mostly|preferably|similar|rather|unless|if|once"
    r"|when|even|right now|currently|today|at the moment|details|just|at least|then|thus|see|not|who|either|whether"
    r"|(?:and )?(?:it|this|that|we|they|i|there|you)\b"
    r"|[a-z]+ing (?:the|a|an|it|us|them|to|for|with|on))\b"
    r"| and (?:then )?(?:it|this|we|they|i|there|is|was|were|has|had)(?: |')| which (?:is|are|was|would|will|should|can"
    r"|could|means"
    r"|makes)\b",
    re.IGNORECASE,
)
_BREAKS = [
    re.compile(pattern)
    for pattern in (
        r" (?:to (?:avoid|make|allow|ensure|prevent|help|reduce|improve|let|enable|keep|see|get|catch|support|take"
        r"|provide)|which|while|whenever|when|where|if|unless|until"
        r"|once|before|after|so|such as|instead of|rather than|without|by [a-z]+ing|and [a-z]+ (?:the|a|an|it|them))\b",
        r",| (?:and|or|that|as|using|via|like|including|based on|with|for|from|by|across|between|during|through)\b",
        r" (?:to|in|on|at|into|of)\b",
    )
]
_ANNOUNCING = ("following", "things", "to", "a", "the")
_ANNOUNCED = re.compile(r" (?:the following|(?:a few|\w+) things)$")
_STRANDED = re.compile(r" (?:which|what|who) (?:[\w-]+ ){2,6}(?:to|for|from|with|in)$")
_CAN_END = word_list("can_end")
_EDGE = " ,.;:!?-–—*_=>/|&"


def title_from(phrase: str) -> str:
    """`phrase` is protected text that starts with its verb."""
    name = _REFERENCE_LINK.sub(r"\1", phrase[:600])
    example = _EXAMPLE.search(reveal(name)) if "(" in name else None
    name = _ASIDE.sub("", name).strip()
    name = _without_digression(_DOUBLED_WORD.sub(r"\1", name))
    name = _without_loose_ends(_TIME_WITHIN.sub("", name))
    if example and name.count(" ") < 3 and not name.endswith((" it", " them", " this")):
        name += f" such as {example[1]}"
    if "http" in (shown := reveal(name)):
        name = _without_addresses(name, shown)
    if len(name) > _COMFORTABLE:
        name = _without_loose_ends(_shortened(name))
    name = reveal(name).replace("**", "")
    if name.count("(") > name.count(")") and "`" not in name:
        name = name.rpartition("(")[0].rstrip() or name
    if name.count("`") % 2:
        name = name.replace("`", "")
    return name[:1].upper() + name[1:]


def with_topic(name: str, topic: str) -> str:
    """For a name that says too little by itself. It is left as it is where both do not fit."""
    if len(name) + len(topic) + 3 > LONGEST_NAME and (cut := _BREAKS[1].search(topic, 16)):
        topic = topic[: cut.start()]
    room = LONGEST_NAME - len(topic) - 3
    if len(name) > room and (cut := _BREAKS[0].search(name, 12)):
        name = name if cut.start() > room else name[: cut.start()]
    return f"{name} ({topic})" if len(name) <= room else name


def _without_digression(name: str) -> str:
    for digression in _DIGRESSION.finditer(name):
        head, tail = name[: digression.start()], name[digression.end() :]
        needed = 3 if digression[0] == " so that" else 1
        if len(head.split()) > needed and (words_of(head) or [""])[-1] not in _ANNOUNCING:
            name = head
            break
        if digression[0] == ": ":
            return _without_digression(f"{_ANNOUNCED.sub('', head)} {tail}")
    head, comma, tail = name.partition(", ")
    if comma and len(head.split()) > 2 and is_statement(tail.removeprefix("and ")):
        return head
    return name


def _without_loose_ends(name: str) -> str:
    while True:
        name = name.rstrip(_EDGE)
        head, _, last = name.rpartition(" ")
        if " " not in head:
            return name
        tail = max(0, len(name) - 48)
        if end := _LOOSE_END.search(name, tail) or (("@" in last or "#" in last) and _TRAILING_TAG.search(name, tail)):
            if " " not in name[: end.start()]:
                return name
            name = name[: end.start()]
        elif (last in FUNCTION_WORDS and last not in _CAN_END and not _STRANDED.search(name)) or (
            not any(map(str.isalnum, reveal(last))) and "`" not in last
        ):
            name = head
        else:
            return name


def _without_addresses(name: str, shown: str) -> str:
    """An address stays, as a bare host and path, only where it is what the work is about."""
    address = _ADDRESS.search(shown)
    if not address or name.count("`", 0, address.start()) % 2:
        return name
    head = name[: address.start()].rstrip()
    last = head.rpartition(" ")[2]
    if len(head.split()) > 3 and last not in ("to", "at", "of", "with", "on") and not last.endswith("ing"):
        return _without_loose_ends(head.removesuffix(" see"))
    if issue := _ISSUE_ADDRESS.match(address[1]):
        return f"{head} {issue[1]}#{issue[2]}"
    return f"{head} {address[1] if len(address[1]) <= 40 else address[1].split('/')[0]}"


def _shortened(name: str) -> str:
    for rank, pattern in enumerate(_BREAKS):
        if rank and len(name) <= LONGEST_NAME:
            return name
        heads = [name[: found.start()] for found in pattern.finditer(name, 28, LONGEST_NAME + 12)]
        heads = [head for head in heads if len(head) <= LONGEST_NAME and _is_whole(head)]
        if heads:
            return heads[0 if rank == 0 else -1]
    return _without_loose_ends(name[: LONGEST_NAME - 1].rsplit(" ", 1)[0]) + "…"


def _is_whole(head: str) -> bool:
    last = head.rpartition(" ")[2]
    if (
        last in FUNCTION_WORDS
        or last in _NEEDS_MORE
        or is_past(last)
        or (head.endswith(f" to {last}") and is_verb(last))
    ):
        return False
    clause = _INNER_CLAUSE.search(head)
    return clause is None or is_statement(head[clause.end() :])


_INNER_CLAUSE = re.compile(
    r"^(?:make sure|ensure|verify) (?:that )?|\b(?:whether|if|why|bug where) (?!to )", re.IGNORECASE
)
_NEEDS_MORE = frozenset(
    ["sure", "ensure", "way", "case", "cases", "such", "rather", "only", "even", "able", "out", "using", "fact"]
)
