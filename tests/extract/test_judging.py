"""The sentence model beside the rules, in notes that are long enough for it. All notes here are model-written."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.extract.notes import extract_issues

STORY = """## Cache eviction

The cache keeps rendered pages in memory, and each entry records when it was last read. When a request
arrives, the server looks the path up and returns the stored page if its template has not changed since. Last
spring we measured the hit rate on three sites, and it was between eighty and ninety percent. Most misses came
from crawlers, which walk through old archives in order. The eviction thread wakes once a second and walks the
list from its cold end. That design has served well, and nobody has reported trouble with it on small sites.

"""


def tagged_names(note):
    return [(each.name, each.confidence) for each in extract_issues(note).proposals]


def test_a_story_is_no_work():
    assert tagged_names(STORY) == []


@pytest.mark.parametrize(
    "explanation",
    ["For this to work, each entry must hold a pointer to the next one.", "Note that the key should be unique."],
)
def test_a_requirement_that_only_explains_is_dropped(explanation):
    assert len(tagged_names(explanation)) == 1
    assert tagged_names(STORY + explanation) == []


def test_a_wish_under_a_misleading_heading_is_found():
    wish = "## Background\n\nIt would be nice to compress the pages."
    assert tagged_names(wish) == []
    assert tagged_names(STORY + wish) == [("Compress the pages", "DEFAULT")]


def test_a_planned_requirement_is_recommended_and_says_why():
    [found] = extract_issues(STORY + "## Next steps\n\n- The size limit needs to be documented").proposals
    assert (found.name, found.confidence) == ("Document the size limit", "RECOMMENDED")
    assert found.rationale.endswith("meant firmly")


def test_no_tag_is_weakened_and_a_possibility_stays_one():
    note = STORY + "We should add a size limit.\n\n## Maybe\n\n- Compress the pages"
    assert tagged_names(note) == [("Add a size limit", "RECOMMENDED"), ("Compress the pages", "ALTERNATIVE")]


@pytest.mark.parametrize(
    "entry",
    ["## Action items\n\n- Take the lock first", "- [ ] Note the timestamps", "TODO: sort the archive pages by date"],
)
def test_what_is_marked_as_work_is_never_dropped(entry, monkeypatch):
    monkeypatch.setattr("bot.extract.judge.TO_KEEP", 100)
    assert [name for name, _ in tagged_names(f"{STORY}We could compress the pages.\n\n{entry}")] == [
        name for name, _ in tagged_names(entry)
    ]
    assert tagged_names(entry)


@pytest.mark.parametrize("heading", ["Non-goals", "Changelog", "Steps to reproduce"])
def test_nothing_is_added_where_no_work_can_be(heading):
    assert tagged_names(f"{STORY}## {heading}\n\nIt would be nice to compress the pages.") == []


def test_line_ends_and_wrapping_play_no_part():
    note = STORY + "Note that the key should be unique. It would be nice to compress the pages."
    unwrapped = "\n\n".join(" ".join(paragraph.split()) for paragraph in note.split("\n\n"))
    assert tagged_names("\ufeff" + note.replace("\n", "\r\n")) == tagged_names(unwrapped) == tagged_names(note) != []


@pytest.mark.parametrize(
    ("note", "expected"),
    [("Add a size limit.", False), (STORY, True), (STORY * 40, False), (STORY + "```\n```\n" * 500, False)],
    ids=["short", "middling", "long", "many blocks"],
)
def test_only_a_note_of_middling_length_waits_for_numpy(note, expected):
    script = (
        "import sys; from bot.extract.notes import extract_issues; "
        "extract_issues(sys.stdin.read()); print('numpy' in sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", script], input=note, capture_output=True, text=True, check=True)
    assert ran.stdout.strip() == str(expected)


PIECES = ["\n\n", "\n- ", "\n  - ", "\n# ", "\n```\n", "\n|a|\n|-|\n|", "\n- [ ] ", ". ", "`", "We should ", "add it"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join))
def test_any_structure_around_a_story_is_read(text):
    note = f"{text}\n\n{STORY}{text}\n\n"
    for found in extract_issues(note).proposals:
        assert 0 < len(found.name) <= 100
        assert found.first_line <= found.last_line <= len(note.splitlines())
