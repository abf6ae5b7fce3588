from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import UserError
from bot.web.addresses import organisation_name, webhook_url


@pytest.mark.parametrize(
    "typed", ["bot.example.com", " HTTPS://Bot.Example.com/ ", "https://bot.example.com/api/github/webhooks/"]
)
def test_any_spelling_of_the_address_gives_the_webhook_url(typed):
    assert str(webhook_url(typed, must_be_public=True)) == "https://bot.example.com/api/github/webhooks"


def test_a_relay_channel_is_taken_as_it_is():
    assert str(webhook_url("https://smee.io/abc", must_be_public=True)) == "https://smee.io/abc"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("localhost:3000", "tunnel"),
        ("http://192.168.1.4", "tunnel"),
        ("http://[::1]:3000", "tunnel"),
        ("http://bot.example.com", "https://"),
        ("", "such as"),
        ("my server", "such as"),
        ("ftp://bot.example.com", "such as"),
        ("bot.example.com:port", "such as"),
    ],
)
def test_an_address_that_github_cannot_use_is_refused(typed, cause):
    with pytest.raises(UserError, match=cause):
        webhook_url(typed, must_be_public=True)


@pytest.mark.parametrize("typed", ["acme", " @acme ", "github.com/acme", "https://github.com/orgs/acme/"])
def test_any_spelling_of_the_organisation_gives_its_name(typed):
    assert organisation_name(typed) == "acme"


@given(st.text() | st.text("htps:/.[]@%a1-é ", max_size=30))
def test_any_text_is_understood_or_refused(typed):
    with suppress(UserError):
        assert webhook_url(typed, must_be_public=False).path.endswith("/api/github/webhooks")
    with suppress(UserError):
        assert "/" not in organisation_name(typed)
