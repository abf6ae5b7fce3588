"""The one way to classify an issue."""

from dataclasses import replace

from bot.classify.compound import separate_tasks
from bot.classify.features import features
from bot.classify.keywords import labelled_types
from bot.classify.prediction import Adapter, predict
from bot.classify.result import Classification, Evidence
from bot.classify.rules import classify_by_rules
from bot.classify.vague import clarification
from bot.text.reading import Reading

NO_EVIDENCE = Evidence()
_VAGUE_CEILING = 40


def classify(
    reading: Reading, evidence: Evidence = NO_EVIDENCE, *, rules: bool = False, adapt: Adapter | None = None
) -> Classification:
    """`adapt` turns the model's probabilities into one repository's. The rules do not use it."""
    seen = features(reading)
    result = classify_by_rules(reading, evidence) if rules else predict(reading, seen, evidence, adapt)
    if parts := separate_tasks(reading):
        return replace(result, special_case="compound", parts=parts)
    if labelled_types(evidence).keys() - {"development"} or (ask := clarification(reading, seen)) is None:
        return result
    if not rules:  # their confidence is the formula's, always
        reasoning = "The description does not say what kind of work is wanted, so this is a guess."
        result = replace(result, confidence=min(result.confidence, _VAGUE_CEILING), reasoning=reasoning)
    return replace(result, special_case=ask.case, question=ask.question, options=ask.options)
