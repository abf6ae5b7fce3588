import time

import jwt
import pytest

from bot.sandbox import Refusal


def test_a_jwt_buys_a_token_that_lasts_an_hour(github, repo, app_api, connect):
    answer = app_api.post(f"/app/installations/{repo.installation.id}/access_tokens")
    api = connect(answer.json()["token"])
    assert api.get("issues").status_code == 200
    github.advance(3600)
    assert api.get("issues").status_code == 401


@pytest.mark.parametrize(
    ("claim", "shift", "status"), [("exp", 700, 401), ("exp", -400, 401), ("iat", 90, 401), ("iss", 1, 404)]
)
def test_a_wrong_jwt_is_refused(github, connect, claim, shift, status):
    claims = {"iat": int(time.time()), "exp": int(time.time()) + 300, "iss": github.app.id}
    claims[claim] += shift
    token = jwt.encode({**claims, "iss": str(claims["iss"])}, github.app.private_key, "RS256")
    assert connect(token, "").get("/app").status_code == status


def test_tokens_and_jwts_do_not_stand_in_for_each_other(github, api, app_api, connect):
    assert api.get(f"{github.url}/app").status_code == 401
    assert app_api.get("/repos/acme/shop/issues").status_code == 401
    assert connect("ghs_unknown").get("issues").status_code == 401


def test_a_token_reads_public_repositories_and_writes_only_its_own(github, api, connect):
    github.repository("other/open")
    secret = github.repository("other/secret", private=True)
    assert api.get(f"{github.url}/repos/other/open/contents/README.md").status_code == 200
    assert api.post(f"{github.url}/repos/other/open/issues", json={"title": "Hi"}).status_code == 403
    assert api.get(f"{github.url}/repos/other/secret").status_code == 404
    assert connect(None, "").get("/repos/other/open").status_code == 200
    assert connect(github.user("sam").token, "").get("/repos/other/secret").status_code == 404
    assert connect(github.member(secret, "ann", "read").token, "").get("/repos/other/secret").status_code == 200


def test_a_missing_permission_is_named(repo, api):
    repo.installation.permissions["contents"] = "read"
    answer = api.post("dispatches", json={"event_type": "x"})
    assert (answer.status_code, answer.headers["x-accepted-github-permissions"]) == (403, "contents=write")


@pytest.mark.parametrize(
    ("role", "base", "permission"),
    [("triage", None, "read"), ("maintain", None, "write"), ("admin", None, "admin"), ("gardener", "triage", "read")],
)
def test_only_the_role_name_tells_triage_and_maintain(github, repo, api, role, base, permission):
    github.member(repo, "ann", role, base=base)
    answer = api.get("collaborators/ann/permission").json()
    assert (answer["permission"], answer["role_name"]) == (permission, role)
    assert answer["user"]["permissions"]["triage"]


def test_people_are_held_to_their_roles(github, repo, issue, maya, connect):
    box = maya.comment(issue, "- [ ] One\r\n- [ ] Two")
    sam, tess = github.user("sam"), github.member(repo, "tess", "triage")
    with pytest.raises(Refusal):
        sam.add_label(issue, "bug")
    with pytest.raises(Refusal):
        tess.tick(box, "Two")
    maya.tick(box, "Two")
    assert box.body == "- [ ] One\r\n- [x] Two"
    assert connect(sam.token).post("issues", json={"title": "Hi", "labels": ["bug"]}).json()["labels"] == []


def test_suspension_and_uninstalling_end_access(github, repo, api, app_api):
    installation = repo.installation
    github.suspend(installation)
    assert api.get("issues").status_code == 403
    assert app_api.post(f"/app/installations/{installation.id}/access_tokens").status_code == 403
    github.unsuspend(installation)
    assert api.get("issues").status_code == 200
    github.uninstall(installation)
    assert api.get("issues").status_code == 401
    assert [each.action for each in github.webhooks.deliveries] == ["suspend", "unsuspend", "deleted"]


def test_the_app_finds_its_installations_and_their_repositories(github, repo, api, app_api):
    github.remove(github.repository("acme/gone", announce=True))
    github.install(github.repository("other/site", installed=False))
    assert app_api.get("/app").json()["installations_count"] == 2
    assert [each["account"]["login"] for each in app_api.get("/app/installations").json()] == ["acme", "other"]
    found = app_api.get("/repos/acme/shop/installation").json()
    assert found == app_api.get("/app/installations").json()[0]
    assert [each["name"] for each in api.get(found["repositories_url"]).json()["repositories"]] == ["shop"]


def test_renamed_archived_and_deleted_repositories(repo, maya, api):
    maya.archive(repo)
    assert api.post("issues", json={"title": "Hi"}).status_code == 403
    maya.unarchive(repo)
    maya.rename(repo, "store")
    assert api.get("issues").status_code == 301
    assert api.post("issues", json={"title": "Hi"}).status_code == 307
    assert api.post("issues", json={"title": "Hi"}, follow_redirects=True).status_code == 201
    maya.delete_repository(repo)
    assert api.get("issues").status_code == 404


def test_api_versions_and_enterprise_paths(github, issue, api):
    assert "assignee" in api.get(f"{github.url}/api/v3/repos/acme/shop/issues/1").json()
    assert "assignee" not in api.get("issues/1", headers={"x-github-api-version": "2026-03-10"}).json()
    assert api.get("issues/1", headers={"x-github-api-version": "2020-01-01"}).status_code == 410
    assert "data" in api.post(f"{github.url}/api/graphql", json={"query": "{__typename}"}).json()
