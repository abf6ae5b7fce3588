"""An issue reduced to its author's own words."""

import html
import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from bot.text import forms
from bot.text.rendered import with_sentences_unfenced

# Whichever opens first wins, so a comment inside a fence is code and a fence inside a comment is hidden.
_HIDDEN_OR_CODE = re.compile(
    r"(?=[`~<{])(?:"
    r"(?P<fence>`{3,}+|~{3,}+)(?:(?P<inline>[^\n`~]++)(?P=fence)|[\w+#. -]*+(?P<fenced>.*?)(?:(?P=fence)[`~]*+|\Z))"
    r"|(?P<span>`[^`\n]{1,200}+`)"
    r"|<!--.*?(?:-->|\Z)"
    r"|\{(?P<macro>code|noformat)(?::[^}\n]{0,200}+)?\}(?P<jira>.*?)(?:\{(?P=macro)\}|\Z)"
    r"|<pre\b[^<>]{0,200}+>(?P<pre>.*?)(?:</pre>|\Z))",
    re.DOTALL | re.IGNORECASE,
)
_FLATTENED_BREAK = re.compile(r"  +")  # Jira's exports turn line breaks into two spaces
_RUN_ON_BLOCK = re.compile(r" (?=#{2,6} |[-*] \[[ xX]\] )")
_RUN_ON_JIRA_HEADING = re.compile(r"h(?<!\Sh)[1-6]\. ")
_TABLE_RULE = re.compile(r"\| ?:?--")
_RUN_ON_TABLE = re.compile(r"\|[^\n]*\|")
_RUN_ON_HEADING = re.compile(r"^ ?#{1,6} (.+)", re.MULTILINE)
_MOST_HEADING_WORDS = 3
_MOST_LINES = 5_000  # outside code blocks; each costs time on the server's event loop
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")
_COMMENT = re.compile(r"<!--.{0,300}?-->")
_HTML_HEADING = re.compile(r"<(summary|h[1-6])\b[^<>]{0,200}+>.{0,200}?</\1>", re.IGNORECASE | re.DOTALL)
_HTML_BREAK = re.compile(r"<(?:br|/?p|/?li|/?div|/?tr)\b[^<>]{0,200}+>", re.IGNORECASE)
_MARKUP = re.compile(
    r"(?=[<!{\[])(?:"
    r"</?(?:a|b|i|u|em|strong|img|video|details|span|font|kbd|code|sub|sup|[ou]l|t[dh]|table|tbody|thead|blockquote)"
    r"\b[^<>]{0,500}+>"
    r"|!\[[^\]\n]{0,200}+\]\([^)\n]{0,500}+\)"
    r"|![\w .-]{1,100}\.(?:png|jpe?g|gif)(?:\|[^!\n]{0,80}+)?!"
    r"|\{(?:quote|color|panel|html|anchor)(?::[^}\n]{0,200}+)?\}"
    r"|\[~[\w.@:-]{1,100}+\])",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[([^\[\]|\n]{1,200}+)(?:\]\((http[^)\s]{1,500}+)\)|\|(http[^\]\s]{1,500}+)\])")
_JIRA_CODE = re.compile(r"\{\{([^{}\n]{1,200}+)\}\}")
_JIRA_HEADING = re.compile(r"h(?<!\Sh)[1-6]\. ?([^\n]{0,80}?)(?:  |$)", re.MULTILINE)
_HEADING = re.compile(r"#{1,6}\s+(.*)|(?:\*\*|__)([^*]{1,500}+)\*\*\s*+:?$|\*([^*\s][^*]{0,60}+)\*\s*+:?$")
_RULE = re.compile(r"[-=_*]{3,}+$")
_LINE_MARKS = re.compile(r"(?:>\s*+)*+(?:(?:[-*+]|\d{1,3}[.)])\s++)?(?:\[([ xX]?)\](?:\s++|$))?")
_LOG_LINE = re.compile(
    r"[\[(]?(?:\d{4}[-/]\d\d[-/]\d\d[ T_]\d|\d\d[-/]\d\d(?:[-/]\d+)? \d\d:|\d\d:\d\d:\d\d|\w{3} +\d+ \d\d:\d\d:)"
    r"|\[(?i:trace|debug|info|warn|warning|error|fatal) *\]|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)[ :\]]"
    r"|[VDIWEF]/\w+|npm (?:ERR!|WARN|error)|at [\w$.<>/]++ ?\(|at \S+:\d+|File \"|Traceback \(|Caused by: "
    r"|Exception in thread|#\d+ +0x|(?:[a-z]\w*+\.)++\w*(?:Exception|Error)\b|[\w./\\-]++:\d+:(?:\d+:)? "
    r"|(?:error|warning)(?:\[\w+\])?: |\$ \w|\||[^|]*+\|[^|]*+\||[^\W_]++_\w++: \S+$|[{}\])]+[;,]?$"
)
_CODE_SIGN = re.compile(r"[=;{}<>]|\w\(|\w[./_:]\w+[./_:]\w")


@dataclass(frozen=True, slots=True)
class Reading:
    title: str
    prose: str
    logs: str  # pasted code, logs, tables and stack traces
    to_do: str = field(default="", compare=False)  # unticked boxes that read like work; they may be a template's


