"""Checks all that a sandbox received and sent against GitHub's own descriptions of its API."""

import re
from urllib.parse import parse_qsl
from weakref import WeakKeyDictionary

import orjson

from tests.conformance import openapi
from tests.conformance.graphql_schema import query_problems
from tests.conformance.packages import MODULES

# Pages and downloads, which are no part of the API.
SITE = re.compile(r"/(settings|organizations|apps|_codeload|favicon\.ico)\b")
ENUM_LIKE = re.compile(r"[\w+-]{1,12}")
_passed = set()
_last_delivery = WeakKeyDictionary()


def check_traffic(github, *, refused_requests=True):
    """Fail on any difference. Without the npm packages this does nothing: the conformance tests report those.

    Tests that send malformed requests on purpose pass `refused_requests=False`.
    """
    if MODULES.is_dir():
        # Tests may share a sandbox, whose deliveries stay; each is checked once.
        fresh = [each for each in github.webhooks.deliveries if each.id > _last_delivery.get(github, 0)]
        if fresh:
            _last_delivery[github] = fresh[-1].id
        problems = dict.fromkeys([*call_problems(list(github.calls), refused_requests), *delivery_problems(fresh)])
        assert not problems, "Traffic departs from GitHub's description:\n" + "\n".join(problems)


def call_problems(calls, refused_requests=True):
    for call in calls:
        if SITE.match(call.route) or not call.status:
            continue
        operation = (call.method, call.route, call.api_version)
        if call.route == "/graphql":
            query, variables = call.json["query"], call.json.get("variables")
            if refused_requests or b'"data"' in call.response:
                yield from _once(
                    ("query", query, _shape(variables, ENUM_LIKE)), repr(call), query_problems, query, variables
                )
            continue
        if refused_requests or call.status < 400:
            query = tuple((name, value.isdecimal() or value) for name, value in parse_qsl(call.query))
            yield from _once(
                (operation, query, _shape(call.json, ENUM_LIKE)), f"request {call}", openapi.request_problems, call
            )
        if not call.injected:
            shape = _shape(orjson.loads(call.response or b"null"))
            yield from _once((operation, call.status, shape), f"answer {call}", openapi.response_problems, call)


def delivery_problems(deliveries):
    for delivery in deliveries:
        if payload := delivery.payload:
            key = (delivery.event, delivery.action, _shape(payload))
            name = f"webhook {delivery.event}.{delivery.action}"
            yield from _once(key, name, openapi.webhook_problems, delivery.event, payload)


def _once(key, name, check, *arguments):
    """Validation takes milliseconds, so what has passed once in this process is not checked again."""
    if key in _passed:
        return []
    problems = check(*arguments)
    if not problems:
        _passed.add(key)
    return [f"{name}: {problem}" for problem in problems]


def _shape(value, keep=None):
    """Keys and types, and the strings that match `keep`."""
    if isinstance(value, dict):
        return hash(tuple((key, _shape(inner, keep)) for key, inner in value.items()))
    if isinstance(value, list):
        return frozenset(_shape(item, keep) for item in value)
    return value if keep and isinstance(value, str) and keep.fullmatch(value) else type(value)
