"""A strict subset of GitHub's GraphQL API."""
