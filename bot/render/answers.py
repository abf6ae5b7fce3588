"""Short answers to commands, and the report of a broken config."""

from collections.abc import Iterable, Sequence

from bot.classify.result import Classification
from bot.config.place import CONFIG_PATH
from bot.render import escape
from bot.render.confirmation import decider
from bot.roles import Role
from bot.triage.decisions import Decision

CONFIG_REPORT_TITLE = f"Triagist cannot use {CONFIG_PATH}"

_WHO = {Role.AUTHOR: "the issue's author or a maintainer", Role.TRIAGE: "the triage role", Role.WRITE: "write access"}


def help_tables(commands: Sequence[dict[str, str]]) -> str:
    """Each command's first form shows, and its others are folded away: the answer stays in the thread for good."""
    forms = [list(usage.items()) for usage in commands]
    others = _table(form for each in forms for form in each[1:])
    return f"{_table(each[0] for each in forms)}\n\n{escape.folded('More forms', others)}"


def _table(usages: Iterable[tuple[str, str]]) -> str:
    rows = (f"| {escape.code(example)} | {meaning} |" for example, meaning in usages)
    return "\n".join(["| Command | What it does |", "|---|---|", *rows])


def did_you_mean(typed: str, meant: str) -> str:
    return f"There is no {escape.code(typed, 60)}. Did you mean `{meant}`?"


def not_allowed(name: str, role: Role) -> str:
    return f"`/{name}` needs {_WHO[role]}."


def too_many_commands() -> str:
    return "That is too many commands at once, so some were skipped. Send them again in a few minutes."


def command_failed(cause: str | None) -> str:
    because = f": GitHub answered {escape.code(cause)}" if cause else " because of a fault in Triagist"
    return f"That command failed{because}. It is kept, and the App's operator can run it again."


def decision_stands(decision: Decision, result: Classification) -> str:
    return (
        f"This now reads as **{result.task_type}** ({result.confidence}%), "
        f"but the decision of {decider(decision)} stands. `/classify {result.task_type}` changes it."
    )


def config_report(error: str, has_last_good: bool) -> str:
    meanwhile = (
        "The last good config stays in force" if has_last_good else "Triagist keeps this repository's events waiting"
    )
    return f"{escape.fenced(error)}\n\n{meanwhile} until the file is mended. This issue then closes by itself."
