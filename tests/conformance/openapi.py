"""REST calls and webhooks, held against GitHub's OpenAPI descriptions."""

from functools import cache
from urllib.parse import parse_qsl

import orjson
from jsonschema import Draft4Validator, Draft202012Validator, validators
from jsonschema.exceptions import best_match

from tests.conformance.packages import read_json

# Any operation can meet these (credentials, limits, a hidden, renamed or empty repository, a retired version, an ETag),
# though few list them.
UNIVERSAL_STATUSES = {301, 304, 307, 401, 403, 404, 409, 410}
UNLISTED_STATUSES = {
    ("POST", "/repos/{owner}/{repo}/issues/{issue_number}/labels", 422),
    ("PATCH", "/repos/{owner}/{repo}/labels/{name}", 422),
}
# GitHub serves these without their last segment too.
LONG_FORMS = {
    "/repos/{owner}/{repo}/contents": "/repos/{owner}/{repo}/contents/{path}",
    "/repos/{owner}/{repo}/tarball": "/repos/{owner}/{repo}/tarball/{ref}",
}


def _or_null(check):
    return lambda validator, rule, value, schema: (
        () if value is None and schema.get("nullable") else check(validator, rule, value, schema)
    )


# GitHub means `nullable` to hold beside `enum` and `allOf` too, which a strict OpenAPI 3.0 validator denies.
NullableValidator = validators.extend(
    Draft4Validator,
    {name: _or_null(Draft4Validator.VALIDATORS[name]) for name in ("type", "enum", "allOf", "anyOf", "oneOf")},
)


class Description:
    def __init__(self, document, validator):
        self.document = document
        self._validator = validator(document)

    def follow(self, item):
        while "$ref" in item:
            _, _, section, name = item["$ref"].split("/")
            item = self.document["components"][section][name]
        return item

    def problems(self, schema, value):
        errors = (best_match([error]) for error in self._validator.evolve(schema=schema).iter_errors(value))
        invalid = [f"{error.json_path}: {error.message[:200]}" for error in errors]
        return invalid + [f"{path} is not declared" for path in self._undeclared([schema], value, "$")]

    def _alternatives(self, schema):
        schema = self.follow(schema)
        yield schema
        for keyword in ("allOf", "anyOf", "oneOf"):
            for inner in schema.get(keyword, []):
                yield from self._alternatives(inner)

    def _undeclared(self, schemas, value, path):
        """A schema lets unknown keys pass, but a misspelt or invented field is just the drift that we look for."""
        schemas = [each for schema in schemas for each in self._alternatives(schema)]
        if isinstance(value, list):
            for item in value:
                yield from self._undeclared([each["items"] for each in schemas if "items" in each], item, f"{path}[]")
        elif isinstance(value, dict) and not any(each.get("additionalProperties") for each in schemas):
            declared = [each["properties"] for each in schemas if each.get("properties")]
            for key in value if declared else ():
                if known := [properties[key] for properties in declared if key in properties]:
                    yield from self._undeclared(known, value[key], f"{path}.{key}")
                else:
                    yield f"{path}.{key}"


def _merge(target, patch):
    for key, value in patch.items():
        if value is None:
            target.pop(key, None)
        elif isinstance(value, dict) and isinstance(target.get(key), dict):
            _merge(target[key], value)
        else:
            target[key] = value


@cache
def rest(version):
    """The description is of the oldest version, with a patch for each later change."""
    document = read_json("@octokit/openapi/generated/api.github.com.json")
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    for item in [*document["components"]["schemas"].values(), *operations]:
        for change in item.get("x-github-breaking-changes", []):
            # Patches that are lists of operations touch nothing that the sandbox serves.
            if change["version"] <= version and isinstance(change["patch"], dict):
                _merge(item, change["patch"])
    # The package demands that an installation's account be a user and an enterprise at once.
    account = document["components"]["schemas"]["installation"]["properties"]["account"]
    account["anyOf"] = account.pop("allOf")
    return Description(document, NullableValidator)


@cache
def webhooks():
    return Description(read_json("@octokit/openapi-webhooks/generated/api.github.com.json"), Draft202012Validator)


def _operation(call):
    description = rest(call.api_version or "2022-11-28")
    path = description.document["paths"].get(LONG_FORMS.get(call.route, call.route), {})
    return description, path.get(call.method.lower())


def _json_schema(description, message):
    return description.follow(message).get("content", {}).get("application/json", {}).get("schema")


def request_problems(call):
    description, operation = _operation(call)
    if operation is None:
        return ["GitHub has no such operation"]
    parameters = map(description.follow, operation.get("parameters", []))
    declared = {each["name"]: each for each in parameters if each["in"] == "query"}
    query = dict(parse_qsl(call.query))
    problems = [f"?{name} is missing" for name, each in declared.items() if each.get("required") and name not in query]
    for name, text in query.items():
        if name not in declared:
            problems.append(f"?{name} is not declared")
            continue
        schema = description.follow(declared[name]["schema"])
        value = int(text) if schema.get("type") == "integer" and text.isdecimal() else text
        problems += [f"?{name} {problem}" for problem in description.problems(schema, value)]
    body = description.follow(operation.get("requestBody", {}))
    if call.body and body:
        problems += description.problems(_json_schema(description, body), call.json)
    elif body.get("required") or call.json:
        problems.append("the operation takes no body" if call.body else "the body is missing")
    return problems


def response_problems(call):
    description, operation = _operation(call)
    if operation is None:
        return ["GitHub has no such operation"]
    response = operation["responses"].get(str(call.status))
    if response is None:
        known = call.status in UNIVERSAL_STATUSES or (call.method, call.route, call.status) in UNLISTED_STATUSES
        return [] if known else [f"status {call.status} is not declared"]
    schema = _json_schema(description, response)
    return description.problems(schema, orjson.loads(call.response)) if schema and call.response else []


def webhook_problems(event, payload):
    description = webhooks()
    name = "-".join(filter(None, (event, payload.get("action")))).replace("_", "-")
    hook = description.document["webhooks"].get(name)
    if hook is None:
        return ["GitHub has no such webhook"]
    return description.problems(_json_schema(description, hook["post"]["requestBody"]), payload)
