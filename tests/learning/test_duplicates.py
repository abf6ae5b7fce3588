import pytest
import sqlalchemy as sa

from bot.sandbox.process import ServerProcess
from bot.store.similar import indexed_issues

ORIGINAL = "Checkout crashes when the coupon has expired", "An expired coupon makes the checkout page throw an error."
AGAIN = "Crash in checkout with an expired coupon", "I entered an expired coupon and checkout showed an error."
OTHER = "Add a dark theme to the gallery", "The white background is too bright at night."


@pytest.fixture
def opened(server, repo, sam):
    def open_issue(text, where=repo):
        issue = sam.open_issue(where, *text)
        server.settle()
        return issue

    return open_issue


def mention(issue):
    return next((line for line in issue.comments[0].body.splitlines() if "duplicate" in line), None)


def test_a_likely_duplicate_is_mentioned_and_stays_open(opened, new_repo):
    original, other, again = opened(ORIGINAL), opened(OTHER), opened(AGAIN)

    assert mention(again) == f"Related, and possibly a duplicate: #1 “{ORIGINAL[0]}”"
    assert (again.state, len(again.comments)) == ("open", 1)
    assert mention(original) is mention(other) is None
    assert mention(opened(AGAIN, new_repo())) is None


def test_at_most_three_are_mentioned_and_titles_stay_text(opened):
    for _ in range(12):
        last = opened((f"{ORIGINAL[0]} @maya </details>", ORIGINAL[1]))

    assert mention(last).count("“") == 3
    assert "@maya" not in mention(last)
    assert "</details>" not in mention(last)


def test_an_issue_that_the_author_names_is_no_news(opened):
    opened(ORIGINAL)

    assert mention(opened((AGAIN[0], f"{AGAIN[1]} This is like #1, but on the phone."))) is None


def test_the_index_follows_edits_closing_and_deletion(server, github, repo, opened, sam):
    first = opened(OTHER)
    sam.edit_issue(first, title=ORIGINAL[0], body=ORIGINAL[1])
    sam.close(first)
    server.settle()
    assert mention(opened(OTHER)) is None
    again = opened(AGAIN)
    assert mention(again).endswith("expired” (closed)")

    with github.webhooks.held() as held:
        sam.edit_issue(first, body=f"{ORIGINAL[1]} Still so.")
        github.member(repo, "ada", "admin").delete_issue(first)
        held.reverse()
    server.settle(within=5)

    assert "#1 " not in mention(opened(ORIGINAL))
    with server.database.connect() as db:
        ours = sa.select(indexed_issues).where(indexed_issues.c.repository_id == repo.id, indexed_issues.c.issue == 1)
        row = db.execute(ours).one()
    assert (row.title, row.terms) == ("", b"")


def test_similar_lists_the_nearest_in_any_case(server, github, opened, sam):
    first, _ = opened(ORIGINAL), opened(OTHER)
    opened(("Coupon codes should ignore case", "People type them in lower case."))
    server.settle(within=5)

    for who, text in [(sam, "/similar"), (sam, "/Similar dark theme"), (sam, "/similar zebra")]:
        who.comment(first, text)
        server.settle()
    github.user("passer").comment(first, "/similar")
    server.settle()

    own, by_words, nothing = (comment.body for comment in first.comments[1:] if comment.author == github.app.bot)
    assert "| #3 “Coupon codes" in own
    assert "#1" not in own
    assert "| #2 “Add a dark theme" in by_words
    assert nothing.startswith("No other issue resembles this.\n\n<!--")


def test_installing_indexes_the_history_despite_a_rate_limit(server, github, new_repo, opened, sam):
    repo = new_repo(installed=False)
    sam.open_issue(repo, *ORIGINAL)
    for number in range(1150):
        sam.open_issue(repo, f"Translate page {number}", "")
    github.faults.add("POST", "/graphql$", status=429, headers={"retry-after": "1"}, times=1)

    github.install(repo)
    server.settle(within=5)

    assert not github.writes
    assert mention(opened(AGAIN, repo)).startswith("Related, and possibly a duplicate: #1 ")


def test_it_can_be_switched_off_and_on(server, new_repo, opened, maya, sam):
    repo = new_repo("features: {duplicates: false}")
    opened(ORIGINAL, repo)
    again = opened(AGAIN, repo)
    sam.comment(again, "/similar")
    server.settle(within=5)
    assert mention(again) is None
    assert "switched off" in again.comments[-1].body

    maya.push(repo, {".github/triagist.yml": ""})
    server.settle(within=5)

    assert "#1 " in mention(opened(AGAIN, repo))


def test_a_node_sees_what_another_indexed(start_server):
    first = start_server()
    github = first.github
    repo, sam = github.repository("acme/shop"), github.user("sam")
    sam.open_issue(repo, *OTHER)
    first.settle(within=5)
    shared = {name: value for name, value in first.environment.items() if name != "PORT"}
    if "DATABASE_URL" not in shared:  # On SQLite the nodes take turns.
        first.stop()
    with ServerProcess(github, first.folder, shared) as second:
        sam.open_issue(repo, *ORIGINAL)
        second.settle()
        second.stop()
    if "DATABASE_URL" not in shared:
        first.start()
    github.webhooks.url = first.webhook_url

    again = sam.open_issue(repo, *AGAIN)
    first.settle()

    assert "#2 " in mention(again)


def test_extraction_shows_the_issue_that_covers_a_proposal(server, repo, opened, maya):
    opened(OTHER)
    notes = opened(("Weekly notes", "## Action items\n- Add a dark theme to the gallery\n- Fix the rounding of taxes"))

    maya.comment(notes, "/extract-issues")
    server.settle()

    proposals = notes.comments[-1].body.split("- [")[1:]
    assert [("#1" in line) for line in proposals[:2]] == [True, False]
