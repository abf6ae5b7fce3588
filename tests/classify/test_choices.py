import pytest

from bot.classify.choices import read_choice
from bot.errors import UserError


@pytest.mark.parametrize(
    ("typed", "choice"),
    [
        ("research please", "research"),
        ("Research, since nobody knows why", "research"),
        ("this as a bug", "development"),
        ("type=perf", "performance"),
        ("`workflow:product-design`.", "product-design"),
        ("product design because it needs mockups", "product-design"),
        ("none - just a question", "none"),
        ("accept @maya\nThanks all", "accept"),
    ],
)
def test_a_choice_may_have_a_remark(typed, choice):
    assert read_choice(typed) == choice


@pytest.mark.parametrize(
    "typed",
    ["", "performance is bad since the upgrade", "none of the queries are slow", "design.md is out of date", "DEV-12"],
)
def test_a_sentence_that_starts_with_a_type_is_context(typed):
    assert read_choice(typed) is None


@pytest.mark.parametrize(("typed", "hint"), [("reserch please", "/classify research"), ("--help", "one of")])
def test_a_slip_gets_a_hint(typed, hint):
    with pytest.raises(UserError, match=hint):
        read_choice(typed)