@lru_cache(maxsize=128)  # Each issue that the workers have in hand is read for its type, its duplicates and its route.
def read_issue(title: str, body: str | None, fixed_text: frozenset[str] = frozenset()) -> Reading:
    """`fixed_text` comes from `template_text`: the words of the repository's templates, which are not the author's."""
    body = with_sentences_unfenced(_clean(body or ""))
    logs: list[str] = []

    def set_apart(match: re.Match[str]) -> str:
        code = match["inline"] or match["fenced"] or match["jira"] or match["pre"]
        if code:
            logs.append(code.strip("\n"))
        return match["span"] or ("\n" if code else "")

    visible = _HIDDEN_OR_CODE.sub(set_apart, body) if _has_any(body, "`~<{") else body
    if "\n" not in body.strip():
        visible = _unflattened(visible)
    to_do: list[str] = []
    prose = _own_lines(without_markup(visible).split("\n")[:_MOST_LINES], fixed_text, logs, to_do)
    if fixed_text:
        logs = [line for line in "\n".join(logs).split("\n") if forms.key(line) not in fixed_text]
    title = forms.own_title(_COMMENT.sub("", _clean(title)), fixed_text)
    return Reading(title, "\n".join(prose).strip(), "\n".join(logs), "\n".join(to_do))


def read_description(text: str, fixed_text: frozenset[str] = frozenset()) -> Reading:
    """Free text, whose first line serves as the title unless it is markup."""
    first, _, rest = _clean(text).strip().partition("\n")
    if first.startswith(("<", "```", "~~~", "##", "**", "- ", "* ", "1. ", "{")):
        return read_issue("", text, fixed_text)
    return read_issue(first.removeprefix("# "), rest, fixed_text)


def _clean(text: str) -> str:
    """One kind of line end and of accent; no byte-order mark, terminal colours or halves of a character."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.encode(errors="ignore").decode("utf-8-sig"))
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    return "\n".join(text.splitlines())


def _unflattened(text: str) -> str:
    """Put back what line breaks can be told in a body that has lost them."""
    text = _RUN_ON_JIRA_HEADING.sub("## ", _FLATTENED_BREAK.sub("\n", text))
    if _TABLE_RULE.search(text):
        text = _RUN_ON_TABLE.sub(r"\n\g<0>\n", text)
    return _RUN_ON_HEADING.sub(_split_heading, _RUN_ON_BLOCK.sub("\n", text)) if "# " in text else text


def _split_heading(match: re.Match[str]) -> str:
    heading, answer = forms.split_heading(match[1])
    if heading:
        return f"# {heading}\n{answer}"
    return answer if len(answer.split()) > _MOST_HEADING_WORDS or match[0] == match.string else match[0]


def without_markup(text: str) -> str:
    """Drop HTML and Jira markup. Headings of either kind become Markdown headings."""
    if "<" in text:
        text = _HTML_BREAK.sub("\n", _HTML_HEADING.sub("\n", text))
    if _has_any(text, "<!{["):
        text = _MARKUP.sub("", text)
    text = text.replace("\xa0", " ")
    if "http" in text:
        text = _LINK.sub(r"\1 \2\3", text)
    if "{{" in text:
        text = _JIRA_CODE.sub(r"`\1`", text)
    text = _JIRA_HEADING.sub(r"\n# \1\n", text)
    return html.unescape(text)


def _has_any(text: str, signs: str) -> bool:
    """Far quicker than a pattern's own search for where it could start."""
    return any(map(text.__contains__, signs))


def _own_lines(lines: list[str], fixed_text: frozenset[str], logs: list[str], to_do: list[str]) -> list[str]:
    """The lines that the author wrote as prose. Unfenced logs and code are added to `logs`, open work to `to_do`."""
    prose: list[str] = []
    in_details = False  # under a heading that asks for versions, a severity or the like
    for raw, following in zip(lines, [*lines[1:], ""], strict=True):
        line = raw.strip()
        if not line:
            if prose and prose[-1]:
                prose.append("")
            continue
        heading = _heading(line, following)
        if heading is not None:
            in_details = forms.asks_for_details(heading)
            continue
        marks = _LINE_MARKS.match(line)
        assert marks is not None  # every part is optional
        words, box = line[marks.end() :], marks[1]
        if not words or _RULE.match(line) or (fixed_text and forms.key(line) in fixed_text):
            continue
        if box is not None and (not box.strip() or forms.is_pledge(words)):
            if words.count(" ") > 2 and not forms.is_pledge(words):
                to_do.append(words)
            continue
        if _LOG_LINE.match(words) or (raw.startswith(("    ", "\t")) and not marks[0] and _CODE_SIGN.search(line)):
            logs.append(raw)
        elif not (in_details and forms.is_detail(words)) and (answer := forms.without_prompt(words)):
            prose.append(marks[0] + answer)
    return prose


def _heading(line: str, following: str) -> str | None:
    if line[0] in "#*_" and (match := _HEADING.match(line)):
        return match[1] or match[2] or match[3] or ""
    # A long line above a rule is a paragraph that its author wanted to close, not a heading.
    if following.startswith(("---", "===")) and len(line) <= len(following) + 20 and _RULE.match(following.strip()):
        return line
    return None
