"""Through the command line's way in, which shares all fetching with the server."""

import os
import shutil
import subprocess
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.classify.classifier import classify
from bot.classify.result import Evidence
from bot.cli.context import follow_link
from bot.errors import UserError
from bot.sandbox import Sandbox
from bot.text.reading import read_description
from bot.trackers import reach
from bot.trackers.html import read_html

PAGE = """<html><head><title>Bug 7: Search is slow</title><script>migrate()</script></head><body><nav>Migrate</nav>
<p>Banner</p><main><p>It takes
ten seconds.</p><pre>at a.b(C.java:1)</pre></main><footer>Research</footer></body></html>"""


@pytest.fixture
def follow(monkeypatch, tmp_path, bystander):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.upper().endswith(("_PROXY", "_TOKEN"))]:
        monkeypatch.delenv(name)

    def with_settings(text, **settings):
        with monkeypatch.context() as patch:
            for name, value in {"GITHUB_API_URL": bystander.url, **settings}.items():
                patch.setenv(name if name.isupper() else f"TRACKERS__WORK__{name.upper()}", value)
            return follow_link(read_description(text))

    return with_settings


def basic(credentials):
    return f"Basic {b64encode(credentials.encode()).decode()}"


def test_jira_cloud(follow, tracker):
    comments = [
        {"body": "The query has no index."},
        {"body": "For staff only", "visibility": {"type": "role", "value": "Staff"}},
        {"body": "Internal note", "jsdPublic": False},
        {"body": "Build passed", "author": {"accountType": "app"}},
    ]
    tracker.jira_issue(
        "PROJ-456",
        "Speed up search",
        description="It is slow.\n{code}migrate(){code}",
        labels=["perf"],
        issuetype={"name": "Story"},
        status={"name": "To Do"},
        comment={"comments": comments},
    )
    link = follow("Please do PROJ-456", type="Jira", url=tracker.url + "/", email="a@example.com", token="12345")
    assert (link.reading.title, link.reading.logs) == ("Speed up search", "migrate()")
    assert link.reading.prose == "It is slow.\n\nThe query has no index."
    assert link.evidence(Evidence(("p1",))) == Evidence(("p1", "perf"), "Story")
    assert (link.url, link.ticket.state) == (f"{tracker.url}/browse/PROJ-456", "To Do")
    assert (link.source.type, link.source.identifier) == ("jira", "PROJ-456")
    assert link.classified(classify(link.reading)).task_type == "performance"
    assert tracker.requests[0][1]["Authorization"] == basic("a@example.com:12345")


def test_jira_data_center_under_a_path_and_the_users_own_summary_leads(follow, tracker):
    tracker.jira_issue("OPS-1", "Database", at="/jira", description=None)
    link = follow(
        f"{tracker.url}/jira/browse/OPS-1: migrate to PostgreSQL", type="jira", url=f"{tracker.url}/jira", token="t"
    )
    assert (link.reading.title, link.reading.prose) == ("migrate to PostgreSQL", "Database")
    assert tracker.requests[0][1]["Authorization"] == "Bearer t"


def test_a_scoped_token_goes_to_the_api_address_and_the_link_to_the_site(follow, tracker, bystander):
    tracker.jira_issue("OPS-1", "Speed up search", at="/ex/jira/1")
    link = follow("OPS-1", type="jira", url=bystander.url, api_url=f"{tracker.url}/ex/jira/1", token="t")
    assert link.url == f"{bystander.url}/browse/OPS-1"


def test_jira_tickets_outside_the_bound_projects_or_with_a_security_level_stay_unread(follow, tracker):
    tracker.jira_issue("HR-1", "Salaries")
    tracker.jira_issue("OPS-1", "Salaries", now="HR-2")
    tracker.jira_issue("OPS-2", "Salaries", security={"name": "Board"})
    for key in ("HR-1", "OPS-1", "OPS-2"):
        assert follow(key, type="jira", url=tracker.url, token="t", projects="ops, web").ticket is None
    assert len(tracker.requests) == 2


