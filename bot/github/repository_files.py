"""The files that tell us how to treat a repository: its config and its issue templates."""

import asyncio
from contextlib import suppress

from bot.config.place import CONFIG_PATHS
from bot.errors import UserError
from bot.github.api import RepoApi
from bot.github.contents import list_files, read_file
from bot.github.errors import GitHubError, Moved
from bot.text.templates import template_text

TEMPLATE_FOLDER = ".github/ISSUE_TEMPLATE"
MAX_TEMPLATES = 30


async def read_config(github: RepoApi) -> str | None:
    """The repository's own, or else its owner's."""
    if (text := await _own_config(github)) is not None:
        return text
    try:
        return await _own_config(RepoApi(github.api, f"{github.full_name.partition('/')[0]}/.github"))
    except GitHubError as error:
        if isinstance(error, Moved) or error.status == 403:
            return None
        raise


async def _own_config(github: RepoApi) -> str | None:
    for path in CONFIG_PATHS:
        if (text := await read_file(github, path)) is not None:
            return text
    return None


async def read_templates(github: RepoApi) -> frozenset[str]:
    async def read(path: str) -> frozenset[str]:
        with suppress(UserError):
            return template_text(path, await read_file(github, path) or "")
        return frozenset()

    files = await list_files(github, TEMPLATE_FOLDER)
    paths = [path for path in files if path.lower().endswith((".md", ".yml", ".yaml"))]
    return frozenset[str]().union(*await asyncio.gather(*map(read, paths[:MAX_TEMPLATES])))
