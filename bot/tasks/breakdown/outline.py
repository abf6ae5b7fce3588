"""A document as a tree. Bold lines and labels such as "Acceptance criteria:" count as headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from bot.extract.grammar import is_statement
from bot.extract.markers import is_closed
from bot.tasks.breakdown.entries import FIELD
from bot.tasks.breakdown.sections import phase_of, role_of
from bot.text.blocks import Block, parse_blocks

_BOLD, _LABEL = 7, 8  # levels below Markdown's six
_DEEPEST_LIST = 8
_BOLD_LINE = re.compile(r"(?:^|(?<=\ufeff))\*\*([^*\n]{1,90})\*\*(:?)[ \t\r]*$", re.MULTILINE)
_GHERKIN_TITLE = re.compile(r"\A\ufeff?Feature: ")
_STORY_LINES = re.compile(r"^(As [^\n]{1,80}?),?\n((?:I|We)\b[^\n]*?),?(?:\n[Ss](o that [^\n]*))?$", re.MULTILINE)
_INLINE_LABEL = re.compile(r"([^:`\n]{2,40}):\s+(\S.*)", re.DOTALL)


@dataclass(slots=True)
class Node:
    kind: Literal["heading", "paragraph", "item", "row", "code"]
    text: str
    line: int
    level: int = 0
    ordered: bool = False
    checkbox: bool = False
    closed: bool = False  # ticked, struck out or marked as done
    cells: tuple[tuple[str, str], ...] = ()
    quoted: bool = False
    children: list["Node"] = field(default_factory=list)

    @property
    def is_subheading(self) -> bool:
        return self.kind == "heading" and self.level < _LABEL

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def outline(markdown: str) -> Node:
    """A paragraph that leads into a list is the parent of its items."""
    blocks = parse_blocks(_GHERKIN_TITLE.sub("# ", markdown) if "Scenario" in markdown else markdown)
    bold_lines = {"".join(parts).strip() for parts in _BOLD_LINE.findall(markdown)}
    root = Node("heading", "", 0)
    open_headings = [root]
    nodes: dict[int, Node] = {}
    for index, block in enumerate(blocks):
        following = blocks[index + 1] if index + 1 < len(blocks) else None
        if block.parent is not None:
            if block.parent in nodes and block.level <= _DEEPEST_LIST:
                nodes[index] = _node(block, block.text)
                nodes[block.parent].children.append(_labelled(nodes[index]))
            continue
        for node in _nodes(block, following, bold_lines):
            above = open_headings[-1]
            if above.level == _LABEL and above.children and node.kind not in ("item", "row"):
                open_headings.pop()
            while node.kind == "heading" and open_headings[-1].level >= node.level:
                open_headings.pop()
            lead_in = nodes.get(block.lead_in) if block.lead_in is not None else None
            leads = lead_in and lead_in.kind == "paragraph" and node.kind != "heading"
            (lead_in if lead_in and leads else open_headings[-1]).children.append(_labelled(node))
            nodes[index] = node
            if node.kind == "heading":
                open_headings.append(node)
    return root


def _node(block: Block, text: str) -> Node:
    closed = bool(block.ticked or block.struck or (block.kind in ("item", "heading") and _is_done(text)))
    facts = block.level, block.ordered, block.ticked is False, closed, block.cells, block.quoted
    return Node(block.kind, text, block.first_line, *facts)


def _is_done(text: str) -> bool:
    return len(text) < 300 and is_closed(text) and not is_statement(text)


def _nodes(block: Block, following: Block | None, bold_lines: set[str]) -> Iterator[Node]:
    before_list = following is not None and following.kind in ("item", "row")
    if block.kind == "item" and block.bold and block.text.endswith(":") and following and following.parent is None:
        yield Node("heading", block.text, block.first_line, _LABEL)
    elif block.kind != "paragraph":
        yield _node(block, block.text)
    else:
        pieces = _pieces(_STORY_LINES.sub(_as_one_sentence, block.text), bold_lines)
        for place, text in enumerate(pieces, 1):
            node = _node(block, text)
            if level := _heading_level(text, block.bold or text in bold_lines, before_list and place == len(pieces)):
                node.kind, node.level, node.closed = "heading", level, node.closed or _is_done(text)
            yield node


def _as_one_sentence(story: re.Match[str]) -> str:
    return f"{story[1]}, {story[2]}" + (f" s{story[3]}" if story[3] else "")


def _pieces(paragraph: str, bold_lines: set[str]) -> list[str]:
    """Headings, labels and fields are often typed on lines of their own, with no empty line between."""
    pieces: list[list[str]] = []
    alone = True
    for line in paragraph.split("\n"):
        looks_like_label = len(line) < 50 and (line.endswith(":") or (not pieces and line[:1].isupper()))
        label = line in bold_lines or (looks_like_label and bool(role_of(line)))
        if alone or label or FIELD.match(line) or _has_role_label(line):
            pieces.append([])
        pieces[-1].append(line)
        alone = label
    return ["\n".join(lines) for lines in pieces]


def _heading_level(text: str, bold: bool, before_list: bool) -> int | None:
    if len(text) > 90 or "\n" in text or (text.endswith(".") and not bold) or FIELD.match(text):
        return None
    role, is_title = role_of(text), not is_statement(text) and not text.endswith(".")
    if phase_of(text):
        return _BOLD
    if role or (bold and is_title):
        return _LABEL if role == "criteria" or text.endswith(":") else _BOLD
    is_label = text.endswith(":") and before_list and is_title and text.count(" ") < 4 and "following" not in text
    return _LABEL if is_label else None


def _has_role_label(text: str) -> bool:
    label = _INLINE_LABEL.match(text)
    return label is not None and role_of(label[1]) in ("excluded", "criteria")


def _labelled(node: Node) -> Node:
    """Makes a section of "Non-goals: sharing and sync"."""
    node.text = re.sub(r"^Done when (?=\S)", "Done when: ", node.text)
    if node.kind in ("paragraph", "item") and _has_role_label(node.text):
        label, _, node.text = node.text.partition(":")
        node.text = node.text.strip()
        return Node("heading", label, node.line, _LABEL, children=[node])
    return node
