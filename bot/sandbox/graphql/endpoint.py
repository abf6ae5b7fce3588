from functools import cache, lru_cache
from importlib.resources import files

from graphql import DocumentNode, GraphQLError, GraphQLSchema, build_schema, execute_sync, parse, validate

from bot.sandbox.graphql.nodes import Nodes
from bot.sandbox.refusal import Json, Refusal
from bot.sandbox.request import Answer, Request, endpoint

_ERROR_TYPES = {403: "FORBIDDEN", 404: "NOT_FOUND"}


@cache
def schema() -> GraphQLSchema:
    return build_schema((files("bot.sandbox.graphql") / "schema.graphql").read_text(encoding="utf-8"))


@lru_cache(maxsize=64)
def _prepare(query: str) -> DocumentNode | list[GraphQLError]:
    try:
        document = parse(query, no_location=True)
    except GraphQLError as error:
        return [error]
    return validate(schema(), document) or document


def _describe(error: GraphQLError) -> Json:
    cause = error.original_error
    if isinstance(cause, Refusal):
        return {"type": _ERROR_TYPES.get(cause.status, "UNPROCESSABLE"), "path": error.path, "message": cause.message}
    if cause and not isinstance(cause, GraphQLError):
        raise cause
    return {"message": error.message}


@endpoint("POST", "/graphql")
def run_query(request: Request) -> Answer:
    """Errors come with status 200, beside whatever could be resolved."""
    if request.caller.account is None:
        raise Refusal(401, "This endpoint requires you to be authenticated.")
    document = _prepare(request.required("query", str))
    if isinstance(document, list):
        return Answer({"errors": [_describe(error) for error in document]})
    root = Nodes(request).root()
    variables, operation = request.optional("variables", dict), request.optional("operationName", str)
    result = execute_sync(schema(), document, root, variable_values=variables, operation_name=operation)
    errors = {"errors": [_describe(error) for error in result.errors]} if result.errors else {}
    return Answer({"data": result.data, **errors})
