"""Trimming a phrase to a title: without reasons, dates, asides and hedges, and short enough."""

import re

from bot.extract.clauses import is_surely_finite, main_verb
from bot.extract.data import word_list
from bot.extract.grammar import FUNCTION_WORDS, protect, reveal, words_of
from bot.extract.shortening import COMFORTABLE, LONGEST_NAME, shortened, without_second_clause
from bot.extract.tagging import tagged, usual_tags

_DAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|today|tonight|eod|eow|q[1-4](?: 20\d\d)?|\d{4}-\d\d-\d\d)"
)
_MONTH = (
    r"(?:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|ust|ember|tember"
    r"|ober)?\b(?: \d{1,2}(?:st|nd|rd|th)?\b)?"
)
_PERIOD = r"(?:week|month|quarter|year|sprint|meeting|cycle|day|iteration|time|call|standup|sync)s?"
WHEN = (
    r"(?:(?:by|before|until|due|on|in|for|over|during|within|at) )?(?:the )?(?:end of (?:the )?)?(?:(?:later "
    rf"|early )?(?:next|this|coming|upcoming) (?:few |couple of )?(?:{_PERIOD}|{_DAY})|{_DAY})"
    rf"|(?:by|before|until|due|in) (?:the )?(?:end of (?:the )?(?:{_PERIOD}|{_MONTH})|{_MONTH})"
    r"|in (?:\d+|an?|two|three|six|a few|a couple(?: of)?) (?:week|month)s?"
    r"|in (?:the|a) (?:near |far |distant )?future(?: (?:release|version|rfc|pr|iteration|update))?|in future|(?:in"
    r"|for) the (?:long|short)[ -](?:term|run)"
    r"|in a (?:later|subsequent) (?:release|version|rfc|pr)|in a future edition|at (?:some|a later) (?:point|date"
    r"|stage|time)|down the (?:road|line)|going forwards?|as soon as (?:possible"
    r"|we can)|(?:as|in) a follow-?up"
    r"|(?:for|right) now|some ?day|one day|eventually|asap|urgently|immediately|soon|shortly|later(?: on)?|long[ -]term"
)
_FILLER = (
    r"as well|currently|too|also|please|though|somehow|maybe|perhaps|probably|first|next|here|again|instead|anyway"
    r"|as much as possible|if possible|if needed"
    r"|if necessary|if we have time|in the meantime|or something(?: similar| like that)?|or so|etc|and so on|i think"
    r"|i guess|imo"
    r"|for sure|afterwards|some time|such as|like this|a bit|at all|yet|entirely"
    r"|lol|sorry|haha|to (?:begin|start) with|(?:with|for|about|from|as) (?:all (?:of )?)?the above"
)
_LOOSE_END = re.compile(rf" (?<!\bor )(?<!\band )(?<!\bto )(?<!\bto the )(?:{WHEN}|{_FILLER})$", re.IGNORECASE)
_TIME_WITHIN = re.compile(rf" (?:{WHEN}|currently)(?= (?:to|and|with|for|so|that|about)\b|,)", re.IGNORECASE)
_ASIDE = re.compile(r" ?(?<!\S)\([^()]*\)(?!\w)| \[(?:[^\[\]]{0,40})\](?=$|[ .,])|(?<!\S):[\w+-]+:(?!\S)| \([^()]*$")
_DOUBLED_WORD = re.compile(r"\b([a-z]{2,}) \1(?= )")
_EXAMPLE = re.compile(r"\((?:like|such as|e\.g\.,?) ([^()]{1,40})\)")
_REFERENCE_LINK = re.compile(r"\[([^\[\]|]+)(?:\]\[[^\[\]]*|\|h\S*)\]")
_TRAILING_TAG = re.compile(
    r"(?<!\bto)(?<!\bwith)(?<!\bfor)(?<!\bof)(?<!\bin)(?<!\bon)(?<!\band)(?<!using)"
    r"(?:,? (?:cc |/cc )?@[\w/-]+|,? [\w/.-]*#\d+|,? T\d{5,})$"
)
_ADDRESS = re.compile(r"<?https?://(?:www\.)?([^\s>]*[^\s>/])/?>?")
_ISSUE_ADDRESS = re.compile(r"github\.com/([\w.-]{1,40}/[\w.-]{1,40})/(?:issues|pull)/(\d{1,9})")
_DIGRESSION = re.compile(
    r"(?=\W)(?:[;!?](?: |$)|(?<!\bvs)(?<!\bincl)\.(?: |$)|\.\.\.(?![^\s\w])|…| like,|, or (?:we|it) |(?<!:): "
    r"| [-–—=]+>? |—|--(?= )| → "
    r"|,? (?:because|since|so that|so (?:we|it|they|you|people|users|the|i|as)|in order to|or else|otherwise"
    r"|although|though"
    r"|but(?! not\b(?! sure)| only\b)|however|whereas|e\.g\.?|i\.e\.?|eg|ie|for example|for instance|lest|just like"
    r"|as (?:it|this|that|they|we|there|discussed|suggested|mentioned|described|well as to)|like we|and (?:thus|hence)"
    r"|i (?:think|guess|imagine|believe|suppose)|given that|due to the fact|thanks to|(?:and|also) (?:wondering"
    r"|hoping))(?= |,|$)"
    r"|, (?:such as|like|including|in particular|details|see|not|either|(?:and )?(?:it|this|that|we|they|i|there"
    r"|you))\b"
    r"|,(?: and)? (?:should|must|needs?|will)\b| and (?:then )?(?:it|this|we|they|i|there)(?: |')"
    r"| which (?:is|are|was|would|will|should|can|could|means|makes)\b)",
    re.IGNORECASE,
)
_ANNOUNCING = ("following", "things", "to", "a", "the")
_TAKES_A_QUESTION = (" see", " check", " decide", " determine", " out", " in", " of", " choose", " know")
_STUB = re.compile(r", (?:(?:and|or) \w+|\w+ing)$")  # what a cut has left of a second verb phrase
REPORTED = "fix the bug where "
_REMARK = re.compile(
    r"[;!?.](?: |$)|: | [-–—=]+>? |—|,? (?:because|since|which|so|e\.g\.|i\.e\.|for example) "
    r"|, (?:see|like|probably|maybe|(?:and )?(?:it|this|that|we|i|you|there))\b"
)
_SYMPTOM = re.compile(r", but ((?:the|there|no) .{20,})")  # What comes before it says what works.
_ABOUT = re.compile(r"(?:comment on|look (?:into|at)|follow up on|reply to|respond to|report on) ", re.IGNORECASE)
_ANNOUNCED = re.compile(r" (?:the following|(?:a few|\w+) things)$")
_UNFINISHED = re.compile(r"\b(?:between|either)\b(?!.* (?:and|or) |.*s$)")
_INTRODUCES = re.compile(r",? (?:\w+ly )?(?:including|namely|such as|like|as follows|the following)$|(?<=\w) that$")
_LONGEST_TOPIC = 44
_CANNOT_END = FUNCTION_WORDS - word_list("can_end")
_EDGE = " ,.;:!?-–—*_=>/|&"


