from pydantic import Field, field_validator

from bot.config.section import Section, path_parts
from bot.tasks.values import DEFAULT_FOLDER


class TasksConfig(Section):
    enabled: bool = True
    """Answer `/task` commands and keep task files, through one pull request."""

    from_issues: bool = True
    """Give an issue its task file when someone with write access confirms its type."""

    folder: str = DEFAULT_FOLDER
    """Where the task files live, from the repository's root."""

    batch_seconds: int = Field(default=30, ge=0, le=3600)
    """The shortest time between two pushes to the task pull request, so that CI does not run for every change."""

    @field_validator("folder")
    @classmethod
    def _inside_the_repository(cls, folder: str) -> str:
        parts = path_parts(folder)
        if not parts or any(part.lower() in ("..", ".git") or not part.isprintable() for part in parts):
            raise ValueError(f"must be a folder inside the repository, such as {DEFAULT_FOLDER}")
        return "/".join(parts)
