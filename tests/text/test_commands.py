from hypothesis import given
from hypothesis import strategies as st

from bot.text.commands import MENTION, Call, find_calls

KNOWN = ("classify", "task", "extract-issues")
PIECES = st.sampled_from(
    ["/classify", "/task", "@triagist", " ", "\n", "\r\n", "é😀", "> ", "```", "- ", "*", "<!--", "x"]
)
MARKDOWN = st.lists(PIECES, max_size=20).map("".join)


def calls(body):
    return find_calls(body, KNOWN, ["triagist"])


def test_each_command_gets_the_text_up_to_the_next():
    assert calls("Hé!\n/extract_issues from this:\n- Add a cache\n\n/TASK  next ") == [
        Call("extract-issues", "from this:", "from this:\n- Add a cache"),
        Call("task", "next", "next"),
    ]


def test_a_mention_is_free_text_or_a_slash_command():
    assert calls("@Triagist, what's the next task?") == [
        Call(MENTION, "what's the next task?", "what's the next task?")
    ]
    assert calls("@triagist[bot] /task next") == [Call("task", "next", "next")]


def test_paths_and_inline_code_are_not_commands():
    assert calls("/task/list returns 404\n`/classify`\nsee /classify\n@triagist-fan hello") == []


@given(MARKDOWN)
def test_line_ends_and_a_byte_order_mark_change_nothing(body):
    plain = body.replace("\r\n", "\n")

    assert calls("\ufeff" + plain.replace("\n", "\r\n")) == calls(plain)


@given(MARKDOWN, st.sampled_from(["> ", "    "]))
def test_nothing_quoted_or_indented_is_a_command(body, prefix):
    assert calls("\n".join(prefix + line for line in body.splitlines())) == []
