import html
import re

import pyromark
from hypothesis import given
from hypothesis import strategies as st

from bot.render import escape
from bot.render.spans import with_code

PIECES = ["@maya", "#4", "GH-4", "-->", "</details>", "|", "```", "`", "https://a.example", "www.a.example", ":tada:"]
TYPED = st.lists(st.sampled_from([*PIECES, *"*_[]()!<>&;\\~$-+=.#1a \n", "&amp;", "1. "]), max_size=12).map("".join)
GFM = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_MATH


def rendered(markdown):
    return pyromark.html(markdown, options=GFM).strip()


@given(TYPED)
def test_text_shows_as_typed_and_does_nothing(words):
    shown = rendered(escape.text(words)).removeprefix("<p>").removesuffix("</p>")

    assert "<" not in shown
    assert html.unescape(shown).replace("\u2060", "") == " ".join(words.split())
    assert not re.search(r"@\w|#\d|GH-\d|://|www\.", html.unescape(shown))


@given(TYPED)
def test_code_and_fences_cannot_be_left(words):
    assert re.fullmatch(r"<p><code>[^<]*</code></p>", rendered(escape.code(words)))
    assert re.fullmatch(r"<pre><code>[^<]*</code></pre>", rendered(escape.fenced(words)))


@given(TYPED)
def test_an_error_message_holds_only_text_and_code(words):
    outside_code = re.sub(r"<code>[^<]*</code>|^<p>|</p>$", " ", rendered(with_code(words)))

    assert not re.search(r"<|@\w|#\d", outside_code)


def test_a_terminal_gets_no_control_characters_but_every_letter_and_space():
    assert escape.printable("a\x1b[2J\u202eb\r") == "a\ufffd[2J\ufffdb\ufffd"
    assert escape.printable("10\xa0kB\n👩\u200d💻") == "10\xa0kB\n👩\u200d💻"
