"""Finding each type's keywords in a text, and the types that labels name."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from bot.classify.result import WORKFLOWS, Evidence, Workflow
from bot.text.words import BREAKS, tokens

TABLES = tomllib.loads(Path(__file__).with_name("keywords.toml").read_text(encoding="utf-8"))

_GAP = "*"
_LONGEST_GAP = 4
_LABEL_WORDS = {word: workflow for workflow in WORKFLOWS for word in TABLES["labels"][workflow]}


class Phrases:
    """Whole-word phrases in named groups. Where two overlap, the longer one counts."""

    def __init__(self, groups: Mapping[str, Sequence[str]], form: Callable[[str], str] = str) -> None:
        names: dict[tuple[str, ...], list[str]] = {}
        for group, phrases in groups.items():
            for phrase in phrases:
                names.setdefault(tuple(map(form, phrase.split())), []).append(group)
        # By first word, then by second, so that a common word such as "to" tries few phrases.
        self._starts: dict[str, dict[str, list[tuple[tuple[str, ...], list[str]]]]] = {}
        for pattern in names:
            self._starts.setdefault(pattern[0], {_GAP: []}).setdefault(_second(pattern), [])
        for pattern in sorted(names, key=len, reverse=True):
            for second, candidates in self._starts[pattern[0]].items():
                if _second(pattern) in (second, _GAP):
                    candidates.append((pattern[1:], list(dict.fromkeys(names[pattern]))))

    def find(self, words: Sequence[str]) -> list[tuple[str, int, int]]:
        """The group, start and end of each match."""
        found: list[tuple[str, int, int]] = []
        starts = self._starts
        covered = 0
        last = len(words) - 1
        for start, word in enumerate(words):
            if word in starts and start >= covered:
                by_second = starts[word]
                for rest, groups in (start < last and by_second.get(words[start + 1])) or by_second[_GAP]:
                    if end := _match_end(rest, words, start + 1) if rest else start + 1:
                        for group in groups:
                            found.append((group, start, end))
                        covered = start + 1 if _GAP in rest else end
                        break
        return found


def _second(pattern: tuple[str, ...]) -> str:
    return pattern[1] if len(pattern) > 1 else _GAP


def _match_end(pattern: tuple[str, ...], words: Sequence[str], at: int) -> int | None:
    for index, part in enumerate(pattern):
        if part == _GAP:
            rest = pattern[index + 1 :]
            if rest and rest[0] != _GAP and rest[0] not in words[at + 1 : at + 1 + _LONGEST_GAP]:
                return None
            for skipped in range(at, min(at + _LONGEST_GAP, len(words))):
                if words[skipped] in BREAKS:
                    break
                if end := _match_end(rest, words, skipped + 1):
                    return end
            return None
        if at >= len(words) or words[at] != part:
            return None
        at += 1
    return at


def type_named_by(label: str) -> Workflow | None:
    """ "kind/bug" names development. "performance bug" names performance, since any type can be called a bug."""
    named = {_LABEL_WORDS[word] for word in tokens(label) if word in _LABEL_WORDS}
    if len(named) > 1:
        named.discard("development")
    return named.pop() if len(named) == 1 else None


def labelled_types(evidence: Evidence) -> dict[Workflow, str]:
    """Each type that a label or the GitHub issue type names, with that label."""
    labels = (*evidence.labels, evidence.issue_type or "")
    return {workflow: label for label in labels if label and (workflow := type_named_by(label))}
