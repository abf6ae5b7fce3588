"""Adding and removing single labels. Replacing the whole set would undo other people's work."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from bot.errors import Later
from bot.github.api import RepoApi, segment
from bot.github.errors import GitHubError, NotFound

_UNSTYLED = "ededed"


@dataclass(frozen=True, slots=True)
class LabelStyle:
    color: str
    description: str


async def add_labels(github: RepoApi, number: int, labels: Mapping[str, LabelStyle | None]) -> None:
    """GitHub creates an unknown label in plain grey; styling it afterwards spares every other issue a look-up."""
    try:
        present = await github.write("POST", f"/issues/{number}/labels", {"labels": list(labels)}, urgent=True)
    except GitHubError as error:
        if error.status == 422 and "archived" in error.message.lower():  # The maintainers have retired it.
            return
        raise
    styles = {name.casefold(): style for name, style in labels.items()}
    for label in present:
        style = styles.get(label["name"].casefold())
        if style and label["color"] == _UNSTYLED and not label.get("description"):
            body = {"color": style.color, "description": style.description}
            with suppress(
                Later
            ):  # Near the write limit, starting over would never get further. Its next use styles it.
                await github.write("PATCH", f"/labels/{segment(label['name'])}", body, urgent=True)


async def remove_label(github: RepoApi, number: int, name: str) -> None:
    with suppress(NotFound):
        await github.write("DELETE", f"/issues/{number}/labels/{segment(name)}", urgent=True)
