import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.approval.offer import Item, Offer, Wording
from bot.approval.requests import read_numbers, read_request
from bot.errors import UserError
from bot.render.offer import offer_comment, read_comment
from bot.roles import Role


@pytest.mark.parametrize("words", ["create 1,3-5", "Create: 1, 3 – 5.", "create #1 and 3 to 5", "approve 5-3 1"])
def test_spellings_of_a_selection(words):
    assert read_numbers(read_request(words).selection, 6) == {1, 3, 4, 5}


@pytest.mark.parametrize(
    "words", ["Create a status page", "create 2 dashboards", "cancel the old subscription", "thread"]
)
def test_a_note_is_no_request(words):
    assert read_request(words) is None


@pytest.mark.parametrize("selection", ["0", "7", "1-999999999999", "1,x", ",", "1-"])
def test_a_bad_selection_is_refused_whole(selection):
    with pytest.raises(UserError):
        read_numbers(selection, 6)


@given(
    st.lists(
        st.sampled_from(["`", " <sub>", "</sub>", "- [x] **2.** ", "**Create**", "\n", "<!-- ", "-->"])
        | st.text(max_size=3),
        max_size=9,
    )
)
def test_no_title_changes_how_its_list_is_read(pieces):
    items = [Item(title="Add " + "".join(pieces), note="DEFAULT"), Item(title="Add a cache", ticked=False)]
    wording = Wording(command="/extract-issues", noun="issue", role=Role.TRIAGE)
    offer = Offer(kind="test", key="k", issue=1, requested_by="sam", wording=wording, heading="List", items=items)
    shown = read_comment(offer, offer_comment(offer), 0)
    assert (shown.choice.ticked, shown.choice.titles, shown.create_is_ticked, shown.is_intact) == ({1}, {}, False, True)
