"""The one task that stands for a whole issue. Only words that a reader of the issue can see reach it."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.extract.labels import labels_for, repository_labels
from bot.render.escape import fenced, shorten
from bot.tasks.adding import MAX_NAME
from bot.tasks.links import links_in, listed, seen_in
from bot.tasks.spellings import SECTIONS, plain, read_priority
from bot.tasks.titles import task_name
from bot.tasks.values import NewTask
from bot.tasks.visible import as_seen
from bot.text import forms
from bot.text.blocks import Block, parse_blocks

DESCRIPTION_LENGTH = 200
MAX_ITEMS = 100

_PRIORITY_LABEL = re.compile(r"(?:priority|prio)\W*(.+)|(.+?)\W*priority|(p[0-4]|critical|urgent)", re.IGNORECASE)
PLEDGE = re.compile(r"(?:yes,? )?I(?:'m|'ve|'d|’m|’ve|’d| am| have| will| would| agree| \w+ed)\b", re.IGNORECASE)


def task_from_issue(
    title: str, body: str, author: str, labels: Sequence[str] = (), fixed_text: frozenset[str] = frozenset()
) -> NewTask:
    body = as_seen(body)
    blocks = parse_blocks(body)
    name = task_name(" ".join(as_seen(title).split()), body, labels)
    quote = as_markdown(blocks)
    lists: dict[str, list[str]] = {"criteria": [], "subtasks": [], "": []}
    for block in blocks:
        if block.kind == "item" and not (block.ticked or block.struck or forms.key(block.text) in fixed_text):
            lists[_list_kind(block, blocks)].append(block.text)
    sentences = (block.text for block in blocks if _is_sentence(block) and forms.key(block.text) not in fixed_text)
    priorities = {label: _priority_in(label) for label in labels}
    tags = [label for label, priority in priorities.items() if not priority]
    tags += [tag for tag in labels_for(name) if not repository_labels([tag], tags)]
    return NewTask(
        name=name[:MAX_NAME] or "Untitled issue",
        description=shorten(" ".join(next(sentences, "").split()), DESCRIPTION_LENGTH),
        criteria=tuple(lists["criteria"][:MAX_ITEMS]),
        subtasks=tuple(lists["subtasks"][:MAX_ITEMS]),
        quote=f"{quote}\n\n{listed(seen_in(quote, links_in(body)))}".strip(),
        author=f"the issue's author, {author}",
        tags=tuple(tags),
        priority=next(filter(None, map(read_priority, priorities.values())), "medium"),
    )


def _priority_in(label: str) -> str:
    match = _PRIORITY_LABEL.fullmatch(label)
    word = match[1] or match[2] or match[3] if match else ""
    return word if read_priority(word) else ""


def _list_kind(item: Block, blocks: list[Block]) -> str:
    lead_in = blocks[item.lead_in].text if item.lead_in is not None else ""
    kinds = (SECTIONS.get(plain(words)) for words in (lead_in, *reversed(item.headings)))
    kind = next(filter(None, kinds), "")
    if kind == "criteria":
        return kind
    if PLEDGE.match(item.text):  # "I have searched existing issues"
        return ""
    # Plain "Steps" tell how to reproduce a bug, and boxes under other headings are a form's choices.
    return "subtasks" if item.ticked is False and (kind == "subtasks" or not item.headings) else ""


def _is_sentence(block: Block) -> bool:
    return block.kind == "paragraph" and not (block.bold or block.quoted) and len(block.text.split()) >= 3


def as_markdown(blocks: list[Block]) -> str:
    counts: Counter[tuple[int | None, ...]] = Counter()
    parts, list_number = [], 0
    for previous, block in zip([None, *blocks], blocks, strict=False):
        if block.kind == "row" and not (
            previous and previous.kind == "row" and previous.last_line >= block.first_line - 1
        ):
            parts.append(f"\n{_row([column for column, _ in block.cells])}{_row(['---'] * len(block.cells))}")
        list_number += block.level == 0 or block.kind == "heading"
        counts[list_number, block.parent] += block.kind == "item"
        parts.append(_written(block, counts[list_number, block.parent]))
    return "".join(parts).strip()


def _written(block: Block, place: int) -> str:
    match block.kind:
        case "heading":
            return f"\n{'#' * block.level} {block.text}\n"
        case "code":
            return f"\n{fenced(block.text)}\n"
        case "row":
            return _row([cell for _, cell in block.cells])
        case "item":
            box = {None: "", True: "[x] ", False: "[ ] "}[block.ticked]
            return f"{'   ' * min(block.level - 1, 8)}{f'{place}.' if block.ordered else '-'} {box}{block.text}\n"
    return f"\n{block.text}\n"


def _row(cells: list[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |\n"
