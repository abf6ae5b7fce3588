"""A strict subset of GitHub's GraphQL API."""

from bot.sandbox.graphql import endpoint

__all__ = ["endpoint"]