def title_from(phrase: str) -> str:
    """`phrase` is protected text that starts with its verb."""
    name = _REFERENCE_LINK.sub(r"\1", phrase[:600]).removeprefix(REPORTED)
    is_reported = phrase.startswith(REPORTED)
    example = _EXAMPLE.search(reveal(name)) if "(" in name else None
    name = _ASIDE.sub("", name).strip()
    name = _DOUBLED_WORD.sub(r"\1", name).replace(" re: ", " about ")
    name = _without_remarks(name) if is_reported else _with_its_quotation(_without_digression(name))
    is_whole = re.match(r"[.!?;]?$|[.!?;,] ", phrase[len(name) :]) is not None and phrase.startswith(name)
    name = _without_loose_ends(_TIME_WITHIN.sub("", name), is_whole)
    if example and name.count(" ") < 3 and not name.endswith((" it", " them", " this")):
        name += f" such as {example[1]}"
    if "http" in (shown := reveal(name)):
        name = _without_addresses(name, shown)
    if is_reported:
        name = _framed(name)
    elif len(name) > COMFORTABLE:
        name = _without_loose_ends(shortened(name))
    name = re.sub(r"\{\{([^{}]+)\}\}|`([^`' ]+)'(?![^`]*`)", r"`\1\2`", reveal(name).replace("**", ""))
    if name.count("(") > name.count(")") and "`" not in name:
        name = name.rpartition("(")[0].rstrip() or name
    if name.count("`") % 2:
        name = name.replace("`", "")
    return name[:1].upper() + name[1:]