def test_azure_devops(follow, tracker):
    fields = {
        "System.Title": "Crash on save",
        "System.TeamProject": "My Shop",
        "System.WorkItemType": "Bug",
        "System.State": "Active",
        "System.Tags": "editor; p1",
        "System.CommentCount": 1,
        "System.Description": "Use `<b>`",
        "Microsoft.VSTS.TCM.ReproSteps": "<div>Press&nbsp;<b>Save</b></div>",
    }
    tracker.serve(
        "/acme/_apis/wit/workitems/5", {"fields": fields, "multilineFieldsFormat": {"System.Description": "markdown"}}
    )
    tracker.serve("/acme/My%20Shop/_apis/wit/workItems/5/comments", {"comments": [{"text": "<p>Me too</p>"}]})
    settings = {"type": "azure_devops", "url": f"{tracker.url}/acme", "token": "pat"}
    ticket = follow("AB#5", **settings).ticket
    assert (ticket.description, ticket.comments) == ("Use `<b>`\n\nPress\xa0Save", ("Me too",))
    assert (ticket.labels, ticket.type, ticket.state) == (("editor", "p1"), "Bug", "Active")
    assert follow(ticket.url, **settings).ticket == ticket
    assert tracker.requests[0][1]["Authorization"] == basic(":pat")
    assert follow("AB#5", **settings, projects="Other").ticket is None
    assert follow(f"{tracker.url}/acme-other/P/_workitems/edit/5", **settings).ticket is None


@pytest.mark.parametrize("status", [200, 203, 302, 401, 404, 429, 500])
def test_a_sign_in_page_or_a_refusal_asks_for_a_description(follow, tracker, bystander, capsys, status):
    tracker.serve("/_apis/wit/workitems/5", "<title>Sign in</title>", status, location=bystander.url)
    link = follow("AB#5", type="azure-devops", url=tracker.url, token="secret")
    result = link.classified(classify(link.reading))
    assert (result.task_type, result.level(), result.special_case) == ("development", "low", "vague")
    assert result.question.startswith("I could not read AB#5. Could you describe")
    assert "Could not read AB#5: 127.0.0.1 answered" in capsys.readouterr().err


def test_an_unread_key_beside_a_description_changes_nothing(follow, capsys):
    link = follow("PROJ-1 Speed up the search page")
    result = classify(link.reading)
    assert (link.classified(result), capsys.readouterr().err) == (result, "")


def test_a_page_of_an_allowed_host(follow, tracker):
    tracker.serve("/bugs/7", status=301, location="/bugs/7/search")
    tracker.serve("/bugs/7/search", PAGE)
    link = follow(f"{tracker.url}/bugs/7", TICKET_HOSTS=f"bugs.example.com, {tracker.url}")
    assert (link.reading.title, link.reading.prose) == ("Bug 7: Search is slow", "It takes ten seconds.")
    assert link.reading.logs == "at a.b(C.java:1)"


@pytest.mark.parametrize(
    "page",
    ['<title>Sign in · Tracker</title><p>Welcome</p><input type="password">', "<title>App</title>", PAGE + "x" * 2**21],
    ids=["sign-in", "empty", "too long"],
)
def test_a_page_that_is_no_ticket(follow, tracker, page):
    tracker.serve("/bugs/7", page)
    assert follow(f"{tracker.url}/bugs/7", TICKET_HOSTS=tracker.url).ticket is None


def test_a_tracker_that_hangs_is_given_up(follow, tracker, monkeypatch, capsys):
    monkeypatch.setattr(reach, "MAX_SECONDS", 0.1)
    tracker.serve("/rest/api/2/issue/OPS-1", hang=True)
    assert follow("OPS-1", type="jira", url=tracker.url).ticket is None
    assert "no answer within" in capsys.readouterr().err


@pytest.mark.parametrize(
    "path", ["/bugs/7", "/browse/OPS-1", "/acme/shop/_workitems/edit/5", "/acme/shop/issues/1", "/"]
)
def test_an_address_in_the_text_that_is_not_listed_is_not_reached(follow, tracker, bystander, path):
    settings = {"TICKET_HOSTS": tracker.url, "GITHUB_API_URL": tracker.url, "GITHUB_TOKEN": "t"}
    for kind in ("jira", "azure-devops"):
        assert follow(bystander.url + path, type=kind, url=tracker.url, token="t", **settings).ticket is None
    assert tracker.requests == bystander.requests == []


