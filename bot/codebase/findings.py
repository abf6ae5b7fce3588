from dataclasses import dataclass

from bot.classify.result import CodeContext


@dataclass(frozen=True, slots=True)
class CodeFindings:
    context: CodeContext
    commit: str  # that its lines refer to
