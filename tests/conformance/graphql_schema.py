"""GraphQL calls, held against GitHub's schema."""

from functools import cache

import graphql

from tests.conformance.packages import read_json


@cache
def github_schema():
    return graphql.build_client_schema(read_json("@octokit/graphql-schema/schema.json"), assume_valid=True)


def query_problems(query, variables):
    try:
        document = graphql.parse(query)
    except graphql.GraphQLError as error:
        return [error.message]
    if errors := graphql.validate(github_schema(), document):
        return [error.message for error in errors]
    definitions = graphql.get_operation_ast(document).variable_definitions or ()
    coerced = graphql.get_variable_values(github_schema(), definitions, variables or {})
    return [error.message for error in coerced] if isinstance(coerced, list) else []
