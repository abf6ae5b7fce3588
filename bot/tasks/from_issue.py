"""The one task that stands for a whole issue. Only words that a reader of the issue can see reach it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from bot.tasks.adding import MAX_NAME
from bot.tasks.spellings import SECTIONS, plain, read_priority
from bot.tasks.values import NewTask
from bot.text import forms
from bot.text.blocks import Block, parse_blocks

DESCRIPTION_LENGTH = 200
MAX_ITEMS = 100

_PRIORITY_LABEL = re.compile(r"(?:priority|prio)\W*(.+)|(.+?)\W*priority|(p[0-4]|critical|urgent)", re.IGNORECASE)
_JOINERS = "\u200c\u200d"  # some scripts and emoji need them


def task_from_issue(
    title: str, body: str, author: str, labels: Iterable[str] = (), fixed_text: frozenset[str] = frozenset()
) -> NewTask:
    blocks = parse_blocks(_seen(body))
    lists: dict[str, list[str]] = {"criteria": [], "subtasks": [], "": []}
    for block in blocks:
        if block.kind == "item" and not (block.ticked or block.struck or forms.key(block.text) in fixed_text):
            lists[_list_kind(block, blocks)].append(block.text)
    sentences = (block.text for block in blocks if _is_sentence(block) and forms.key(block.text) not in fixed_text)
    priorities = {label: _priority_in(label) for label in labels}
    return NewTask(
        name=_seen(title).strip()[:MAX_NAME] or "Untitled issue",
        description=_shortened(" ".join(next(sentences, "").split())),
        criteria=tuple(lists["criteria"][:MAX_ITEMS]),
        subtasks=tuple(lists["subtasks"][:MAX_ITEMS]),
        quote=_as_markdown(blocks),
        author=f"the issue's author, {author}",
        tags=tuple(label for label, priority in priorities.items() if not priority),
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
    # Plain "Steps" tell how to reproduce a bug, and boxes under other headings are a form's choices.
    return "subtasks" if item.ticked is False and (kind == "subtasks" or not item.headings) else ""


def _is_sentence(block: Block) -> bool:
    return block.kind == "paragraph" and not (block.bold or block.quoted) and len(block.text.split()) >= 3


def _as_markdown(blocks: list[Block]) -> str:
    counts: Counter[tuple[int | None, ...]] = Counter()
    parts, list_number = [], 0
    for block in blocks:
        list_number += block.level == 0 or block.kind == "heading"
        counts[list_number, block.parent] += block.kind == "item"
        parts.append(_written(block, counts[list_number, block.parent]))
    return "".join(parts).strip()


def _written(block: Block, place: int) -> str:
    match block.kind:
        case "heading":
            return f"\n{'#' * block.level} {block.text}\n"
        case "code":
            return "\n" + "".join(f"    {line}\n" for line in block.text.splitlines())
        case "item":
            box = {None: "", True: "[x] ", False: "[ ] "}[block.ticked]
            return f"{'   ' * min(block.level - 1, 8)}{f'{place}.' if block.ordered else '-'} {box}{block.text}\n"
    return f"\n{block.text}\n"


def _shortened(words: str) -> str:
    return words if len(words) <= DESCRIPTION_LENGTH else words[:DESCRIPTION_LENGTH].rsplit(" ", 1)[0] + "…"


def _seen(text: str) -> str:
    """Without the invisible characters in which instructions for an agent can hide."""
    return text if text.isascii() else "".join(c for c in text if c in _JOINERS or unicodedata.category(c) != "Cf")
