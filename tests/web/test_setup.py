import json
import re
import stat

import httpx
import pytest

from bot.github.manifest import manifest, registration_url

NO_CREDENTIALS = {"APP_ID": "", "PRIVATE_KEY": "", "WEBHOOK_SECRET": ""}


@pytest.fixture
def fresh(start_server):
    server = start_server(**NO_CREDENTIALS)
    server.github.webhooks.url = None
    server.link = re.search(r"http://\S+/setup\?key=\S+", server.log)[0]
    return server


def review(page, server, organisation=""):
    page.goto(server.link)
    page.get_by_label("public address").fill(server.url)
    page.get_by_label("Organisation").fill(organisation)
    page.get_by_role("button", name="Continue").click()


def confirm(page, owner):
    page.get_by_role("button", name="Create it on GitHub").click()
    page.get_by_role("button", name=f"Create GitHub App for {owner}").click()


def heading(page):
    return page.get_by_role("heading", level=1).inner_text()


def gets_a_comment(server, name):
    issue = server.github.user("sam").open_issue(server.github.repository(name), "Search is slow", "It takes 9 s.")
    return server.github.wait_until(lambda: issue.comments, timeout=60)


def test_the_app_is_created_and_serves_without_a_restart_and_after_one(page, fresh):
    github = fresh.github
    assert httpx.get(f"{fresh.url}/readyz").status_code == 503
    assert httpx.post(fresh.webhook_url, content="{}").status_code == 503

    review(page, fresh, "https://github.com/acme/")
    assert json.loads(page.locator("[name=manifest]").input_value())["public"] is False
    confirm(page, "acme")

    assert heading(page) == "Triagist acme is running"
    assert (github.app.permissions, github.app.events) == tuple(
        manifest()[key] for key in ("default_permissions", "default_events")
    )
    assert github.webhooks.url == fresh.webhook_url
    data = fresh.folder / "data"
    for path in (data / "credentials.env", *data.glob("*.db")):  # PostgreSQL leaves no database here.
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
    for secret in (github.app.webhook_secret, github.app.private_key.splitlines()[1]):
        assert secret not in page.content() + fresh.log
    page.get_by_role("link", name="Install it on GitHub").click()
    assert heading(page) == "Install Triagist acme"
    assert httpx.get(f"{fresh.url}/readyz").status_code == 200
    assert gets_a_comment(fresh, "acme/shop")
    assert page.goto(fresh.link).status == 404

    assert fresh.stop() == 0
    fresh.start()
    assert gets_a_comment(fresh, "acme/docs")
    assert page.goto(fresh.link).status == 404
    assert fresh.log.count("/setup?key=") == 1


def test_a_personal_app_on_enterprise_server_survives_a_failed_exchange_and_a_failed_save(page, fresh):
    fresh.stop()
    fresh.environment["GITHUB_API_URL"] = f"{fresh.github.url}/api/v3/"
    fresh.start()
    fresh.link = re.findall(r"http://\S+/setup\?key=\S+", fresh.log)[-1]
    saved = fresh.folder / "data" / "credentials.env"
    saved.mkdir()
    fresh.github.faults.add("POST", "/conversions$", status=502, times=1)

    review(page, fresh)
    confirm(page, "octocat")
    assert heading(page) == "GitHub did not answer"
    page.reload()
    assert heading(page) == "The credentials could not be saved"
    saved.rmdir()
    page.reload()

    assert heading(page) == "Triagist is running"
    assert f"GITHUB_API_URL={fresh.github.url}/api/v3\n" in saved.read_text()
    assert [path.name for path in saved.parent.glob("*credentials*")] == ["credentials.env"]
    assert gets_a_comment(fresh, "octocat/shop")


def test_the_page_opens_only_with_its_link_and_shows_a_typed_issues_comment(page, fresh):
    for path in ("/", "/setup", "/setup?key=wrong", "/setup?key=é", "/setup/created?code=1&state="):
        assert page.goto(fresh.url + path).status == 403
    for path in ("/setup/try", "/setup/review"):
        assert httpx.post(fresh.url + path, data={"title": "Slow", "address": fresh.url}).status_code == 403

    page.goto(fresh.link)
    assert "key" not in page.url
    assert page.request.post(f"{fresh.url}/setup/review", form={"address": fresh.url}).status == 403
    assert page.request.get(f"{fresh.url}/setup/created?code=1&state=another").status == 403
    assert not fresh.github.calls

    page.get_by_role("button", name="Show the comment").click()
    comment = page.get_by_role("article")
    assert re.search(r"workflow:performance\s+performance · \d+% confident", comment.inner_text())
    comment.get_by_text("Details").click()
    assert "task_type: performance" in comment.inner_text()

    title = "Fix <img src=x> in the header and migrate the <b>store</b> to S3"
    page.get_by_label("Title").fill(title)
    page.get_by_label("Description").fill("</textarea><h1>Hello</h1>")
    page.get_by_role("button", name="Show the comment").click()
    assert "<b>store</b>" in comment.text_content()
    assert page.locator("main img, main h1").count() == 1
    assert page.get_by_label("Title").input_value() == title

    review(page, fresh, "Acme Ltd")
    assert "organisation's name" in page.get_by_role("alert").inner_text()
    assert page.get_by_label("public address").input_value() == fresh.url


@pytest.mark.parametrize(
    ("api", "organisation", "expected"),
    [
        ("https://api.github.com", "", "https://github.com/settings/apps/new"),
        ("https://api.acme.ghe.com", "web", "https://acme.ghe.com/organizations/web/settings/apps/new"),
        ("https://api.example.com:8443/api/v3", "", "https://api.example.com:8443/settings/apps/new"),
    ],
)
def test_the_app_is_registered_on_the_site_of_the_api(api, organisation, expected):
    assert registration_url(api, organisation) == expected
