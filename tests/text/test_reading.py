import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.reading import Reading, read_description, read_issue
from bot.text.templates import template_text
from bot.text.words import stem, tokens, without_denials

FORM = """
name: Slowness
title: "[Perf]: <summary>"
body:
  - type: checkboxes
    attributes:
      label: Before you start
      options:
        - label: Profiled with the **slow query** log
  - type: dropdown
    attributes:
      label: Impact
      options: [Blocks a migration, 1.10]
  - type: textarea
    attributes:
      label: What happened
      value: Latency figures go here
"""
MARKDOWN_TEMPLATE = """---
name: Upgrade
title: ''
---
<!-- hidden -->
Migrations are planned each quarter, see [the plan](https://example.com/plan).

```
run the benchmark
```
"""


@pytest.mark.parametrize(
    "noise",
    [
        "<!-- slow? migrate?\n/classify research -->",
        "<!-- ```\nslow -->",
        "- [ ] Performance\n* [ ] Migration\n1. [ ] Research",
        "- [x] I searched for duplicates and upgraded to the latest version",
        "- [X] Searched the existing issues",
        "I searched for duplicates and upgraded to the latest version",
        "### Performance impact\n\n_No response_",
        "**Proposed design**",
        "Migration notes\n---------------",
        "h3. Research",
        "<details><summary>Performance profile</summary></details>",
        "A clear and concise description of what is slow.",
        "Please describe how you migrated.",
        "### Severity\n\nblocking an upgrade\n\n### Details",
        "**Browser version:** 120",
        "![slow design](https://example.com/a.png) !mockup.png|thumbnail!",
    ],
)
def test_only_the_authors_words_are_prose(noise):
    assert read_issue("Crash", f"{noise}\n\nThe total is wrong.") == Reading("Crash", "The total is wrong.", "")


@pytest.mark.parametrize(
    ("body", "prose"),
    [
        ("- [x] Performance", "- [x] Performance"),
        ("**Expected behaviour:** it saves", "it saves"),
        ("Typing `<!--` hides the rest", "Typing `<!--` hides the rest"),
        ("### Version\n\nIt got slow when we went from 2 to 3", "It got slow when we went from 2 to 3"),
        ("h5. Steps  Call {{save()}}  {color:red}Boom{color}", "Call `save()`\nBoom"),
        ("See [the page|https://example.com/a]", "See the page https://example.com/a"),
        ("Vec<String> &amp; friends", "Vec<String> & friends"),
    ],
)
def test_the_authors_words_are_kept(body, prose):
    assert read_issue("", body).prose == prose


@pytest.mark.parametrize(
    "log",
    [
        "```text\nmigrate cache\n```",
        "~~~\nmigrate cache\n~~~",
        "````\n```\nmigrate cache\n```\n````",
        "```migrate cache```",
        "{code:java}migrate cache{code}",
        "{noformat}migrate cache{noformat}",
        "<pre>migrate cache</pre>",
        "2024-05-01 10:00:01 INFO migrate cache",
        "[warn] migrate cache",
        "\tat com.acme.Db.run(migrate cache)",
        "    run('migrate cache');",
    ],
)
def test_logs_are_set_apart(log):
    reading = read_issue("", f"It stops.\n\n{log}\n\nEvery time.")
    assert reading.prose == "It stops.\n\nEvery time."
    assert "migrate cache" in reading.logs


@pytest.mark.parametrize(
    "answer",
    [
        "Saving the largest file takes a minute.",
        "Hello,\n\nI can’t open my file since the upgrade",
        "`save()` hangs when the disk is full",
    ],
)
def test_sentences_that_a_form_has_fenced_are_prose(answer):
    body = f"### What happened?\n\n```shell\n{answer}\n```\n\n\n### Code\n\n```python\nfrom a import b as c\n```"
    assert read_issue("", body) == Reading("", answer, "from a import b as c")


def test_a_code_block_inside_a_fenced_answer_is_set_apart():
    body = "### What happened?\n\n```shell\nIt stops when I run this:\n```\nmigrate cache\n```\nEvery time.\n```"
    assert read_issue("", body) == Reading("", "It stops when I run this:\n\nEvery time.", "migrate cache")


