"""Model-written issues of three kinds that a small learner can tell apart."""

import random

import pytest

_THINGS = ["cart", "checkout", "invoice", "search page", "login form", "wish list", "coupon", "receipt", "gallery"]
_KINDS = {
    "bug": ("The {} crashes with error {}", "It fails with an exception whenever I open the {}."),
    "enhancement": ("Add an export option to the {} for team {}", "It would be nice to export the {} as a file."),
    "question": ("How do I configure the {} in version {}?", "Can anyone tell me where the {} is set up? Thanks."),
}


@pytest.fixture
def written():
    """`written("bug")` gives a new title and body of that kind."""
    chance = random.Random(0)

    def write(kind):
        title, body = _KINDS[kind]
        thing = chance.choice(_THINGS)
        return title.format(thing, chance.randrange(1000)), body.format(thing)

    return write
