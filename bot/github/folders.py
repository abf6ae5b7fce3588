"""Listing a few folders of the default branch and reading a few files, in one GraphQL call each."""

from collections.abc import Iterator, Sequence
from typing import Any

from bot.github.api import RepoApi

_ENTRIES = "... on Tree { entries { name object { ... on Tree { entries { name } } } } }"
_FILES_A_CALL = 100


async def list_folders(github: RepoApi, folders: Sequence[str]) -> tuple[str | None, set[str]]:
    """The head commit, and the paths in its root and two levels deep in each folder."""
    listings = " ".join(f"p{at}: file(path: $p{at}) {{ object {{ {_ENTRIES} }} }}" for at in range(len(folders)))
    fields = f"defaultBranchRef {{ target {{ oid ... on Commit {{ tree {{ entries {{ name }} }} {listings} }} }} }}"
    commit = ((await _query(github, fields, folders)).get("defaultBranchRef") or {}).get("target")
    if not commit:
        return None, set()
    paths = set(_paths("", commit["tree"]))
    for at, folder in enumerate(folders):
        paths.update(_paths(f"{folder}/", (commit.get(f"p{at}") or {}).get("object")))
    return commit["oid"], paths


async def read_texts(github: RepoApi, commit: str, paths: Sequence[str]) -> dict[str, str]:
    """Those of the files that exist and are text."""
    texts = {}
    for start in range(0, len(paths), _FILES_A_CALL):
        batch = paths[start : start + _FILES_A_CALL]
        fields = " ".join(f"p{at}: object(expression: $p{at}) {{ ... on Blob {{ text }} }}" for at in range(len(batch)))
        found = await _query(github, fields, [f"{commit}:{path}" for path in batch])
        for at, path in enumerate(batch):
            if text := (found.get(f"p{at}") or {}).get("text"):
                texts[path] = text.removeprefix("\ufeff")
    return texts


async def _query(github: RepoApi, fields: str, values: Sequence[str]) -> dict[str, Any]:
    owner, name = github.full_name.split("/")
    variables = {"owner": owner, "name": name} | {f"p{at}": value for at, value in enumerate(values)}
    declared = ", ".join(f"${variable}: String!" for variable in variables)
    query = f"query({declared}) {{ repository(owner: $owner, name: $name) {{ {fields} }} }}"
    return (await github.graphql(query, **variables)).get("repository") or {}


def _paths(prefix: str, tree: dict[str, Any] | None) -> Iterator[str]:
    for entry in (tree or {}).get("entries") or ():
        yield prefix + entry["name"]
        yield from _paths(f"{prefix}{entry['name']}/", entry.get("object"))