@pytest.mark.parametrize(
    ("heading", "answer"),
    [
        ("Relevant log output", "Could not migrate the cache to disk"),
        ("Steps", "# this is a slow call\nrun()"),
        ("Steps", "for i in range(10):\n    run()"),
        ("Steps", "text = 'this is a slow call'"),
        ("Steps", "public static void main(String[] a) {}"),
    ],
)
def test_output_and_code_that_a_form_has_fenced_are_logs(heading, answer):
    assert read_issue("", f"### {heading}\n\n```shell\n{answer}\n```") == Reading("", "", answer)


def test_a_known_form_leaves_only_the_answers():
    body = "### Before you start\n- [x] Profiled with the **slow query** log\n### Impact\nBlocks a migration\n"
    body += "### What happened\nLatency figures go here\nThe total is wrong."
    reading = read_issue("[Perf]: Wrong total", body, template_text("slow.YML", FORM))
    assert reading == Reading("Wrong total", "The total is wrong.", "")


def test_a_known_markdown_template_leaves_only_the_answers():
    fixed = template_text("upgrade.md", "\ufeff" + MARKDOWN_TEMPLATE.replace("\n", "\r\n"))
    reading = read_issue("Wrong total", MARKDOWN_TEMPLATE.split("---\n")[2] + "It is off by one.", fixed)
    assert reading == Reading("Wrong total", "It is off by one.", "")


@pytest.mark.parametrize("source", ["body: [", "- a list", "body: {a: 1}", "body: [1, {attributes: 2}]", "[" * 2_000])
def test_a_broken_form_has_no_fixed_text(source):
    assert template_text("form.yml", source) == frozenset()


def test_the_first_line_of_a_description_is_its_title():
    assert read_description("\ufeff\r\n# Slow search\r\nIt takes 9 s") == Reading("Slow search", "It takes 9 s", "")
    assert read_description("<!-- slow\n-->\nWrong total") == Reading("", "Wrong total", "")


PIECES = [
    "```",
    "### a\n\n```sh\nIt is a fault",
    "~~~",
    "<!--",
    "-->",
    "{code}",
    "- [ ] ",
    "- [x] ",
    "# ",
    "**",
    "\n",
    "  ",
    "---",
    "h2. ",
    "a",
    "\ud83d",
]
MARKUP = st.lists(st.sampled_from(PIECES) | st.text("ab :|<>[]`", max_size=4), max_size=30).map("".join)


@given(MARKUP)
def test_line_ends_and_a_byte_order_mark_change_nothing(body):
    assert read_issue("t", "\ufeff" + body.replace("\n", "\r\n")) == read_issue("t", body)


@given(MARKUP)
def test_a_comment_is_never_read(body):
    reading = read_issue("t", f"<!-- secret {body.replace('>', '')} secret -->\n{body}")
    assert "secret" not in reading.prose + reading.logs


@pytest.mark.parametrize(
    "forms",
    ["migrate migration migrating migrated", "optimise optimize optimization", "cache caching cached", "slow slowly"],
)
def test_word_forms_share_a_stem(forms):
    assert len({stem(word) for word in forms.split()}) == 1


@pytest.mark.parametrize(
    ("text", "gone", "kept"),
    [
        ("Not a performance problem: the total is wrong", "performance", "wrong"),
        ("No migration needed, just a fix", "migration", "fix"),
        ("It has nothing to do with caching but crashes", "caching", "crashes"),
        ("It isn't slow, it does not save", "slow", "save"),
    ],
)
def test_what_the_author_rules_out_is_dropped(text, gone, kept):
    words = without_denials(tokens(text))
    assert gone not in words
    assert kept in words


@pytest.mark.parametrize(
    "body",
    [
        "### Summary Saving loses the file. ### Version 1.2 ### Kind - [ ] Migration",
        "## What happened? Saving loses the file.",
        "# Saving loses the file.",
        "h3. Actual Result Saving loses the file.",
        "Saving loses the file. | Before | After | | --- | --- | | x | y |",
    ],
)
def test_a_body_that_lost_its_line_breaks_keeps_its_words(body):
    assert read_issue("Oops", body).prose == "Saving loses the file."


def test_terminal_colours_and_split_accents_change_nothing():
    assert read_issue("Cafe\u0301", "\x1b[31mCrash\x1b[0m on save") == read_issue("Café", "Crash on save")
