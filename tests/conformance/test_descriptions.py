"""The sandbox offers nothing that GitHub lacks, and the traffic check notices when either side drifts."""

import re

import graphql
import httpx
import pytest

from bot.sandbox import Sandbox
from bot.sandbox.graphql.endpoint import schema
from bot.sandbox.request import ENDPOINTS
from tests.conformance import openapi
from tests.conformance.graphql_schema import github_schema
from tests.conformance.packages import require_packages
from tests.conformance.traffic import SITE, call_problems, check_traffic, delivery_problems


@pytest.fixture(autouse=True)
def packages():
    require_packages()


def test_every_endpoint_is_one_of_githubs():
    paths = openapi.rest("2026-03-10").document["paths"]
    ours = {(each.method.lower(), re.sub(r":\w+", "", each.path)) for each in ENDPOINTS if not SITE.match(each.path)}
    unknown = {path for method, path in ours if method not in paths.get(openapi.LONG_FORMS.get(path, path), {})}
    assert unknown == {"/graphql"}


def test_the_graphql_schema_is_a_subset_of_githubs():
    def facts(schema, names):
        for name in names:
            kind = schema.type_map[name]
            yield name, type(kind)
            yield from ((name, "value", value) for value in getattr(kind, "values", ()))
            yield from ((name, "implements", each.name) for each in getattr(kind, "interfaces", ()))
            for field_name, field in getattr(kind, "fields", {}).items():
                yield name, field_name, str(field.type)
                for argument_name, argument in getattr(field, "args", {}).items():
                    yield name, field_name, argument_name, str(argument.type)

    names = [name for name, kind in schema().type_map.items() if not graphql.is_introspection_type(kind)]
    assert set(facts(schema(), names)) - set(facts(github_schema(), names)) == set()


@pytest.fixture
def traffic():
    with Sandbox() as github:
        repo = github.repository()
        headers = {"authorization": f"token {github.installation_token(repo.installation)}"}
        with httpx.Client(base_url=github.url, headers=headers, trust_env=False) as api:
            api.post("/repos/acme/shop/issues", json={"title": "Hi"})
            check_traffic(github)
            yield github, api


@pytest.mark.parametrize(
    ("method", "path", "body", "problem"),
    [
        ("POST", "/repos/acme/shop/issues", {"title": "Hi", "lables": []}, "$.lables is not declared"),
        ("POST", "/repos/acme/shop/issues/comments/1/reactions", {"content": "tada"}, "'tada' is not one of"),
        ("GET", "/repos/acme/shop/issues?perpage=5", None, "?perpage is not declared"),
        ("GET", "/repos/acme/shop/issues?state=any", None, "'any' is not one of"),
        ("POST", "/graphql", {"query": "{ rateLimit { left } }"}, "Cannot query field 'left'"),
        ("POST", "/graphql", {"query": "query($id: ID!) { node(id: $id) { id } }"}, "$id"),
    ],
)
def test_a_wrong_request_is_noticed(traffic, method, path, body, problem):
    github, api = traffic
    api.request(method, path, json=body)
    with pytest.raises(AssertionError, match=re.escape(problem)):
        check_traffic(github)


def test_a_wrong_answer_or_webhook_is_noticed(traffic):
    github, _ = traffic
    call, delivery = github.calls[0], github.webhooks.deliveries[0]
    call.response = call.response.replace(b'"locked"', b'"bolted"')
    delivery.body = delivery.body.replace(b'"number":1', b'"number":"1"')
    problems = "\n".join([*call_problems([call]), *delivery_problems([delivery])])
    for expected in ("'locked' is a required property", "$.bolted is not declared", "$.issue.number"):
        assert expected in problems
