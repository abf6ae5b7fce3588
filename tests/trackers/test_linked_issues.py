"""Linked tickets in the server, against the sandbox."""

import re

import pytest

SLOW = ("Speed up the search page", "It is slow: each query takes ten seconds. Optimize it.")


def comment_on(server, author, repo, *text):
    issue = author.open_issue(repo, *text)
    server.settle()
    (comment,) = issue.comments
    return issue, comment.body


def test_an_issue_that_links_another_is_classified_from_it(server, repo, maya, sam):
    ticket = maya.open_issue(repo, *SLOW)
    issue, comment = comment_on(server, sam, repo, f"Please do #{ticket.number}")
    assert issue.label_names == ["workflow:performance"]
    assert f"/issues/{ticket.number}) (open): Speed up the search page" in comment


@pytest.mark.parametrize(
    ("config", "body"), [(None, "See also #1"), (None, "#2"), ("features: {linked_tickets: false}", "#1")]
)
def test_a_mention_the_issue_itself_and_a_switched_off_feature_fetch_nothing(server, new_repo, maya, config, body):
    repo = new_repo(config)
    maya.open_issue(repo, *SLOW)
    _, comment = comment_on(server, maya, repo, "Fix the crash on save", body)
    assert "Speed up" not in comment
    assert not [call for call in server.github.calls if call.method == "GET" and re.search(r"/issues/\d+$", call.path)]


def test_a_private_repository_of_the_same_installation_looks_like_a_missing_one(server, github, new_repo, maya, sam):
    repo = new_repo("features: {duplicates: false}")
    owner = repo.full_name.partition("/")[0]

    def answer_to(name):
        return re.sub(r"<!--.*?-->|identifier: .*", "", comment_on(server, sam, repo, f"{owner}/{name}#1")[1])

    while_missing = answer_to("plans")
    for name, private in (("public", False), ("plans", True)):
        other = github.repository(f"{owner}/{name}", private=private)
        github.member(other, "maya", "write")
        maya.open_issue(other, *SLOW)
    server.settle()
    github.calls.clear()
    assert "Speed up the search page" in answer_to("public")
    assert "Could you describe the work" in while_missing
    assert answer_to("plans") == while_missing
    assert not [call for call in github.calls if "/plans/issues/" in call.path]


def test_an_issue_transferred_to_a_private_repository_is_not_followed(server, github, repo, maya, sam):
    secret = github.repository(f"{repo.full_name}-secret", private=True)
    github.member(secret, "maya", "write")
    ticket = maya.open_issue(repo, *SLOW)
    server.settle()
    maya.transfer(ticket, secret)
    _, comment = comment_on(server, sam, repo, "#1")
    assert "Could you describe the work" in comment and "Speed up" not in comment


def test_an_answer_to_the_request_for_a_description_is_classified(server, repo, sam):
    issue, comment = comment_on(server, sam, repo, "PROJ-456")
    assert "I could not read PROJ-456" in comment
    assert issue.label_names == ["workflow:unconfirmed"]
    sam.comment(issue, ". ".join(SLOW))
    server.settle()
    assert "task_type: performance" in issue.comments[0].body
    assert "Could you describe" not in issue.comments[0].body


def test_a_tracker_serves_only_the_private_repositories_bound_to_it(start_server, tracker, bystander):
    tracker.jira_issue("PROJ-456", f"{SLOW[0]} @everyone", description=SLOW[1], status={"name": "To Do"})
    server = start_server(
        TRACKERS__WORK__TYPE="jira",
        TRACKERS__WORK__URL=tracker.url,
        TRACKERS__WORK__TOKEN="jira-token",
        TRACKERS__WORK__REPOSITORIES="Acme/Bound, acme/public",
    )
    github = server.github
    bound, unbound, public = (
        github.repository(f"acme/{name}", private=name != "public") for name in ("bound", "unbound", "public")
    )
    for repo in (bound, unbound, public):
        maya = github.member(repo, "maya", "write")
    for repo, title in ((unbound, "PROJ-456"), (public, "PROJ-456"), (bound, f"{bystander.url}/browse/PROJ-456")):
        assert "Could you describe the work" in comment_on(server, maya, repo, title)[1]
    assert tracker.requests == bystander.requests == []

    issue, _ = comment_on(server, maya, bound, "Work on the dashboard")
    maya.comment(issue, "/classify PROJ-9")
    server.settle()
    assert "I could not read PROJ-9" in issue.comments[0].body
    maya.comment(issue, "/classify proj-456")
    server.settle()
    comment = issue.comments[0].body
    assert "task_type: performance" in comment and "type: jira" in comment
    assert f"[PROJ-456]({tracker.url}/browse/PROJ-456) (To Do): {SLOW[0]} @\u2060everyone" in comment

    maya.comment(issue, "/classify accept")
    (pull,) = github.wait_until(lambda: bound.pulls, timeout=60)
    (task,) = (text for path, text in bound.files(pull.head_sha).items() if re.search(r"tasks/\d", path))
    assert f"{tracker.url}/browse/PROJ-456" in task
    assert "jira-token" not in server.log


def test_a_mistake_in_the_settings_stops_the_start(start_server):
    with pytest.raises(RuntimeError, match="TICKET_HOSTS"):
        start_server(TICKET_HOSTS="*")
