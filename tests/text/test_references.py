import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.reading import read_issue
from bot.text.references import find_references, linked_references, says_nothing_else


def linked(title, body="", *additions):
    return [str(reference) for reference in linked_references(read_issue(title, body), additions)]


@pytest.mark.parametrize(
    ("text", "tracker", "name"),
    [
        ("#123", "github", "#123"),
        ("(gh-123)", "github", "#123"),
        ("Fix acme/my.shop#123.", "github", "acme/my.shop#123"),
        ("https://github.com/acme/shop/issues/123#issuecomment-1", "github", "acme/shop#123"),
        ("github.com/acme/shop/pull/123/files", "github", "acme/shop#123"),
        ("[PROJ-456] Login", "jira", "PROJ-456"),
        ("acme.atlassian.net/browse/PROJ-456?focusedCommentId=1", "jira", "PROJ-456"),
        ("https://acme.atlassian.net/jira/software/projects/P/boards/1?selectedIssue=PROJ-456", "jira", "PROJ-456"),
        ("[it](https://tools.example.com:8443/jira/browse/proj-456)", "jira", "PROJ-456"),
        ("https://jira.example.com/projects/PROJ/issues/PROJ-456", "jira", "PROJ-456"),
        ("ab#123", "azure-devops", "AB#123"),
        ("https://dev.azure.com/acme/My%20Shop/_workitems/edit/123/", "azure-devops", "AB#123"),
        ("https://acme.visualstudio.com/Shop/_boards/board/t/Team?workitem=123", "azure-devops", "AB#123"),
    ],
)
def test_each_way_to_name_a_ticket(text, tracker, name):
    assert [(found.tracker, str(found)) for found in find_references(text)] == [(tracker, name)]


@pytest.mark.parametrize(
    "url",
    [
        "https://gitlab.example.com/acme/shop/-/issues/12",
        "https://bugs.example.com/show_bug.cgi?id=12",
        "https://linear.app/acme/issue/ENG-12/fix-login",
        "https://redmine.example.com/issues/12",
        "https://trello.com/c/aBcD/12-fix-login",
    ],
)
def test_other_trackers(url):
    assert [(found.tracker, found.url) for found in find_references(f"See {url}.")] == [("web", url)]


@pytest.mark.parametrize(
    "text",
    [
        "UTF-8 SHA-256 ISO-8859-1 RFC-7231 GPT-4 AES-128-GCM",
        "CVE-2024-1 CVE-2024-12345 GHSA-4xqq-73wg-5mjp",
        "LIB-2.0 x-PROJ-1 feature/PROJ-1 proj-456 A-1",
        "color #123abc, &#123; and C#7",
        "Minified React error #185, attempt #2",
        "`#123` and `PROJ-456`",
        "https://example.com/docs#123 https://example.com/logo.png",
        "acme/..#1 #0 #12345678901234567890",
        "https://user:secret@example.com/issues/1 https://[broken/issues/1 https://example.com:port/issues/1",
    ],
)
def test_look_alikes(text):
    assert find_references(text) == []


LONG = "Saving a draft with an empty subject closes the editor and loses all that I had typed."


@pytest.mark.parametrize(
    ("issue", "expected"),
    [
        (("PROJ-456: login fails", LONG), ["PROJ-456"]),
        (("Login fails", "Details are in #12"), ["#12"]),
        (("Login fails", f"{LONG} It is #12."), []),
        (("Login fails", "See also #12, #13 and #14"), []),
        (("Login fails since #12", ""), []),
        (("Login fails", "Related to: issue #12"), []),
        (("Follow-up to #12", ""), ["#12"]),
        (("Login fails", "<!-- as in #12 -->\n```\n#13\n```"), []),
        (("Login fails", "https://example.com/demo"), []),
        (("https://example.com/demo", ""), ["https://example.com/demo"]),
        (("proj-456", ""), ["PROJ-456"]),
        (("utf-8", ""), []),
        (("Fix #1", LONG, "PROJ-1", "proj-2", "it is slow"), ["PROJ-2", "PROJ-1", "#1"]),
    ],
)
def test_what_is_linked_and_what_is_only_mentioned(issue, expected):
    assert linked(*issue) == expected


@pytest.mark.parametrize(
    ("title", "nothing"),
    [
        ("PROJ-456", True),
        ("Please fix PROJ-456", True),
        ("PROJ-456 slow search", False),
        ("PROJ-456 保存时程序崩溃了", False),
    ],
)
def test_whether_the_work_is_described(title, nothing):
    assert says_nothing_else(read_issue(title, "")) is nothing


PIECES = [
    "#",
    "1",
    "AB",
    "GH-",
    "PROJ-",
    "/",
    "..",
    "https://",
    "a.b",
    "/issues/",
    "/browse/",
    ":",
    "@",
    "[",
    " ",
    "%2f",
    "?",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_an_id_is_always_safe_in_a_path(text):
    for found in linked_references(read_issue(text, text), [text]):
        assert found.tracker == "web" or found.id.replace("-", "").replace("_", "").encode().isalnum()
        assert ".." not in (found.repository or "").split("/")
