import re
import time

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from starlette.requests import Request
from starlette.responses import Response

from bot.web import figures
from bot.web.access import SESSION_SECONDS, Door

TOKEN = "an admin token for tests"
SLOW = "Product search is slow on large catalogues", "It takes 8 seconds, and the CPU stays at 100%."


@pytest.fixture
def watched(start_server):
    return start_server(ADMIN_TOKEN=TOKEN)


def sign_in(page, server, token=TOKEN):
    page.goto(f"{server.url}/dashboard")
    page.get_by_label("Admin token").fill(token)
    page.get_by_role("button", name="Sign in").click()


def tile(page, name):
    return page.locator(".tile", has=page.get_by_text(name, exact=True)).locator("b").inner_text()


def scrape(server):
    text = httpx.get(f"{server.url}/metrics", headers={"authorization": f"Bearer {TOKEN}"}).text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {(sample.name, *sample.labels.values()): sample.value for sample in samples}


def test_without_an_admin_token_there_is_only_health(server):
    statuses = {path: httpx.get(server.url + path).status_code for path in ("/dashboard", "/metrics", "/setup")}
    assert set(statuses.values()) == {404}
    assert httpx.post(f"{server.url}/dashboard/sign-in", data={"token": ""}).status_code == 404
    assert [httpx.get(server.url + path).text for path in ("/healthz", "/readyz")] == ["ok", "ok"]
    assert "is running" in httpx.get(server.url).text


def test_the_figures_follow_what_people_decided(page, watched):
    github = watched.github
    shop, docs = github.repository("acme/shop"), github.repository("acme/docs")
    maya = github.member(shop, "maya", "triage")
    for command in ("accept", "accept", "accept", "research"):
        maya.comment(maya.open_issue(shop, *SLOW), f"/classify {command}")
    notes = maya.open_issue(shop, "Notes <img src=x>", "Action items\n- Fix the crash on save\n- Migrate to S3")
    maya.comment(notes, "/extract-issues")
    maya.open_issue(docs, *SLOW)
    watched.settle(within=1)

    sign_in(page, watched)
    assert [tile(page, name) for name in ("Classified", "Accepted", "Waiting", "Failed")] == ["6", "75%", "2", "0"]
    page.locator("#repositories").get_by_role("link", name="acme/shop").click()
    for period in ("Week", "Year"):
        page.get_by_role("link", name=period).click()
        assert [tile(page, name) for name in ("Classified", "Accepted", "Waiting")] == ["5", "75%", "1"]
        assert "performance 3" in page.locator(".legend").inner_text()
        assert page.locator(".timeline rect.performance").first.bounding_box()["height"] > 20
    assert page.get_by_title("Proposed performance, decided performance").inner_text() == "3"
    assert page.get_by_title("Proposed performance, decided research").inner_text() == "1"
    assert re.search(r"\d+%\s+75%\s+4", page.locator("#confidence").inner_text())
    waiting = page.locator("#waiting").inner_text()
    assert "#5 Notes <img src=x>" in waiting and "#5 Proposed issues or tasks" in waiting
    assert re.search(r"acme REST\s+[\d,]+ of [\d,]+", page.locator("#limits").inner_text())

    def background(scheme):
        page.emulate_media(color_scheme=scheme)
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    assert background("light") != background("dark")
    page.set_viewport_size({"width": 380, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 380

    page.get_by_label("Go to a repository").fill("ACME/Docs")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("Docs"))
    assert [tile(page, name) for name in ("Classified", "Accepted")] == ["1", "–"]
    assert page.goto(f"{watched.url}/dashboard?repository=acme/none&days=x").status == 404


def test_only_the_admin_sees_failed_events_and_replays_them(page, watched):
    github = watched.github
    repo = github.repository("acme/shop")
    github.faults.add("POST", r"/comments$", status=422, message="Not today", times=None)
    issues = [github.user("sam").open_issue(repo, *SLOW) for _ in range(3)]
    watched.settle()
    github.faults.clear()

    assert "acme" not in httpx.get(f"{watched.url}/dashboard", cookies={"triagist-dashboard": "9999999999.a.b"}).text
    assert httpx.post(f"{watched.url}/dashboard/replay").status_code == 403
    assert httpx.post(f"{watched.url}/dashboard/sign-in", content=b"x" * 1_100_000).status_code == 413
    for headers in ({}, {"authorization": "Bearer wrong"}):
        assert httpx.get(f"{watched.url}/metrics", params={"token": TOKEN}, headers=headers).status_code == 401
    measured = scrape(watched)
    assert measured["triagist_queue_jobs", "failed"] == 3
    assert measured["triagist_webhooks_total", "202"] == 3
    assert measured[("triagist_ready",)] == measured[("triagist_nodes",)] == 1
    assert 0 < measured["triagist_rate_limit_remaining_ratio", "core"] <= 1

    sign_in(page, watched, "a wrong token")
    assert "not the admin token" in page.get_by_role("alert").inner_text()
    sign_in(page, watched)
    assert page.request.post(f"{watched.url}/dashboard/replay", form={"csrf": "guessed"}).status == 403
    page.reload()
    assert tile(page, "Failed") == "3"
    row = page.locator("#failed tr", has_text="acme/shop#2")
    assert "issues.opened" in row.inner_text() and "Not today" in row.inner_text()

    row.get_by_role("button", name="Replay").click()
    watched.settle()
    assert [len(issue.comments) for issue in issues] == [0, 1, 0]
    page.get_by_role("button", name="Replay all 2").click()
    watched.settle()
    assert [len(issue.comments) for issue in issues] == [1, 1, 1]
    assert tile(page, "Failed") == "0"

    assert TOKEN not in watched.log + page.content() + str(page.context.cookies())
    page.get_by_role("button", name="Sign out").click()
    assert page.get_by_label("Admin token").is_visible()


def test_a_database_that_fails_makes_the_server_unready_but_not_dead(page, watched):
    sign_in(page, watched)
    with watched.database.begin() as db:
        db.exec_driver_sql("ALTER TABLE nodes RENAME TO out_of_reach")
    assert [httpx.get(watched.url + path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
    assert scrape(watched)[("triagist_ready",)] == 0
    assert page.reload().status == 503

    with watched.database.begin() as db:
        db.exec_driver_sql("ALTER TABLE out_of_reach RENAME TO nodes")
    assert httpx.get(f"{watched.url}/readyz").status_code == 200


def test_a_session_ends_with_time_and_with_the_token(monkeypatch):
    door, response = Door("dashboard", TOKEN), Response()
    door.let_in(Request({"type": "http", "headers": [(b"origin", b"https://bot.example.com")]}), response)
    cookie, *attributes = response.headers["set-cookie"].split("; ")
    request = Request({"type": "http", "headers": [(b"cookie", cookie.encode())]})

    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(attributes)
    assert door.is_in(request)
    assert not Door("dashboard", "the next admin token").is_in(request)
    later = time.time() + SESSION_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert not door.is_in(request)


@pytest.mark.parametrize(("count", "scale"), [(0, 2), (1, 2), (3, 4), (9, 10), (11, 16), (16, 16), (4_321, 6_000)])
def test_the_chart_has_room_for_its_highest_bar(count, scale):
    assert figures.timeline(figures.Span.of(7, time.time()), [(6, "research", count)]).scale == scale
