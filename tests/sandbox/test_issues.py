import pytest


def test_issues_are_listed_newest_first_in_linked_pages(repo, maya, api):
    issues = [maya.open_issue(repo, f"Issue {number}", labels=["odd"] * (number % 2)) for number in range(1, 6)]
    maya.close(issues[3])
    first = api.get("issues", params={"per_page": 3})
    second = api.get(first.links["next"]["url"])
    assert [each["number"] for each in first.json() + second.json()] == [5, 3, 2, 1]
    assert "next" not in second.links
    assert [each["number"] for each in api.get("issues", params={"labels": "ODD", "direction": "asc"}).json()] == [
        1,
        3,
        5,
    ]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("issues", {"title": "x" * 257}),
        ("issues", {"title": "x", "body": "x" * 65_537}),
        ("issues", {"body": "No title"}),
        ("issues/1/comments", {"body": "x" * 65_537}),
        ("issues/1/comments", {"body": " "}),
        ("labels", {"name": "x" * 51}),
        ("labels", {"name": "x", "description": "x" * 101}),
        ("labels", {"name": "x", "color": "#ffffff"}),
        ("dispatches", {"event_type": "x", "client_payload": dict.fromkeys("abcdefghijk", 1)}),
    ],
)
def test_what_is_too_long_or_malformed_is_refused(issue, api, path, body):
    assert api.post(path, json=body).status_code == 422


def test_labels_ignore_case_and_appear_on_first_use(repo, issue, api):
    assert api.post("labels", json={"name": "Area/C#", "color": "00ff00"}).status_code == 201
    assert api.post("labels", json={"name": "area/c#"}).json()["errors"][0]["code"] == "already_exists"
    api.post("issues/1/labels", json={"labels": ["area/c#", "new"]})
    assert issue.label_names == ["Area/C#", "new"]
    assert api.delete("issues/1/labels/area%2Fc%23").status_code == 200
    assert api.delete("issues/1/labels/area%2Fc%23").status_code == 404
    assert [each["event"] for each in api.get("issues/1/events").json()] == ["labeled", "labeled", "unlabeled"]
    repo.label("area/c#").archived_at = 1
    assert api.post("issues/1/labels", json={"labels": ["area/c#"]}).status_code == 422


def test_labels_are_replaced_renamed_and_deleted(repo, issue, maya, api):
    maya.add_label(issue, "a", "b")
    api.patch("issues/1", json={"labels": ["b", "c"]})
    assert issue.label_names == ["b", "c"]
    api.put("issues/1/labels", json={"labels": ["c", "d"]})
    api.patch("labels/c", json={"new_name": "e", "color": "123456"})
    api.delete("labels/d")
    assert api.get("issues/1/labels").json() == [api.get("labels/e").json()]
    assert [each["name"] for each in api.get("labels").json()] == ["a", "b", "e"]


def test_comments_are_made_edited_and_deleted(github, issue, api):
    url = api.post("issues/1/comments", json={"body": "One"}).json()["url"]
    api.patch(url, json={"body": "Two"})
    assert github.webhooks.deliveries[-1].payload["changes"] == {"body": {"from": "One"}}
    assert api.get("issues/1/comments").json() == api.get("issues/comments").json() == [api.get(url).json()]
    assert api.delete(url).status_code == 204
    assert api.get(url).status_code == 404


@pytest.mark.parametrize("on_comment", [False, True])
def test_a_reaction_counts_once_and_is_silent(github, issue, maya, api, on_comment):
    post = maya.comment(issue, "Hi") if on_comment else issue
    path = f"issues/comments/{post.id}/reactions" if on_comment else "issues/1/reactions"
    before = (post.updated_at, len(github.webhooks.deliveries))
    github.advance(5)
    assert [api.post(path, json={"content": "+1"}).status_code for _ in range(2)] == [201, 200]
    assert (post.updated_at, len(github.webhooks.deliveries)) == before
    (reaction,) = api.get(path).json()
    api.delete(f"{path}/{reaction['id']}")
    assert post.reactions == []


def test_locked_transferred_and_deleted_issues(github, repo, issue, maya, api):
    maya.lock(issue)
    assert api.post("issues/1/comments", json={"body": "Hi"}).status_code == 403
    assert api.post("issues/1/reactions", json={"content": "+1"}).status_code == 403
    maya.unlock(issue)
    maya.transfer(issue, github.repository("acme/site"))
    moved = api.post("issues/1/comments", json={"body": "Hi"})
    assert (moved.status_code, moved.headers["location"]) == (301, f"{github.url}/repos/acme/site/issues/1/comments")
    maya.delete_issue(maya.open_issue(repo, "Spam"))
    assert api.get("issues/2").status_code == 410
    assert repo.issues == []
    repo.has_issues = False
    assert api.post("issues", json={"title": "Hi"}).status_code == 410


def test_closing_and_reopening_keep_the_reason(issue, maya, api):
    maya.edit_issue(issue, title="Crash", body="")
    closed = api.patch("issues/1", json={"state": "closed", "state_reason": "not_planned"}).json()
    assert (closed["title"], closed["body"], closed["state_reason"]) == ("Crash", None, "not_planned")
    maya.reopen(issue)
    assert [each["event"] for each in api.get("issues/1/events").json()] == ["renamed", "closed", "reopened"]


def test_sub_issues_go_by_id_and_stop_at_a_hundred(github, repo, issue, maya, api):
    github.limits.lift()
    child = maya.open_issue(repo, "Child")
    assert api.post("issues/1/sub_issues", json={"sub_issue_id": child.number}).status_code == 404
    assert api.post("issues/1/sub_issues", json={"sub_issue_id": child.id}).status_code == 201
    assert api.get("issues/2/parent").json()["number"] == 1
    statuses = [api.post("issues", json={"title": "More", "parent_issue_id": issue.id}).status_code for _ in range(100)]
    assert statuses == [201] * 99 + [422]
    assert api.get("issues/1/sub_issues", params={"per_page": 1}).json()[0]["title"] == "Child"
    repo.has_sub_issues = False
    assert api.get("issues/1/sub_issues").status_code == 404
    assert "parent_issue_url" not in api.post("issues", json={"title": "Plain", "parent_issue_id": issue.id}).json()


def test_types_dependencies_and_dispatches(repo, issue, api):
    assert "Bug" in [each["name"] for each in api.get("issue-types").json()]
    blocker = api.post("issues", json={"title": "First", "type": "Bug"}).json()
    api.post("issues/1/dependencies/blocked_by", json={"issue_id": blocker["id"]})
    assert [each["type"]["name"] for each in api.get("issues/1/dependencies/blocked_by").json()] == ["Bug"]
    api.post("dispatches", json={"event_type": "work", "client_payload": {"task": 1}})
    assert repo.dispatches == [("work", {"task": 1})]


def test_search_finds_words_only_where_the_caller_may_read(github, repo, issue, maya, api):
    maya.open_issue(repo, "Slow search")
    secret = github.repository("other/secret", private=True)
    github.member(secret, "ann").open_issue(secret, "Crash on load")
    found = api.get(f"{github.url}/search/issues", params={"q": 'is:issue is:open "crash on"'}).json()
    assert [each["title"] for each in found["items"]] == ["Crash on save"]
