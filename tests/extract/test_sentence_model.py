"""What the sentence model changes, beside the rules alone. All notes here are model-written."""

import pytest

from bot.extract.actions import read_sentence
from bot.extract.notes import extract_issues
from training.notes.marked import marked_notes
from training.notes.sentences import FEWEST_SOURCES, fitted


def names(note, **options):
    return [each.name for each in extract_issues(note, **options).proposals]


def by_rules(spot):
    return read_sentence(spot.sentence, spot.setting)


@pytest.mark.parametrize(
    ("note", "name"),
    [
        ("- Noor will attempt a simpler layout of the README.", "Attempt a simpler layout of the README"),
        ("It might be advantageous to add an index on the owner column.", "Add an index on the owner column"),
        ("## Background\n\nIt would be nice to support nested folders in the future.", "Support nested folders"),
    ],
)
def test_it_finds_work_that_the_rules_pass_over(note, name):
    assert (names(note, reader=by_rules), names(note)) == ([], [name])


@pytest.mark.parametrize(
    "note",
    [
        "## Changelog\n\n- Noor will attempt a simpler layout of the README.",
        "It might be better not to add an index on the owner column.",
    ],
)
def test_a_second_reading_has_its_limits(note):
    assert names(note) == []


def test_training_weighs_common_terms_only(tmp_path):
    note = "%%%% meeting-notes project-{0}:notes.md\n[[R|We need to add a cache]]. The lunch was good{1}.\n"
    (tmp_path / "notes.txt").write_text("".join(note.format(n, " indeed" * (n < 3)) for n in range(FEWEST_SOURCES * 3)))

    table = fitted(list(marked_notes([tmp_path / "notes.txt"])))

    assert table["need to"] > 0 > table["lunch"] and "indeed" not in table
