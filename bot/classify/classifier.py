"""The one way to classify an issue."""

from bot.classify.result import Classification, Evidence
from bot.classify.rules import classify_by_rules
from bot.text.reading import Reading

NO_EVIDENCE = Evidence()


def classify(reading: Reading, evidence: Evidence = NO_EVIDENCE, *, rules: bool = False) -> Classification:
    return classify_by_rules(reading, evidence)
