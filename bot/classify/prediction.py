"""Classifying with the model: its scores, the evidence beside them, and an account of both."""

from collections.abc import Callable, Iterator, Sequence
from heapq import nlargest

from bot.classify.features import CONCEPT_TYPES, Features, features, term_groups, word_form
from bot.classify.keywords import TABLES, Phrases, labelled_types, type_named_by
from bot.classify.language import COMMON_WORDS, is_readable
from bot.classify.model import Model, shipped_model, softmax
from bot.classify.questions import asks_for_help
from bot.classify.result import MAX_CONFIDENCE, WORKFLOWS, Classification, Evidence, Workflow
from bot.text.reading import Reading

Adapter = Callable[[tuple[float, ...]], Sequence[float]]

# Log-odds, set by judgement: the training issues come without labels or code. People call slowness and
# documentation gaps "bug" too, so a label for development says less than any other.
_LABEL, _DEVELOPMENT_LABEL, _TITLE_TAG, _FOUND_IN_CODE = 3.0, 0.5, 1.0, 0.5
_UNREADABLE_CEILING, _QUESTION_CEILING = 40, 65
_CHANCE = 100 // len(WORKFLOWS)
_MOST_KEYWORDS = 6
_TELLING = 25  # hundredths of log-odds

_KEYWORDS = {workflow: Phrases({workflow: TABLES["keywords"][workflow]}, word_form) for workflow in WORKFLOWS}


def predict(reading: Reading, evidence: Evidence, adapt: Adapter | None) -> Classification:
    model = shipped_model()
    seen = features(reading)
    scores = model.scores(term_groups(seen))
    pushes = list(_pushes(seen, evidence))
    for workflow, amount, _ in pushes:
        scores[WORKFLOWS.index(workflow)] += amount
    general = tuple(softmax(scores[: len(WORKFLOWS)]))
    question = softmax(scores)[-1]
    probabilities = tuple(adapt(general)) if adapt else general
    first, second, *_ = sorted(range(len(WORKFLOWS)), key=lambda at: -probabilities[at])
    winner = WORKFLOWS[first]
    keywords = _keywords(model, seen, winner)
    confidence = min(max(round(100 * probabilities[first] * (1 - question)), _CHANCE), MAX_CONFIDENCE)

    before = WORKFLOWS[general.index(max(general))]
    if before != winner:
        reasons = [f"The model alone chose {before}; this repository's past decisions point to {winner}."]
    else:
        reasons = [_account(winner, keywords, [why for workflow, _, why in pushes if workflow == winner], seen)]
        if abs(probabilities[first] - general[first]) >= 0.05:
            reasons.append("This repository's past decisions adjusted the confidence.")
    if probabilities[second] >= 0.1:
        reasons.append(f"Next most likely: {WORKFLOWS[second]}.")
    if not is_readable(reading, model.groups["word"]):
        confidence = min(confidence, _UNREADABLE_CEILING)
        reasons = ["The model reads English only and knows too few of these words, so this is a guess."]
    elif question > 0.3 or asks_for_help(reading, seen, winner):
        confidence = min(confidence, _QUESTION_CEILING)
        reasons.append("It may be a question rather than work, which lowers the confidence.")
    return Classification(winner, confidence, tuple(keywords), " ".join(reasons), probabilities=probabilities)


def _pushes(seen: Features, evidence: Evidence) -> Iterator[tuple[Workflow, float, str]]:
    for workflow, label in labelled_types(evidence).items():
        kind = "label" if label in evidence.labels else "issue type"
        yield workflow, _DEVELOPMENT_LABEL if workflow == "development" else _LABEL, f'the {kind} "{label}"'
    for named, tag in {type_named_by(tag): tag for tag in seen.tags}.items():
        if named and named != "development":
            yield named, _TITLE_TAG, f'the title tag "{tag}"'
    if evidence.code and evidence.code.errors_found:
        yield "development", _FOUND_IN_CODE, "an error message found in the code"
    if evidence.code and evidence.code.stack_trace_verified:
        yield "development", _FOUND_IN_CODE, "a stack trace that matches the code"


def _keywords(model: Model, seen: Features, winner: Workflow) -> dict[str, bool]:
    """The winner's keywords, the title's first, and whether each raised its score."""
    found: dict[str, tuple[str, bool]] = {}
    for place, passage in (("title", seen.title), ("prose", seen.prose)):
        own = [match for match in passage.concepts if CONCEPT_TYPES[match[0]] == winner]
        covered = 0
        for name, start, end in sorted(own + _KEYWORDS[winner].find(passage.forms), key=lambda m: (m[1], -m[2])):
            if start >= covered and len(found) < _MOST_KEYWORDS:
                covered = end
                end -= passage.words[end - 1] in ("a", "an", "the")
                forms = passage.forms[start:end]
                cues = (f"{place} {name}", f"any {name}")
                totals = model.totals(cue=cues, word=forms, title=forms if place == "title" else ())
                counted = totals[WORKFLOWS.index(winner)] > 0
                found.setdefault(" ".join(forms), (" ".join(passage.words[start:end]), counted))
    return dict(found.values())


def _telling_words(seen: Features, winner: Workflow) -> list[str]:
    model, column = shipped_model(), WORKFLOWS.index(winner)
    weights = {
        word: model.totals(title=[form], word=[form])[column]
        for word, form in zip(seen.title.words, seen.title.forms, strict=True)
        if len(word) > 3 and word not in COMMON_WORDS
    }
    return [f'"{word}"' for word in nlargest(2, weights, key=weights.__getitem__) if weights[word] >= _TELLING]


def _account(winner: Workflow, keywords: dict[str, bool], evidence: list[str], seen: Features) -> str:
    signs = [f'"{keyword}"' for keyword, counted in keywords.items() if counted][:3] + evidence
    if seen.error_log and winner == "development" and shipped_model().totals(cue=["error log"])[0] > 0:
        signs.append("a pasted error")
    if not signs and (words := _telling_words(seen, winner)):
        return f"No keyword decided it; of the title's words, {' and '.join(words)} counted most towards {winner}."
    if not signs:
        return "No keyword decided it; the model went by the wording as a whole and by how common each type is."
    listed = signs[0] if len(signs) == 1 else f"{', '.join(signs[:-1])} and {signs[-1]}"
    return f"The model weighed the whole wording; {listed} counted towards {winner}."
