"""What routing needs to know of a repository, from a few of its folders. GitHub and a checkout are read the same way:
list `folders`, read the `wanted` files among them, and `survey` the result."""

import re
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

import yaml

from bot.route.gate import refusal
from bot.route.names import AGENT_NAME, agent_name
from bot.route.scoring import MANIFESTS
from bot.route.values import Agile, Gate, OwnAgent, Project, RuleFiles

AGENT_FOLDERS = (".claude/agents", ".github/agents")
MAX_AGENTS = 200
NEWEST = 20  # sprint contracts, and plans

_SPRINTS = "tasks/contracts/sprint-state-*-sprint-*.md"
_PLANS = "tasks/plans/*.md"
_FINISHED = frozenset({"done", "complete", "completed", "closed", "cancelled", "canceled", "archived", "superseded"})
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*+\n(.*?)\n---", re.DOTALL)
_FRONT_MATTER_LIMIT = 20_000
_FIELD = re.compile(r"^([\w-]++): *+[\"']?([^\n]*[^\s\"'])", re.MULTILINE)
_WILDCARD = re.compile(r"[*?\[].*")


def folders(rules: RuleFiles) -> list[str]:
    """To be listed two levels deep, besides the root itself."""
    bases = (_WILDCARD.sub("", pattern).rpartition("/")[0] for pattern in (_SPRINTS, _PLANS, *rules.agile))
    return list(dict.fromkeys([*AGENT_FOLDERS, *filter(None, bases)]))


def concerns(path: str, rules: RuleFiles) -> bool:
    """Whether a change to this file can change the survey."""
    return (
        path.partition("/")[0] in MANIFESTS
        or path in rules.required_paths
        or _is_agent(path)
        or any(fnmatchcase(path, pattern) for pattern in (_SPRINTS, _PLANS, *rules.agile))
    )


def wanted(paths: Collection[str], rules: RuleFiles) -> list[str]:
    return list(
        dict.fromkeys([*rules.required_paths, *_agent_files(paths), *_newest(paths, _SPRINTS), *_newest(paths, _PLANS)])
    )


def survey(
    paths: Collection[str], texts: Mapping[str, str], rules: RuleFiles, commit: str | None, checked_at: str
) -> Project:
    agents = (_agent(path, texts.get(path, "")) for path in _agent_files(paths))
    return Project(
        manifests=tuple(sorted(MANIFESTS.intersection(paths))),
        agents=tuple(filter(None, agents)),
        gate=Gate(rules.required, refusal(rules, texts), commit, checked_at),
        agile=_agile(paths, texts, rules),
    )


def _is_agent(path: str) -> bool:
    return path.startswith(tuple(f"{folder}/" for folder in AGENT_FOLDERS)) and path.lower().endswith(".md")


def _agent_files(paths: Collection[str]) -> list[str]:
    return sorted(filter(_is_agent, paths))[:MAX_AGENTS]


def _agent(path: str, text: str) -> OwnAgent | None:
    fields = _front_matter(text)
    name = agent_name(_text(fields, "name") or PurePosixPath(path).stem.removesuffix(".agent"))
    description = _text(fields, "description")[:2_000]
    return OwnAgent(name, description=description, file=path) if description and AGENT_NAME.fullmatch(name) else None


def _front_matter(text: str) -> dict[str, object]:
    """Agents' descriptions often hold unquoted colons, which the agents' own tools accept and YAML does not."""
    found = _FRONT_MATTER.match("\n".join(text[:_FRONT_MATTER_LIMIT].splitlines()))
    front = found[1] if found else ""
    try:
        fields = yaml.load(front, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        fields = dict(_FIELD.findall(front))
    return {key.lower().replace("-", "_"): value for key, value in fields.items()} if isinstance(fields, dict) else {}


def _text(fields: Mapping[str, object], name: str) -> str:
    value = fields.get(name)
    return " ".join(value.split()) if isinstance(value, str) else ""


def _newest(paths: Collection[str], pattern: str) -> list[str]:
    """These files are named by date and number, and sprint 10 is newer than sprint 9."""
    matching = (path for path in paths if fnmatchcase(path, pattern))
    return sorted(matching, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(12), path), reverse=True)[
        :NEWEST
    ]


def _agile(paths: Collection[str], texts: Mapping[str, str], rules: RuleFiles) -> Agile:
    sprints, plans = (
        [_front_matter(texts.get(path, "")) for path in _newest(paths, pattern)] for pattern in (_SPRINTS, _PLANS)
    )
    active = next((sprint for sprint in sprints if _text(sprint, "status").lower() == "active"), {})
    has_tickets = any(plan.get("jira_tickets") and _text(plan, "status").lower() not in _FINISHED for plan in plans)
    signals = {"sprint contract": bool(sprints), "plan with Jira tickets": has_tickets}
    rule_files = (
        path for path in paths if path.lower().endswith(".md") and any(fnmatchcase(path, p) for p in rules.agile)
    )
    return Agile(
        tuple(signal for signal, present in signals.items() if present),
        _text(active, "sprint_goal")[:300] or None,
        tuple(sorted(rule_files)[:NEWEST]),
    )
