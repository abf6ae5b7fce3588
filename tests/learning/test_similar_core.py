import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from bot.cli.main import main
from bot.similar.index import Index
from bot.similar.likely import HIGHEST_BAR, LOWEST_BAR, bar
from bot.similar.terms import issue_terms


def terms(title, body=""):
    return issue_terms(title, body)


@pytest.fixture
def run(tmp_path):
    def similar(rows, *options):
        (tmp_path / "issues").write_text("\r\n\r\n".join(map(json.dumps, rows)), encoding="utf-8-sig")
        return CliRunner().invoke(main, ["similar", "--batch", str(tmp_path / "issues"), *options])

    return similar


def test_each_line_names_earlier_lines_only(run):
    titles = ["Checkout crashes on an expired coupon", "Dark theme for checkout", "Expired coupon: crash at checkout"]
    result = run([{"id": f"A-{at}", "title": title, "body": None} for at, title in enumerate(titles)], "--top", "5")

    found = [[(one["id"], one["shown"]) for one in json.loads(line)["similar"]] for line in result.stdout.splitlines()]
    assert found == [[], [("A-0", False)], [("A-0", True), ("A-1", False)]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [([{"title": "x"}], '"id" is missing'), ([{"id": 1, "title": "x"}] * 2, "the id 1 is used twice")],
)
def test_bad_rows_are_named(run, rows, message):
    result = run(rows)
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("Netty 4.1.86", "4.1.89"),
        ("readTimeout is ignored", "Read timeout"),
        ("保存时程序崩溃", "程序崩溃了"),
        ("Größe falsch", "GRÖSSE"),
    ],
)
def test_other_spellings_are_found(stored, asked):
    index = Index.of([(1, terms(stored).tobytes()), (2, terms("Dark theme").tobytes())])
    assert [near.number for near in index.nearest(terms(asked), 3, 9)] == [1]


def test_a_shared_template_makes_nothing_similar():
    form = "### What happened?\n\n{}\n\n### Version\n\n_No response_\n\n- [x] I have searched the existing issues"
    index = Index.of([(1, terms("Slow gallery", form.format("Pictures crawl.")).tobytes())])
    assert index.nearest(terms("Wrong total", form.format("Tax is doubled.")), 3, 2) == []


def test_the_bar_rises_where_issues_are_alike_but_not_without_end():
    assert [bar([]), bar([0.1] * 50), bar([0.35] * 50), bar([0.9] * 50)] == [LOWEST_BAR, LOWEST_BAR, 0.35, HIGHEST_BAR]


TITLES = st.lists(st.sampled_from(["cart", "tax", "crash", "slow", "theme", "login", "2.0"]), max_size=4).map(" ".join)


@given(st.lists(st.tuples(st.integers(1, 25), TITLES), max_size=80), TITLES)
def test_any_history_of_edits_finds_what_a_fresh_index_finds(history, asked):
    index = Index()
    for number, title in history:
        index.put(number, terms(title))
    fresh = Index.of((number, terms(title).tobytes()) for number, title in dict(history).items())

    expected = {number for number, title in dict(history).items() if set(title.split()) & set(asked.split())}
    for each in (index, fresh):
        assert sorted(near.number for near in each.nearest(terms(asked), 100, 26)) == sorted(expected)


@given(st.text(), st.text())
def test_any_text_is_most_like_itself(title, body):
    own = terms(title, body)
    found = Index.of([(1, own.tobytes())]).nearest(own, 1, 2)
    assert [near.likeness > 0.49 for near in found] == ([True] if len(own) else [])
