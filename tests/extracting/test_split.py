import pytest

PARTS = ["Fix login bug", "Add 2FA"]


@pytest.fixture
def compound(open_notes):
    return open_notes("", title="Fix login bug and add 2FA")


def test_a_maintainer_splits_at_once(compound, tara):
    compound.say(tara, "/split")
    compound.say(tara, "/split")
    assert compound.titles == PARTS
    assert compound.issue.sub_issues == compound.created
    assert len(compound.lists) == 1
    assert f"Split from #{compound.issue.number}, approved by tara." in compound.created[0].body


def test_only_one_part_and_then_the_other(compound, tara):
    compound.say(tara, "/split only 2")
    assert compound.titles == PARTS[1:]
    compound.say(tara, "/split only 1")
    assert compound.titles == PARTS[::-1]


def test_the_author_s_split_waits_for_a_maintainer(compound, sam, tara):
    compound.say(sam, "/split only 1")
    assert compound.created == []
    compound.react(tara, "+1", until="Approved")
    assert compound.titles == PARTS[:1]


def test_a_single_piece_of_work_is_not_split(open_notes, tara):
    meeting = open_notes("It crashes.", title="Crash on save")
    meeting.say(tara, "/split")
    assert "does not read as several pieces" in meeting.answer
