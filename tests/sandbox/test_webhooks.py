import json
import re
from urllib.parse import parse_qs, urlsplit


def titles(received):
    return [json.loads(body)["issue"]["title"] for _, body in received]


def test_events_arrive_signed_and_in_order_with_the_apps_own_echo(github, received, repo, maya, api):
    github.ping()
    maya.open_issue(repo, "Hi")
    api.post("issues/1/labels", json={"labels": ["bug"]})
    maya.push(repo, {"README.md": None, "a": "1"})
    github.webhooks.wait()
    assert [headers["x-github-event"] for headers, _ in received] == ["ping", "issues", "issues", "push"]
    echo, push = (json.loads(body) for _, body in received[-2:])
    assert (echo["sender"]["login"], echo["installation"]["id"]) == ("triagist[bot]", repo.installation.id)
    assert (push["commits"][0]["added"], push["commits"][0]["removed"]) == (["a"], ["README.md"])


def test_held_deliveries_can_be_reordered_doubled_and_dropped(github, received, repo, maya):
    with github.webhooks.held() as held:
        for title in "abc":
            maya.open_issue(repo, title)
        held[:] = [held[2], held[0], held[0]]
    github.webhooks.wait()
    assert titles(received) == ["c", "a", "a"]
    assert [each.status_code for each in github.webhooks.deliveries] == [202, 0, 202]


def test_loss_copies_and_jitter(github, received, repo, maya):
    github.webhooks.loss, github.webhooks.copies, github.webhooks.jitter = 0.3, 2, 0.2
    for letter in "abcdefghij":
        maya.open_issue(repo, letter)
    github.webhooks.wait()
    arrived = [each.payload["issue"]["title"] for each in github.webhooks.deliveries if each.succeeded]
    assert 0 < len(arrived) < 10
    assert sorted(titles(received)) == sorted(arrived * 2)


def test_a_failed_delivery_is_listed_and_keeps_its_guid_when_sent_again(github, received, repo, maya, app_api):
    github.webhooks.loss = 1
    maya.open_issue(repo, "Older")
    maya.open_issue(repo, "Newer")
    first = app_api.get("/app/hook/deliveries", params={"per_page": 1})
    (failed,) = app_api.get(first.links["next"]["url"]).json()
    assert app_api.post(f"/app/hook/deliveries/{failed['id']}/attempts").status_code == 202
    github.webhooks.wait()
    assert [headers["x-github-delivery"] for headers, _ in received] == [failed["guid"]]
    assert titles(received) == ["Older"]
    newest = app_api.get("/app/hook/deliveries").json()[0]
    assert (newest["guid"], newest["redelivery"], newest["status"]) == (failed["guid"], True, "OK")
    github.advance(3 * 24 * 3600 + 5)
    assert app_api.get("/app/hook/deliveries").json() == []


def test_the_form_content_type(github, received, app_api):
    github.webhooks.content_type = "form"
    assert app_api.get("/app/hook/config").json()["url"] == github.webhooks.url
    github.ping()
    github.webhooks.wait()
    assert "zen" in json.loads(parse_qs(received[0][1].decode())["payload"][0])


def test_a_manifest_becomes_the_app(github, connect):
    browser = connect(None, "")
    manifest = {
        "name": "My Triage",
        "url": github.url,
        "redirect_url": f"{github.url}/done",
        "default_permissions": {"issues": "write"},
        "default_events": ["issues"],
    }
    assert browser.post("/settings/apps/new", data={"manifest": json.dumps({**manifest, "typo": 1})}).status_code == 422
    page = browser.post("/organizations/acme/settings/apps/new?state=s1", data={"manifest": json.dumps(manifest)})
    back = browser.post(re.search('action="(.*?)"', page.text)[1].replace("&amp;", "&"))
    query = parse_qs(urlsplit(back.headers["location"]).query)
    assert query["state"] == ["s1"]
    app = browser.post(f"/app-manifests/{query['code'][0]}/conversions").json()
    assert (app["slug"], app["pem"], app["events"]) == ("my-triage", github.app.private_key, ["issues"])
    assert browser.post(f"/app-manifests/{query['code'][0]}/conversions").status_code == 404
