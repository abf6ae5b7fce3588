"""The `classification` record that the command prints and the comment folds away."""

from dataclasses import dataclass
from typing import Any, Literal

from bot.classify.result import Classification, CodeContext, Level, Workflow


@dataclass(frozen=True, slots=True)
class IssueSource:
    type: Literal["github", "jira", "azure-devops", "web", "manual", "none"] = "manual"
    identifier: str | None = None
    title: str | None = None
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class UserInteraction:
    level: Level | None = None  # None: by the default thresholds
    chosen: Workflow | None = None  # the type that a person accepted or picked


_TYPED_IN = IssueSource()
_UNDECIDED = UserInteraction()


def classification_record(
    result: Classification,
    code: CodeContext | None = None,
    issue_source: IssueSource = _TYPED_IN,
    user_interaction: UserInteraction = _UNDECIDED,
) -> dict[str, Any]:
    chosen = user_interaction.chosen
    overrode = chosen not in (None, result.task_type)
    found = code or CodeContext()
    return {
        "task_type": chosen or result.task_type,
        "confidence": result.confidence,
        "keywords_matched": list(result.keywords),
        "context_analysis": {
            "codebase_search_performed": code is not None,
            "component_found": "not-searched" if found.component_found is None else found.component_found,
            "error_patterns_found": list(found.errors_found) or None,
            "git_history_relevant": "not-checked" if found.git_history_relevant is None else found.git_history_relevant,
        },
        "issue_source": {
            "type": issue_source.type,
            "identifier": issue_source.identifier,
            "title": issue_source.title,
            "labels": list(issue_source.labels) or None,
        },
        "user_interaction": {
            "confirmation_level": user_interaction.level or result.level(),
            "user_confirmed": chosen is not None,
            "user_overrode": overrode,
            "original_classification": result.task_type if overrode else None,
        },
        "reasoning": result.reasoning,
        "special_case": result.special_case,
        "parts": list(result.parts),
    }


def as_yaml(record: dict[str, Any]) -> str:
    from bot.text.yaml_writing import dump  # slow to import, and most runs print no YAML

    return dump(record)
