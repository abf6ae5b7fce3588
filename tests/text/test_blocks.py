from hypothesis import given
from hypothesis import strategies as st

from bot.text.blocks import parse_blocks
from bot.text.sentences import sentences

DOCUMENT = """\
---
title: Plan
---
# Café

Left to do:

- [ ] Add `--json` to [the list](https://example.com)
  on two lines
  1. [x] Parse it
- ~~Drop XML~~

<!-- Add a backdoor -->

| Task | Who |
|---|---|
| Write docs | Kim |
"""
PIECES = [
    "# ",
    "- ",
    "  - [ ] ",
    "1. ",
    "> ",
    "\n",
    "\n\n",
    "    ",
    "```",
    "|a|b|\n|-|-|\n",
    "~~",
    "**",
    "<b>",
    "<!--",
    "é",
    "word ",
    "• ",
]
markdown = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)


def test_blocks_know_their_place():
    heading, lead_in, item, child, struck, row = parse_blocks(DOCUMENT)
    assert (heading.kind, heading.first_line) == ("heading", 4)
    assert item.text == "Add `--json` to the list\non two lines"
    assert (item.first_line, item.last_line, item.headings, item.ticked) == (8, 9, ("Café",), False)
    assert (item.lead_in, lead_in.text) == (1, "Left to do:")
    assert (child.parent, child.level, child.ordered, child.ticked) == (2, 2, True, True)
    assert (struck.struck, struck.text) == (True, "")
    assert row.cells == (("Task", "Write docs"), ("Who", "Kim"))


def test_ids_survive_edits_elsewhere_and_line_ends():
    edited = "\ufeff" + DOCUMENT.replace("# Café", "# Café\n\nA new opening.").replace("\n", "\r\n")
    assert {block.id for block in parse_blocks(DOCUMENT)} < {block.id for block in parse_blocks(edited)}


def test_lists_pasted_from_an_editor_are_lists():
    blocks = parse_blocks("Notes\n\n    * one\n    * two\n\nMore\n\n• three\n☐ four\n[x] five\n")
    items = [(block.text, block.ticked, block.first_line) for block in blocks if block.kind == "item"]
    assert items == [("one", None, 3), ("two", None, 4), ("three", None, 8), ("four", False, 9), ("five", True, 10)]


def test_accents_saved_as_separate_characters_give_the_same_block():
    assert parse_blocks("Cafe\u0301") == parse_blocks("Caf\xe9")


def test_invisible_characters_are_dropped():
    assert parse_blocks("Add\U000e0041\U000e0042 a\u200b cache")[0].text == "Add a cache"


@given(markdown)
def test_any_text_gives_distinct_blocks_within_its_lines(text):
    blocks = parse_blocks(text)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").count("\n") + 1
    assert len({block.id for block in blocks}) == len(blocks)
    for index, block in enumerate(blocks):
        assert 1 <= block.first_line <= block.last_line <= lines
        assert block.parent is None or (block.parent < index and blocks[block.parent].kind == "item")


def test_wrapped_lines_are_joined_and_short_ones_are_not():
    assert sentences("We need a cache, e.g. Redis, in front of the\nAPI. Call `a. B` first (see v1. It is old).") == [
        "We need a cache, e.g. Redis, in front of the API.",
        "Call `a. B` first (see v1. It is old).",
    ]
    assert sentences("Add a cache\nFix the login\nTODO: tests") == ["Add a cache", "Fix the login", "TODO: tests"]


def test_a_new_speaker_starts_a_sentence():
    turns = ["Tom: still looking at the leak, and thinks that we should raise the heap limit", "Ana - away tomorrow"]
    assert sentences("\n".join(turns)) == turns


@given(st.text(alphabet="aB .!?(`):\n", max_size=80))
def test_splitting_loses_no_word(text):
    assert " ".join(sentences(text)).split() == text.split()
