"""The shipped rule tables, checked as they are loaded, so that a damaged install stops at its start."""

import logging
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.errors import UserError
from bot.route.values import AGENTS, FLAGS, FORCING_FLAGS

FOLDER = Path(__file__).with_name("tables")
PHASES = ("define", "plan", "build", "verify", "review", "ship", "reflect")

_REQUIRED: dict[str, list[tuple[str, ...]]] = {
    "agents": [
        *(
            (agent, key)
            for agent in AGENTS
            for key in ("about", "technology", "intent", "manifests", "paths", "anchors")
        ),
        ("words", "generic"),
        ("words", "unstemmed"),
    ],
    "risks": [
        ("harmless",),
        *((flag, key) for flag in FLAGS for key in ("strong", "weak")),
        *((flag, "paths") for flag in FORCING_FLAGS),
        ("WEAK_PROOF", "forcing"),
    ],
    "scope": [
        *(("size", key) for key in ("cosmetic", "consequence", "small", "bump", "large")),
        *(("phases", phase, "terms") for phase in PHASES),
        ("depth",),
        ("domains",),
    ],
}


@dataclass(frozen=True, slots=True)
class Rules:
    agents: dict[str, Any]
    risks: dict[str, Any]
    scope: dict[str, Any]
    skills: list[dict[str, str]]


def load_rules(folder: Path = FOLDER) -> Rules:
    required = {name: _required(folder, name) for name in _REQUIRED}
    skills = _table(folder, "skills").get("skills", [])
    if not skills:
        logging.getLogger(__name__).warning("The advisory skill table is absent, so routes suggest no skill.")
    return Rules(**required, skills=skills)


def entries(written: str) -> list[str]:
    return [entry for part in written.split(",") if (entry := " ".join(part.split()))]


def missing_rule(name: str) -> str:
    return f"PHASE-ZERO RULE MISSING: {name}"


def _required(folder: Path, name: str) -> dict[str, Any]:
    table = _table(folder, name)
    for keys in _REQUIRED[name]:
        found: Any = table
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        if not found:
            raise UserError(f"{missing_rule('.'.join(keys))} in {folder / name}.toml. Reinstall Triagist.")
    return table


def _table(folder: Path, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads((folder / f"{name}.toml").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}


RULES = load_rules()