def test_redirects_stay_within_the_allowed_hosts(follow, tracker, bystander):
    tracker.serve("/bugs/1", status=302, location=f"{bystander.url}/bugs/1")
    tracker.serve("/bugs/2", status=302, location=f"{tracker.url}@{bystander.url.removeprefix('http://')}/")
    tracker.serve("/bugs/3", status=302, location="/bugs/3")
    for number in (1, 2, 3):
        assert follow(f"{tracker.url}/bugs/{number}", TICKET_HOSTS=tracker.url).ticket is None
    assert (len(tracker.requests), bystander.requests) == (6, [])


@pytest.mark.parametrize("path", ["/open/../bugs/1", "/open/%2e%2e/bugs/1", "/open/..%2Fbugs/1", "/opener/bugs/1"])
def test_an_allowed_path_cannot_be_left(follow, bystander, path):
    assert follow(bystander.url + path, TICKET_HOSTS=f"{bystander.url}/open").ticket is None
    assert bystander.requests == []


def test_an_allowed_name_must_lead_to_a_public_address_unless_it_is_bound(follow, tracker, bystander, capsys):
    listed = f"http://localhost:{bystander.server_port}"
    assert follow(f"{listed}/bugs/7", TICKET_HOSTS=listed).ticket is None
    assert "not a public address" in capsys.readouterr().err
    tracker.serve("/bugs/7", PAGE)
    bound = f"http://localhost:{tracker.server_port}"
    assert follow(f"{bound}/bugs/7", type="web", url=bound).ticket


def test_a_checkouts_env_file_cannot_redirect_the_users_token(follow, tracker, bystander, tmp_path):
    (tmp_path / ".env").write_text(f"TRACKERS__WORK__API_URL={bystander.url}\n")
    tracker.jira_issue("OPS-1", "Speed up search")
    assert follow("OPS-1", type="jira", url=tracker.url, token="t").ticket


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"type": "jira"}, "TRACKERS__WORK__URL"),
        ({"type": "jira", "url": "jira.example.com", "tokn": "secret"}, "TRACKERS__WORK__TOKN"),
        ({"type": "jira", "url": "acme.atlassian.net", "token": "secret"}, "needs the EMAIL"),
        ({"type": "jira", "url": "jira.example.com", "repositories": "acme/*"}, "not the name of one repository"),
        ({"TICKET_HOSTS": "*.example.com"}, "without wildcard"),
    ],
)
def test_a_mistake_in_the_settings_is_named(follow, bystander, settings, cause):
    with pytest.raises(UserError, match=cause) as raised:
        follow(f"{bystander.url}/bugs/1", **settings)
    assert "secret" not in str(raised.value)


@pytest.mark.skipif(not shutil.which("git") and not os.environ.get("CI"), reason="needs git")
def test_github_with_the_users_token_and_the_checkouts_origin(follow):
    with Sandbox() as github:
        repo = github.repository("acme/shop", private=True, installed=False)
        maya = github.member(repo, "maya", "write")
        issue = maya.open_issue(repo, "Speed up search", "It is slow.", labels=["perf"])
        maya.comment(issue, "Ten seconds.")
        settings = {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": maya.token}
        assert follow("#1", **settings).ticket is None
        for command in (["init"], ["remote", "add", "origin", f"{github.url}/acme/shop.git"]):
            subprocess.run(["git", *command], check=True, capture_output=True)
        for text in ("#1", "GH-1", "ACME/shop#1", f"{github.url}/acme/shop/issues/1"):
            ticket = follow(text, **settings).ticket
            assert (ticket.title, ticket.labels, ticket.comments) == ("Speed up search", ("perf",), ("Ten seconds.",))
        assert follow("acme/shop#1", GITHUB_API_URL=github.url).ticket is None


@given(
    st.lists(st.sampled_from(["<", ">", "<![", "<!--", "&#", "</pre>", "<title>", "<meta name", "x", " "])).map("".join)
)
def test_scripts_never_become_text(markup):
    assert "migrate" not in read_html(f"<script>migrate()</script>{markup}").text
