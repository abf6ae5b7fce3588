"""Telling a form's words from its author's, also when the form itself is not known."""

import re

TITLE_PREFIX = "title:"  # marks an entry of `fixed_text` that a template puts at the start of titles

_KEY_WORD = re.compile(r"[^\W_]+")
_LEADING_MARKS = re.compile(r"[\s>*+#-]*+(?:\d{1,3}[.)]\s++)?(?:\[[ xX]?\])?")
_PLEDGE = re.compile(
    r"[\W_]*+(?:i|i['’]\w+|my|we|yes|this|there|the|to the|it|have|did|are|is|if|agree\w*|confirm\w*|check\w*|read"
    r"|search\w*|tried|tested|verif\w+|ma[dk]e sure|follow\w*|us(?:ed|ing)|run|ran|copy|up(?:dat|grad)ed|review\w*)\b"
    r"|.{0,300}?\b(?:duplicates?|latest|existing issues|code of conduct|guidelines|faq)\b",
    re.IGNORECASE,
)
_DETAILS_HEADING = re.compile(
    r"\b(?:versions?|environment|platforms?|os|operating system|browsers?|system info\w*|severity|priority"
    r"|checklist|(?:issue|request|report) type|type of (?:issue|request)|category"
    r"|prerequisites|preflight|code of conduct|how often|frequency|build number|willing|contribut\w+)\b",
    re.IGNORECASE,
)
_FIELD = (
    r"(?:(?:expected|actual|current|observed|desired)(?: (?:behaviou?rs?|results?|output|outcome))?"
    r"|(?:steps|how) to (?:reproduce|recreate|replicate)(?: the \w+)?|to reproduce|repro(?:duction)?(?: steps)?"
    r"|(?:problem |issue |bug |detailed )?description|summary|describe the \w+|additional (?:context|info\w*)"
    r"|screenshots?|test case|environment)"
)
_SECTION = (
    r"problem(?: to solve| statement)?|intended users|target audience|user experience goal|proposal|proposed solution"
    r"|solution|further details|permissions and security|documentation|(?:availability (?:&|and) )?testing|steps"
    r"|links(?: ?/ ?references)?|release notes|possible fix(?:es)?|relevant logs(?: and/or screenshots)?|overview"
    r"|acceptance criteria|implementation plan|motivation|context|background|alternatives(?: considered)?"
)
_LEADING_HEADING = re.compile(
    rf"[\W_]*+(?:(?:what|how|why|which|is|are|do|does|did|have|can|would)\b[^.?]{{1,100}}\?"
    rf"|describe (?:the solution|alternatives) you\S* \w+|(?:{_FIELD}|{_SECTION})\b)[*_:. ]*+",
    re.IGNORECASE,
)
_PROMPT = re.compile(
    # A field's name before its answer, as in "Expected result: it saves".
    rf"[*_]*+{_FIELD}[*_ ]*+(?::[*_ ]*+|$)"
    # A whole line that is an instruction to the reporter, or a stock answer.
    r"|[*_(]*+(?:"
    r"(?:no response|n/?a|none|yes|no|type: (?:bug|feature request|performance issue))[\W_]*+$"
    r"|a (?:clear|brief|short)(?: and|,) concise\b|if applicable\b|(?:add|provide) any other\b"
    r"|(?:please )?(?:tell us|let us know|suggest what you|attach an? screen ?shot|fill (?:in|out) th)"
    r"|(?:please )?(?:describe|provide|explain|include|paste|attach|list|specify)\b[^.\n]{0,80}\byour?\b"
    r"|please (?:make sure|search|read|complete|do not delete|don't delete|answer)\b"
    r"|thanks? (?:you )?for (?:taking|filing|reporting|opening|submitting|contributing)\b"
    r"|before (?:you )?(?:submit|open|fil|creat|report)\w* (?:an?|this|your) (?:new )?(?:issue|bug|report|request)"
    r"|if (?:this is an? [\w ]{1,30}(?:issue|bug|request|question)|you (?:have|are|need|can))\b[^\n]{0,80}"
    r"(?:\.\.\.$|please|instead)"
    r"|is your feature request related|do you want to request a"
    r"|i(?: have|['’]ve)? (?:already )?(?:searched|checked|read) (?:for |the |through )*+(?:\w+ )?"
    r"(?:duplicates?|issues|faq|contributing|code of conduct)\b"
    r"|(?:[\w.'/-]++ ){0,3}(?:version|os|platform|browser)[*_]*+:[^\n]{0,90}+$"
    r"|(?:go to|click on|scroll down to) '\.+'|see error$"
    r").*+",
    re.IGNORECASE,
)


def key(line: str) -> str:
    """A line reduced to its words, so that it matches its template whatever the case, markup or tick."""
    return " ".join(_KEY_WORD.findall(_LEADING_MARKS.sub("", line, count=1).lower()))


def own_title(title: str, fixed_text: frozenset[str]) -> str:
    title = " ".join(title.split())
    prefixes = [entry.removeprefix(TITLE_PREFIX) for entry in fixed_text if entry.startswith(TITLE_PREFIX)]
    length = max((len(prefix) for prefix in prefixes if title.lower().startswith(prefix)), default=0)
    return title[length:].lstrip(" :-") if length else title


def is_pledge(ticked: str) -> bool:
    """Whether a ticked box is one that everybody must tick, as opposed to a choice such as "Performance"."""
    return ticked.count(" ") > 7 or _PLEDGE.match(ticked) is not None


def asks_for_details(heading: str) -> bool:
    return _DETAILS_HEADING.search(heading) is not None


def split_heading(line: str) -> tuple[str, str]:
    """The usual form heading that a line starts with, if any, and the rest."""
    end = heading.end() if (heading := _LEADING_HEADING.match(line)) else 0
    return line[:end], line[end:]


def is_detail(line: str) -> bool:
    """Whether a line under such a heading is a version or a menu choice, as opposed to a sentence."""
    return line.count(" ") < 4 or (line.count(" ") < 12 and ": " in line)


def without_prompt(line: str) -> str:
    prompt = _PROMPT.match(line)
    return line[prompt.end() :] if prompt else line