def with_topic(name: str, topic: str) -> str:
    """For a name that says too little by itself. It is left as it is where both do not fit."""
    if len(name) + len(topic) + 3 > LONGEST_NAME and len(topic) > _LONGEST_TOPIC:
        topic = reveal(shortened(protect(topic), _LONGEST_TOPIC))
    room = LONGEST_NAME - len(topic) - 3
    head = name if len(name) <= room or room < _LONGEST_TOPIC else reveal(shortened(protect(name), room))
    return f"{head} ({topic})" if len(head) <= room and "…" not in head + topic else name


def _without_remarks(report: str) -> str:
    """In a bug, "but" and "and" belong to the symptom."""
    remark = _REMARK.search(report, 12)
    return report[: remark.start()] if remark else report


def _framed(report: str) -> str:
    """ "Fix the bug where …" if that fits and reads well, or else "Fix: …"."""
    if len(REPORTED + report) <= COMFORTABLE and tagged(report).tags[:1] not in "SIF":
        return REPORTED + report
    room = LONGEST_NAME - len("fix: ")
    if len(report) > room and (symptom := _SYMPTOM.search(report)):
        return _framed(symptom[1])
    return "fix: " + (report if len(report) <= room else _without_loose_ends(shortened(report, room)))


def _with_its_quotation(name: str) -> str:
    """ "Comment on “the cache is never cleared”", where the note linked an issue by its title."""
    lead = _ABOUT.match(name)
    if lead and (verb := main_verb(said := tagged(name[lead.end() :]))) and is_surely_finite(said.words[verb]):
        return f"{lead[0]}“{_without_loose_ends(name[lead.end() :])}”" if len(name) < COMFORTABLE else name
    return name


def _without_digression(name: str) -> str:
    for digression in _DIGRESSION.finditer(name):
        head, tail = name[: digression.start()], name[digression.end() :]
        if digression[0][-1].isalpha() and (_UNFINISHED.search(head) or head.endswith(_TAKES_A_QUESTION)):
            continue
        needed = 1
        if digression[0] in (" so that", " in order to"):  # A short name keeps its purpose, the more so if both fit.
            needed = 3 if len(name) <= LONGEST_NAME else 2
        if len(head.split()) > needed and (words_of(head) or [""])[-1] not in _ANNOUNCING:
            name = _INTRODUCES.sub("", head) if head.count(" ") > 2 else head
            break
        if digression[0] == ": ":
            return _without_digression(f"{_ANNOUNCED.sub('', head)} {tail}")
    return without_second_clause(name)


def _without_loose_ends(name: str, is_whole: bool = False) -> str:
    """`is_whole`: the author ended it there, so that a last "in" or "is" belongs to it."""
    while True:
        name = name if name.count("<") == name.count(">") > 0 and name[-1] == ">" else name.rstrip(_EDGE)
        head, _, last = name.rpartition(" ")
        if " " not in head:
            return name
        tail = max(0, len(name) - 48)
        if end := _LOOSE_END.search(name, tail) or _trailing_tag(name, tail):
            if " " not in name[: end.start()]:
                return name
            name = name[: end.start()]
        elif (
            (stub := _STUB.search(name, tail))
            and usual_tags(last)[:1] in ("V", "G")
            and "," not in name[: stub.start()]
        ):
            name = name[: stub.start()]
        elif (last in _CANNOT_END and not is_whole and not _ends_a_clause(name)) or _is_a_sign(reveal(last)):
            name = head
        else:
            return name
        is_whole = False


def _trailing_tag(name: str, tail: int) -> re.Match[str] | None:
    """A mention or a reference that was added to the sentence, unlike in "close or update #12"."""
    found = None if name.rpartition(" ")[2].isalpha() else _TRAILING_TAG.search(name, tail)
    return None if found and re.search(r"^\w+ (?:and|or) \w+$", name[: found.start()]) else found


def _is_a_sign(word: str) -> bool:
    return not any(map(str.isalnum, word)) and "`" not in word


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


def _ends_a_clause(name: str) -> bool:
    """ "The method that it comes from", "how slow it is"."""
    return re.search(r"[FV]R?D?I$|[NO]F$", tagged(name).tags[1:]) is not None
