"""The one way to classify an issue."""

from dataclasses import replace

from bot.classify.compound import separate_tasks
from bot.classify.keywords import labelled_types
from bot.classify.prediction import Adapter, predict
from bot.classify.result import Classification, Evidence
from bot.classify.rules import classify_by_rules
from bot.classify.vague import clarification, placeholder_subject
from bot.text.reading import Reading

NO_EVIDENCE = Evidence()
_VAGUE_CEILING = 40
_VAGUE_REASON = "The description does not say what kind of work is wanted, so this is a guess."
_NOTES_CEILING = 50
_NOTES_REASON = "It reads as notes that hold several pieces of work, so no one type fits well."
_LONGEST_ANSWER = 200


def classify(
    reading: Reading, evidence: Evidence = NO_EVIDENCE, *, rules: bool = False, adapt: Adapter | None = None
) -> Classification:
    """`adapt` turns the model's probabilities into one repository's. The rules do not use it."""
    if not reading.title:
        title, _, prose = reading.prose.partition("\n")
        titled = replace(reading, title=title, prose=prose)
    else:
        titled = reading
    subject = placeholder_subject(titled.title)
    named_by_label = labelled_types(evidence).keys() - {"development"}
    ask = None if subject is None or named_by_label else clarification(subject, titled)
    if rules:
        result = classify_by_rules(reading, evidence)
    elif ask:
        guess = predict(titled, evidence, adapt)
        result = replace(guess, confidence=min(guess.confidence, _VAGUE_CEILING), reasoning=_VAGUE_REASON)
    else:
        result = predict(titled if subject is None else _led_by_body(titled), evidence, adapt)
    if evidence.is_notes:
        reasoning = f"{result.reasoning} {_NOTES_REASON}"
        return replace(result, confidence=min(result.confidence, _NOTES_CEILING), reasoning=reasoning)
    if parts := separate_tasks(reading):
        return replace(result, special_case="compound", parts=parts)
    return replace(result, special_case=ask.case, question=ask.question, options=ask.options) if ask else result


def _led_by_body(reading: Reading) -> Reading:
    """Under a title such as "Work on dashboard", a short body (often the author's answer) is the real title."""
    if not 0 < len(reading.prose) <= _LONGEST_ANSWER:
        return reading
    return replace(reading, title=" ".join(reading.prose.split()), prose=reading.title)
