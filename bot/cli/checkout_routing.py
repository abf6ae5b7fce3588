"""The config and routing rules of a local checkout, for `triagist classify --repo`."""

from datetime import UTC, datetime
from pathlib import Path

from bot.config.place import CONFIG_PATH, config_path_in
from bot.config.repository import RepoConfig, parse_config
from bot.config.routing import RoutingConfig
from bot.errors import UserError
from bot.route.agile import with_jira
from bot.route.survey import folders, survey, wanted
from bot.route.values import Project
from bot.settings import from_environment
from bot.trackers.settings import UserSettings


def read_config(root: Path) -> RepoConfig:
    path = config_path_in(root) or CONFIG_PATH
    try:
        return parse_config(_read(root / path, "strict"))
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text") from error
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def read_project(root: Path, config: RoutingConfig) -> Project:
    rules = config.rule_files
    inside = (path for folder in folders(rules) for depth in ("*", "*/*") for path in (root / folder).glob(depth))
    paths = {path.relative_to(root).as_posix() for path in (*root.glob("*"), *inside)}
    texts = {path: _read(root / path, "replace") for path in wanted(paths, rules)}
    project = survey(paths, texts, rules, None, datetime.now(UTC).isoformat(timespec="seconds"))
    has_jira = any(binding.type == "jira" for binding in from_environment(UserSettings).trackers.values())
    return with_jira(project) if has_jira else project


def _read(file: Path, errors: str) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors=errors) if file.is_file() else ""
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror}") from error
