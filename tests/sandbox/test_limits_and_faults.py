import httpx
import pytest

from bot.sandbox import Sandbox


def comment(api):
    return api.post("issues/1/comments", json={"body": "Hi"})


def test_the_primary_limit_is_per_installation_and_resets(github, api, connect):
    github.limits.rest_per_hour = 2
    answers = [api.get("issues") for _ in range(3)]
    assert [(each.status_code, each.headers["x-ratelimit-remaining"]) for each in answers] == [
        (200, "1"),
        (200, "0"),
        (403, "0"),
    ]
    assert api.get(f"{github.url}/rate_limit").json()["resources"]["core"]["used"] == 2
    other = connect(github.installation_token(github.repository("other/site").installation))
    assert other.get("issues").status_code == 200


def test_a_304_costs_nothing(issue, maya, api):
    first = api.get("issues/1")
    again = api.get("issues/1", headers={"if-none-match": first.headers["etag"]})
    assert (again.status_code, again.headers["x-ratelimit-used"]) == (304, "1")
    maya.close(issue)
    assert api.get("issues/1", headers={"if-none-match": first.headers["etag"]}).status_code == 200


def test_eighty_writes_a_minute(github, issue, api):
    assert [comment(api).status_code for _ in range(81)] == [201] * 80 + [403]
    assert api.get("issues/1").status_code == 200
    github.advance(int(comment(api).headers["retry-after"]))
    assert comment(api).status_code == 201
    github.limits.content_per_hour, github.limits.send_retry_after = 81, False
    assert "retry-after" not in comment(api).headers
    github.limits.lift()
    assert comment(api).status_code == 201


def test_graphql_reports_its_limit_with_status_200(github, graphql):
    github.limits.graphql_per_hour = 1
    assert "data" in graphql("{ __typename }")
    assert graphql("{ __typename }")["errors"][0]["type"] == "RATE_LIMITED"


@pytest.mark.parametrize(("after", "comments"), [(False, 1), (True, 2)])
def test_a_fault_strikes_before_or_after_the_write(github, issue, api, after, comments):
    github.faults.add("POST", "/comments$", after=after, times=1)
    assert [comment(api).status_code for _ in range(2)] == [502, 201]
    assert len(issue.comments) == comments


def test_faults_at_a_rate_follow_the_seed(github, api):
    github.faults.add(rate=0.3)
    runs = []
    for _ in range(2):
        github.faults.random.seed(7)
        runs.append([api.get(f"{github.url}/repos/acme/shop").status_code for _ in range(20)])
    assert runs[0] == runs[1]
    assert set(runs[0]) == {200, 502}


def test_a_call_can_hang_after_its_write(github, issue, api):
    github.faults.add(status=None, hang=600, after=True)
    with pytest.raises(httpx.ReadTimeout):
        api.post("issues/1/comments", json={"body": "Hi"}, timeout=httpx.Timeout(5, read=0.1))
    assert github.wait_until(lambda: issue.comments)[0].body == "Hi"


def test_an_action_stages_a_race(github, issue, maya, api):
    github.faults.add("POST", "/labels$", status=None, action=lambda: maya.add_label(issue, "p1"))
    api.post("issues/1/labels", json={"labels": ["bug"]})
    assert issue.label_names == ["p1", "bug"]


def test_an_endpoint_that_the_sandbox_lacks_fails_loudly():
    with pytest.raises(NotImplementedError, match="/gists"), Sandbox() as github:
        httpx.get(f"{github.url}/gists", trust_env=False)
