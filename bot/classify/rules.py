"""The keyword rules: `classifier: rules` and `--rules`."""

from bot.classify.keywords import TABLES, Phrases, labelled_types
from bot.classify.result import MAX_CONFIDENCE, WORKFLOWS, Classification, CodeContext, Evidence, Workflow
from bot.text.reading import Reading
from bot.text.words import tokens, without_denials

_KEYWORDS = Phrases(TABLES["keywords"])
_BASE = 50
_FIRST_MATCH, _SECOND_MATCH, _LATER_MATCH = 15, 10, 5
_STRONG_CONTEXT, _LABEL, _COMPETING_TYPE = 10, 5, -10
_ERROR_FOUND, _STACK_TRACE_VERIFIED, _EXCEPTION_HANDLING = 20, 15, 10
_TIED_CEILING = 79  # a tie is for a person to settle


def classify_by_rules(reading: Reading, evidence: Evidence) -> Classification:
    matched = _matched_keywords(reading)
    labelled = labelled_types(evidence)

    def rank(workflow: Workflow) -> tuple[int, int]:
        support = _support(workflow, labelled, evidence.code)
        return len(matched[workflow]), sum(points for _, points in support)

    winner, runner_up, *_ = sorted(WORKFLOWS, key=rank, reverse=True)
    count = len(matched[winner])
    points = sum((_FIRST_MATCH, _SECOND_MATCH)[:count]) + _LATER_MATCH * max(count - 2, 0)
    steps = [
        (f"{count or 'no'} {winner} keyword{'' if count == 1 else 's'}", points),
        *_support(winner, labelled, evidence.code),
        *(
            (f"competing {other} keywords", _COMPETING_TYPE)
            for other in WORKFLOWS
            if other != winner and matched[other]
        ),
    ]
    confidence = min(_BASE + sum(points for _, points in steps), MAX_CONFIDENCE)
    reasoning = f"Keyword rules: base {_BASE}, " + ", ".join(f"{why} {points:+}" for why, points in steps) + "."
    if count and rank(winner) == rank(runner_up):
        confidence = min(confidence, _TIED_CEILING)
        reasoning += f" Tied with {runner_up}."
    return Classification(winner, confidence, tuple(matched[winner]), reasoning)


def _matched_keywords(reading: Reading) -> dict[str, list[str]]:
    words = without_denials(tokens(f"{reading.title}\n{reading.prose}"))
    matched: dict[str, dict[str, None]] = {workflow: {} for workflow in WORKFLOWS}
    for workflow, start, end in _KEYWORDS.find(words):
        matched[workflow][" ".join(words[start:end])] = None
    return {workflow: list(keywords) for workflow, keywords in matched.items()}


def _support(workflow: Workflow, labelled: dict[Workflow, str], code: CodeContext | None) -> list[tuple[str, int]]:
    """What the labels and the code add. Errors found in the code speak of a bug, so only for development."""
    code = code or CodeContext()
    bug = workflow == "development"
    candidates = [
        (code.component_found, "named component found in the code", _STRONG_CONTEXT),
        (bug and code.errors_found, "error message found in the code", _ERROR_FOUND),
        (bug and code.stack_trace_verified, "stack trace verified", _STACK_TRACE_VERIFIED),
        (bug and code.exception_handling_found, "exception handling present", _EXCEPTION_HANDLING),
        (workflow in labelled, "matching label", _LABEL),
    ]
    return [(why, points) for applies, why, points in candidates if applies]
