from hypothesis import given
from hypothesis import strategies as st

from bot.classify.result import WORKFLOWS
from bot.roles import Role
from bot.triage.decisions import Decision, standing


@st.composite
def histories(draw, actions=("choose", "reject", "unlabel")):
    made = st.tuples(st.sampled_from(actions), st.sampled_from(WORKFLOWS), st.sampled_from(list(Role)[1:]))
    steps = enumerate(draw(st.lists(made, min_size=1, max_size=8)))
    return [Decision(str(at), action, workflow, "someone", role, "label", at) for at, (action, workflow, role) in steps]


@given(histories(), st.randoms())
def test_the_order_of_arrival_does_not_matter(history, random):
    assert standing(random.sample(history, len(history))) == standing(history)


@given(histories(["choose"]))
def test_the_latest_choice_of_the_highest_rank_stands(history):
    maintainers = [decision for decision in history if decision.role >= Role.TRIAGE]

    assert standing(history) == (maintainers or history)[-1]
