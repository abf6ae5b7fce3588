"""What is written under a task: its criteria, subtasks, fields and code."""

import re
from collections.abc import Iterator

from bot.extract.grammar import is_statement
from bot.tasks.breakdown import words
from bot.tasks.breakdown.draft import Draft, Rank
from bot.tasks.breakdown.entries import FIELD, hours_from, priority_from, without_key
from bot.tasks.breakdown.naming import STORY, Namer, reads_as_command
from bot.tasks.breakdown.outline import Node
from bot.tasks.breakdown.sections import role_of
from bot.tasks.breakdown.statements import SET_ASIDE, read_statement
from bot.text.sentences import sentences

_SCENARIO = re.compile(r"^\s*(?:scenario(?: outline)?:|given )", re.IGNORECASE | re.MULTILINE)
_STEP = re.compile(r"(?:given|when|then|and|but) ", re.IGNORECASE)
_BUILDING = words.pattern("phrases", "step")


def one_line(text: str) -> str:
    return " ".join(text.split())


def describe(draft: Draft, nodes: list[Node], namer: Namer) -> None:
    for node in nodes:
        role = role_of(node.text) if node.kind == "heading" or node.children else None
        if node.closed or role == "excluded" or read_field(draft, node.text):
            continue
        if role == "criteria" or (node.kind == "code" and is_scenario(node.text)):
            draft.criteria += criteria_in(node.children or [node])
            draft.rank = Rank.STORY if draft.place.role == "stories" else draft.rank
        elif role == "plan":
            draft.subtasks += criteria_in(node.children)
        elif role == "order":
            draft.needs += criteria_in(node.children)
        elif node.kind == "code":
            draft.code.append(node.text)
        elif node.kind == "heading":
            describe(draft, node.children, namer)
        elif node.kind == "paragraph":
            _paragraph(draft, node, namer)
            describe(draft, node.children, namer)
        elif not SET_ASIDE.search(node.text):
            step = reads_as_command(node.text, True) and (draft.place.role == "plan" or _BUILDING.match(node.text))
            (draft.subtasks if step else draft.criteria).extend(criteria_in([node]))


def read_field(draft: Draft, text: str) -> bool:
    """Takes in a line such as "Priority: high"."""
    field = FIELD.match(text)
    if not field:
        return False
    value = one_line(field["value"])
    if field["priority"]:
        draft.priority = priority_from(value) or draft.priority
    elif field["needs"]:
        draft.needs.append(value)
    elif field["estimate"]:
        draft.hours = hours_from(value)
    elif field["description"]:
        draft.description = value
    return True


def _paragraph(draft: Draft, node: Node, namer: Namer) -> None:
    if is_scenario(node.text):
        draft.criteria += _scenarios(node.text)
        return
    for sentence in sentences(node.text):
        if SET_ASIDE.search(sentence) or sentence.endswith(":"):
            continue
        if not STORY.match(sentence) and read_statement(sentence, namer):
            draft.criteria.append(sentence)
        elif len(draft.description) < 200:
            draft.description = f"{draft.description} {sentence}".strip()


def is_scenario(text: str) -> bool:
    return bool(_SCENARIO.search(text) and re.search(r"\bthen\b", text, re.IGNORECASE))


def _scenarios(text: str) -> list[str]:
    found: list[list[str]] = []
    for line in map(str.strip, text.splitlines()):
        titled = bool(found) and len(found[-1]) == 1 and found[-1][0].endswith(":")
        if line.lower().startswith("scenario"):
            found.append([line.partition(":")[2].strip() + ":"])
        elif _STEP.match(line):
            if not found or (line.lower().startswith("given") and not titled):
                found.append([])
            found[-1].append(line[0].lower() + line[1:] if found[-1] else line)
    return [" ".join(steps).lstrip(": ") for steps in found]


def criteria_in(nodes: list[Node]) -> list[str]:
    """One line for each thing to check. Given, When and Then make one line."""
    found: list[str] = []
    for line in (line for node in nodes for line in _lines(node, "")):
        previous = found[-1].lower() if found else ""
        unfinished = previous.startswith(("given", "when")) and not re.search(r"\b(?:then|shall)\b", previous)
        if _STEP.match(previous) and _STEP.match(line) and (unfinished or line.lower().startswith(("and", "but"))):
            found[-1] += f" {line[0].lower()}{line[1:]}"
        else:
            found.append(line)
    return found


def _lines(node: Node, prefix: str) -> Iterator[str]:
    if node.closed or FIELD.match(node.text) or (node.children and role_of(node.text) == "excluded"):
        return
    if node.kind in ("code", "paragraph") and is_scenario(node.text):
        yield from _scenarios(node.text)
    elif node.kind == "row":
        first, *others = [
            f"{column}: {cell}" if place else cell for place, (column, cell) in enumerate(node.cells) if cell
        ] or [""]
        yield f"{first} ({'; '.join(others)})" if others else first
    elif node.kind != "code":
        text = one_line(without_key(node.text))
        listed = any(child.kind != "code" for child in node.children)
        labels = listed and (text.endswith(":") or not (is_statement(text) or reads_as_command(text)))
        if text and not labels and not text.endswith("?"):
            yield from sentences(text) if node.kind == "paragraph" else [prefix + text]
        for child in node.children:
            yield from _lines(child, f"{text.rstrip(':')}: " if labels and node.kind == "item" else prefix)
