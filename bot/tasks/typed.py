"""Task commands as people type them in a comment: `/task …`, or a sentence addressed to the bot."""

import re
from difflib import get_close_matches

from bot.errors import UserError
from bot.render.escape import shorten
from bot.tasks.commands import READING, WRITING, Command, id_from, priority_from, usual_name
from bot.tasks.from_issue import DESCRIPTION_LENGTH, as_markdown
from bot.tasks.links import links_in, listed, seen_in
from bot.tasks.values import NewTask
from bot.tasks.visible import as_seen
from bot.text.blocks import parse_blocks

NAMES = ("parse", *READING, *WRITING)

_ID = re.compile(r"(?:task[- ]?)?(#?\d+(?:\.\d+)*)[.:]?(?: |$)", re.IGNORECASE)
_FLAG = re.compile(r"(?:^| )(?:--|[–—])(force|undo)(?= |$)", re.IGNORECASE)  # phones turn `--` into a dash
_OPTION = re.compile(r"(?:^| )(?:--|[–—])(priority|depends[-_]on|tags?)[ =]", re.IGNORECASE)
_CLOSES = re.compile(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d{1,9})\b", re.IGNORECASE)
_NOT_SAID = re.compile(r"<!--.*?(?:-->|\Z)|`[^`]*`", re.DOTALL)  # a template's "Fixes #123"
_LEAD = r"(?:(?:hey|hi|please|(?:can|could|would) you),? )*"
_TAIL = r"(?:,? please)?[?.! ]*"
_THIS = r"(?: (?:up )?(?:the |this )?task)"
_STATUS = r"([a-z][a-z_ -]{1,15}?)"
_BREAK_DOWN = re.compile(
    _LEAD + r"(?:break (?:down )?[\w ]{0,30}?(?:down )?into tasks|create (?:the )?tasks(?: from)?"
    r"(?: (?:the|these|this))?(?: (?:requirements?|issue|feature|spec))?(?: (?:in|at|below))?)(?![\w/-]|\.\w)"
    r"(?:,? please)?(?:[?.!:](?=\s|$))?",
    re.IGNORECASE,
)
_PHRASES = [
    (re.compile(f"{_LEAD}(?:{pattern}){_TAIL}", re.IGNORECASE), meaning)
    for pattern, meaning in (
        (r"(?:what(?:['’]?s| is)|show(?: me)?) (?:the |my )?next(?: task)?|next task", "next"),
        (r"pick(?: up)? (?:the )?next(?: task)?", "pick next"),
        (rf"pick{_THIS}(?: (\S+?))?", r"pick \1"),
        (r"(?:show|list)(?: me)?(?: all)?(?: the)?(?: task)? progress", "progress"),
        (rf"(?:show|list)(?: me)?(?: all)?(?: the)?(?: {_STATUS})? tasks", r"list \1"),
        (rf"(?:mark|set){_THIS}(?: (\S*\d))? (?:as |to )?{_STATUS}", r"status \1 \2"),
        (rf"(?:complete|finish){_THIS}(?: (\S*\d))?", r"done \1"),
        (rf"show(?: me)?{_THIS}(?: (\S+?))?", r"show \1"),
        (
            rf"update{_THIS}(?: (\S*\d))?(?:['’]s)? status(?:(?: of| for)?(?: task)? (\S*\d))?"
            rf":?(?: to)?(?: {_STATUS})?",
            r"status \1 \2 \3",
        ),
    )
]


def from_sentence(text: str) -> str | None:
    """What would follow `/task` to say the same, or None."""
    if match := _BREAK_DOWN.match(text):
        return "parse " + text[match.end() :].lstrip(" ")
    line = " ".join(text.partition("\n")[0][:200].split())
    return next((match.expand(meaning) for phrase, meaning in _PHRASES if (match := phrase.fullmatch(line))), None)


def closed_issue(pull_body: str) -> int | None:
    """The issue that a pull request says it closes, if that is exactly one."""
    numbers = {int(number) for number in _CLOSES.findall(_NOT_SAID.sub(" ", pull_body))}
    return numbers.pop() if len(numbers) == 1 else None


def split_name(text: str) -> tuple[str, str]:
    """The command's name, and all that follows it."""
    match = re.match(r"[ \t]*(\S*)[ \t]*", text)
    assert match is not None
    name = usual_name(match[1].rstrip(".?!:,"), "/task")
    if name in NAMES:
        return name, text[match.end() :]
    if guess := get_close_matches(name[:30], NAMES, 1, 0.7):
        raise UserError(f"There is no `/task {name}`. Did you mean `/task {guess[0]}`?")
    raise UserError(f"`/task` takes one of these: {', '.join(NAMES)}.")


def read_command(name: str, text: str, who: str, issue: int | None) -> Command:
    first, _, below = text.partition("\n")
    line = " ".join(first.split())
    flags = {flag.lower() for flag in _FLAG.findall(line)}
    line = _FLAG.sub("", line).strip()
    if name == "add":
        return Command(name, new=_new_task(line, below), who=who)
    target, words = "", line
    if name in ("show", "pick", "done", "archive"):
        match = _ID.fullmatch(line)
        target, words = match[1] if match else line, ""
    elif name != "list" and (match := _ID.match(line)) and not (name == "tick" and match.end() == len(line)):
        target, words = match[1], line[match.end() :]
    if name == "block" and not words:
        words = below
    return Command(name, target, words, "force" in flags, "undo" in flags, who=who, issue=issue, is_on_github=True)


def _new_task(line: str, below: str) -> NewTask:
    name, *pairs = _OPTION.split(line)
    options = {"priority": "", "depends": "", "tag": ""}
    for option, value in zip(pairs[::2], pairs[1::2], strict=True):
        options[next(key for key in options if option.lower().startswith(key))] += f" {value}"
    blocks = [block for block in parse_blocks(as_seen(below)) if block.text]
    name = " ".join(block.text for block in parse_blocks(name)) if "<!--" in name else name
    said = [block for block in blocks if block.ticked is None]
    opening = " ".join(said[0].text.split()) if said and said[0].kind == "paragraph" else ""
    notes = as_markdown(said[1:] if 0 < len(opening) <= DESCRIPTION_LENGTH else said)
    links = seen_in(" ".join(block.text for block in blocks), links_in(below))
    return NewTask(
        as_seen(name).strip(),
        description=shorten(opening, DESCRIPTION_LENGTH),
        criteria=tuple(block.text for block in blocks if block.ticked is not None),
        notes=f"{notes}\n\n{listed(links)}".strip(),
        tags=tuple(options["tag"].replace(",", " ").split()),
        priority=priority_from(options["priority"].strip() or "medium"),
        dependencies=tuple(map(id_from, options["depends"].replace(",", " ").split())),
    )
