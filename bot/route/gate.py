"""The safety gate: nothing is routed while a rule that the repository requires is missing."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from bot.route.rules import missing_rule
from bot.route.values import RuleFiles
from bot.text.blocks import parse_blocks

_NUMBERING = re.compile(r"^\W*\d+(?:\.\d+)*[.)]\s+")


def refusal(rules: RuleFiles, texts: Mapping[str, str]) -> str | None:
    """The message for the first missing rule. An empty file or section is missing too."""
    sections = {
        path: _sections(texts.get(path, "")) for path in {r.partition("#")[0] for r in rules.required if "#" in r}
    }
    for rule in rules.required:
        path, _, section = rule.partition("#")
        if _heading(section) in sections[path] if section else texts.get(path, "").strip():
            continue
        name = section or PurePosixPath(path).stem.removeprefix("rule-")
        if rule not in rules.baseline:
            return missing_rule(rule)
        return (
            f"SAFETY BASELINE INCOMPLETE: rule {name} not found at {path}\n"
            "Refusing to route any task. Restore the rule (git checkout / the installer) before retrying."
        )
    return None


def _sections(markdown: str) -> set[str]:
    """The headings that have something under them."""
    return {_heading(text) for block in parse_blocks(markdown) if block.kind != "heading" for text in block.headings}


def _heading(text: str) -> str:
    """The same for "2. Data & injection boundary", "Data and Injection Boundary" and the heading's anchor."""
    return " ".join(word for word in re.findall(r"[^\W_]+", _NUMBERING.sub("", text).casefold()) if word != "and")
