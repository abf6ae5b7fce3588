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


def test_labels_are_restyled_and_deleted(repo, issue, maya, api):
    maya.add_label(issue, "a", "b")
    api.patch("labels/b", json={"color": "123456"})
    maya.delete_label(repo, "a")
    assert [(label.name, label.color) for label in issue.labels] == [("b", "123456")]
    assert api.get("labels").json() == [api.get("labels/b").json()]


def test_comments_are_made_edited_and_deleted(github, issue, api):
    url = api.post("issues/1/comments", json={"body": "One"}).json()["url"]
    api.patch(url, json={"body": "Two"})
    assert github.webhooks.deliveries[-1].payload["changes"] == {"body": {"from": "One"}}
    assert api.get("issues/1/comments").json() == [api.get(url).json()]
    assert api.delete(url).status_code == 204
    assert api.get(url).status_code == 404


def test_a_reaction_counts_once_and_is_silent(github, issue, maya, api):
    post = maya.comment(issue, "Hi")
    path = f"issues/comments/{post.id}/reactions"
    before = (post.updated_at, len(github.webhooks.deliveries))
    github.advance(5)
    assert [api.post(path, json={"content": "+1"}).status_code for _ in range(2)] == [201, 200]
    assert (post.updated_at, len(github.webhooks.deliveries)) == before
    assert len(api.get(path).json()) == 1


def test_locked_transferred_and_deleted_issues(github, repo, issue, maya, api):
    said = maya.comment(issue, "Hi")
    maya.lock(issue)
    assert api.post("issues/1/comments", json={"body": "Hi"}).status_code == 403
    assert api.post(f"issues/comments/{said.id}/reactions", json={"content": "+1"}).status_code == 403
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


def test_sub_issues_go_by_id_and_stop_at_a_hundred(github, repo, issue, api):
    github.limits.lift()
    assert api.post("issues", json={"title": "Child", "parent_issue_id": issue.number}).status_code == 404
    statuses = [api.post("issues", json={"title": "More", "parent_issue_id": issue.id}).status_code for _ in range(101)]
    assert statuses == [201] * 100 + [422]
    repo.has_sub_issues = False
    assert "parent_issue_url" not in api.post("issues", json={"title": "Plain", "parent_issue_id": issue.id}).json()


def test_types_and_dispatches(repo, api):
    assert api.post("issues", json={"title": "First", "type": "Bug"}).json()["type"]["name"] == "Bug"
    api.post("dispatches", json={"event_type": "work", "client_payload": {"task": 1}})
    assert repo.dispatches == [("work", {"task": 1})]
