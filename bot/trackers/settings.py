"""The trackers that the operator has bound to repositories, and the hosts whose pages anyone may link."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, SecretStr, model_validator
from pydantic_settings import NoDecode, SettingsConfigDict
from yarl import URL

from bot.settings import Environment, Settings


def _address(written: str) -> str:
    url = URL(written if "://" in written else f"https://{written}")
    if url.scheme not in ("http", "https") or not url.host or "*" in url.host or url.user or url.query or url.fragment:
        raise ValueError("expected a host, or an http or https address without wildcard, password or query")
    return str(url).rstrip("/")


def _repository(name: str) -> str:
    if name.count("/") != 1 or "*" in name or "" in name.split("/"):
        raise ValueError(f'"{name}" is not the name of one repository, such as acme/shop')
    return name.casefold()


def _split(value: Any) -> Any:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


Address = Annotated[str, BeforeValidator(lambda value: str(value).strip()), AfterValidator(_address)]


def is_under(url: str, base: str) -> bool:
    """Same scheme, host and port, and the base's whole path."""
    try:
        given, allowed = URL(url), URL(base)
        same_origin = (given.scheme, given.host, given.port) == (allowed.scheme, allowed.host, allowed.port)
    except ValueError:
        return False
    # A server may decode "..%2F", or drop ";", and so climb out of the base's path.
    is_plain = not given.user and not given.password and ".." not in given.path and "\\" not in given.path
    return same_origin and is_plain and f"{given.path}/".lower().startswith(f"{allowed.path.rstrip('/')}/".lower())


class Binding(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    type: Annotated[
        Literal["jira", "azure-devops", "web"], BeforeValidator(lambda name: str(name).lower().replace("_", "-"))
    ]
    url: Address
    api_url: Address | None = None
    email: str | None = None
    token: SecretStr | None = None
    repositories: Annotated[
        tuple[Annotated[str, AfterValidator(_repository)], ...], NoDecode, BeforeValidator(_split)
    ] = ()
    projects: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)] = ()

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.type == "web" and (self.token or self.projects):
            raise ValueError("a web tracker is read without a token, and has no projects")
        if self.type == "jira" and self.token and not self.email and ".atlassian." in f"{self.url} {self.api_url}":
            raise ValueError("Jira Cloud needs the EMAIL of the token's account")
        return self

    def covers(self, project: str) -> bool:
        return not self.projects or project.casefold() in map(str.casefold, self.projects)


class TrackerSettings(Environment):
    model_config = SettingsConfigDict(env_nested_delimiter="__")

    trackers: dict[str, Binding] = {}  # noqa: RUF012
    ticket_hosts: Annotated[tuple[Address, ...], NoDecode, BeforeValidator(_split)] = ()

    def bound_to(self, repository: str) -> tuple[Binding, ...]:
        return tuple(binding for binding in self.trackers.values() if repository.casefold() in binding.repositories)


class UserSettings(TrackerSettings):
    """For the command line. It reads no `.env`, by which a checkout could say where the user's tokens go."""

    model_config = SettingsConfigDict(env_file=None)

    github_api_url: Address = Settings.model_fields["github_api_url"].default
