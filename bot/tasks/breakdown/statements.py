"""What one sentence of a requirements document asks for."""

import re
from dataclasses import dataclass
from typing import Literal

from bot.extract.actions import find_actions
from bot.extract.grammar import is_command, is_statement, mid_sentence, protect, reveal
from bot.extract.phrasing import from_verb_phrase
from bot.extract.verbs import base_form
from bot.tasks.breakdown import splitting, words
from bot.tasks.breakdown.naming import PEOPLE, PRODUCT, STORY, Namer, named, reads_as_command

_LONGEST = 1_000
SET_ASIDE = words.pattern("sentences", "set_aside")
_CHANGES, _MODAL, _LINK, _CONDITION, _PROPOSES, _ANNOUNCED, _BOUND, _EFFECT, _NEW_PART = (
    words.pattern("sentences", name)
    for name in ("changes", "modal", "link", "condition", "proposes", "announced", "bound", "effect", "new_part")
)
_NEEDS_A_THING = re.compile(r"(?i)(?:this|it|we|i) (?:will |would |also )*(?:require|need|want)s? (?=(?:an?|some) )")
_WANTS_OF_OTHERS = re.compile(
    r"(?i)(?:we|i)(?:['’]d| would)? (?:also )?(?:like|love|want|need) (.{2,40}?) to be able to "
)
_POLITE_QUESTION = re.compile(r"(?i)(?:can|could|would) (?:we|you|it)\b")
_ASKS_FOR = re.compile(r"(?i)(?:can|could|would) (?:we|you) (?:please |also )*((?:get|have) (?!rid|it))?(.+)\?$")


@dataclass(frozen=True, slots=True)
class Statement:
    kind: Literal["work", "ability", "rule", "limit"]  # from a change to make down to a detail of one
    names: tuple[str, ...]  # several when the sentence lists several things
    subject: str = ""
    whole_first: bool = False  # the first name is the whole, and the others are its parts


def read_statement(sentence: str, namer: Namer) -> Statement | None:
    """None for a sentence that asks for nothing."""
    text = protect(sentence[:_LONGEST])
    if story := STORY.match(text):
        return Statement("work", (namer.story(story),))
    if SET_ASIDE.search(text) or (text.endswith("?") and not _POLITE_QUESTION.match(text)):
        return None
    if asked := _ASKS_FOR.match(text):
        text = f"{'add ' if asked[1] else ''}{asked[2]}"
    text = text[link.end() :] if (link := _LINK.match(text)) else text
    main = text[condition.end() :] if (condition := _CONDITION.match(text)) else text
    conditional = bool(condition) and text.lower().startswith(("if", "when", "unless", "given", "while", "by default"))
    if wish := _WANTS_OF_OTHERS.match(main):
        return Statement(
            "work", tuple(named(f"let {wish[1]} {part}") for part in splitting.verb_phrases(main[wish.end() :]))
        )
    if opening := _PROPOSES.match(main):
        verb, _, rest = main[opening.end() :].partition(" ")
        main = f"{base_form(verb) or verb} {rest}"
    elif opening := _NEEDS_A_THING.match(main):
        main = f"add {main[opening.end() :]}"
    if re.match(r"(?i)(?:don't|do not|never|make sure|ensure|keep) ", main):
        return Statement("limit", (named(main),))
    if (opening or not _MODAL.search(main[:30])) and reads_as_command(main) and (phrase := from_verb_phrase(main)):
        return _commanded(phrase, conditional)
    if not _MODAL.search(main):
        main = _ANNOUNCED.sub(" will be ", main, count=1)
    if (modal := _MODAL.search(main)) and (found := _modal(main, modal, conditional, namer)):
        return found
    if conditional or (modal and _EFFECT.match(main, modal.end())) or is_command(main):
        return None
    if (part := _NEW_PART.match(main)) and not part[2].startswith(("is ", "was ", "has ")):
        return Statement("work", (named(f"add {mid_sentence(part[1])}that {part[2]}"),), reveal(part[1]))
    return _wished(text)


def _wished(text: str) -> Statement | None:
    # Here "the request fails" is what should happen, not a fault to fix.
    actions = [
        action
        for action in find_actions(reveal(text))
        if action.strength and not action.owner and not action.name.startswith("Fix")
    ]
    if len(actions) != 1:
        return Statement("work", tuple(action.name for action in actions)) if actions else None
    phrase = actions[0].name
    if wish := re.match(r"Make it (?:also )?(\w+)( .*)", phrase):  # from "if it also looked there and merged them"
        rest = re.sub(r"(?<= and )\w+ed\b", lambda past: base_form(past[0]) or past[0], wish[2])
        phrase = wish[1] + rest if base_form(wish[1]) else phrase
    return _commanded(protect(phrase), conditional=False)


def _commanded(phrase: str, conditional: bool) -> Statement:
    if conditional:
        return Statement("limit", (named(phrase),))
    if len(parts := splitting.verb_phrases(phrase)) == 1 and (whole := splitting.whole_and_parts(phrase)):
        return Statement("work", tuple(map(named, whole)), whole_first=True)
    return Statement("work", tuple(map(named, parts if len(parts) > 1 else splitting.things(phrase) or parts)))


def _modal(text: str, modal: re.Match[str], conditional: bool, namer: Namer) -> Statement | None:
    subject = _subject(text[: modal.start()])
    if subject is None:
        return None
    word, opener = modal[1].lower(), subject.partition(" ")[0].lower()
    predicate = re.sub(r"^NOT ", "not ", text[modal.end() :].removeprefix("also "))
    predicate = f"not {predicate}" if modal[2] or word == "cannot" else predicate
    word = "can" if word in ("can", "cannot", "may") else word if word in ("will", "should") else "must"
    if opener == "there" and predicate.startswith("be no "):
        return Statement("limit", (named(f"ensure there is {predicate[3:]}"),))
    if opener == "there":
        return Statement("work", (named(f"add {predicate[3:]}"),)) if predicate.startswith("be a") else None
    if _EFFECT.match(predicate) and (opener in ("this", "that", "it", "which") or word in ("can", "will")):
        return None
    # "We can" weighs an option, and "users cannot" is the complaint; "it cannot be changed" is a rule.
    complains = predicate.startswith("not ") and not predicate.startswith("not be ")
    if word == "can" and (opener in ("we", "this", "that", "i") or complains):
        return None
    if opener == "we" and is_command(predicate, among_work=True):
        return _commanded(predicate, conditional)
    lead = "be able to " if predicate.startswith("be able to ") else ""
    able = word == "can" or bool(lead)
    is_ability = able and bool(PEOPLE.fullmatch(subject))
    parts = [predicate.removeprefix(lead)]
    if is_ability or PRODUCT.fullmatch(subject) or subject.lower() == "it":
        parts = splitting.verb_phrases(parts[0])
    if not (names := tuple(name for part in parts if (name := namer.behaviour(subject, word, lead + part)))):
        return None
    subject = reveal(subject)
    if conditional or predicate.startswith(("not ", "never ")) or (_BOUND.search(predicate[:60]) and not able):
        return Statement("limit", names, subject)
    is_new = _CHANGES.fullmatch(predicate.partition(" ")[0]) or _ANNOUNCED.match(f" is {predicate.removeprefix('be ')}")
    if word != "can" and (is_new or names[0].startswith("Add ") or " new " in f" {subject.lower()} "):
        return Statement("work", names, subject)
    return Statement("ability" if is_ability else "rule", names, subject)


def _subject(before: str) -> str | None:
    """None if the modal verb belongs to a side clause."""
    subject = re.sub(r" (?:also|still|then)$", "", before)
    subject = subject.rpartition(", ")[2] if is_statement(subject) else subject
    subject = re.sub(r"(?i)^(?:so|and|but|i think|i believe) ", "", subject)
    if " " not in subject:
        return subject
    is_clause = subject.count(" ") > 11 or " where " in subject or (is_statement(subject) and " that " not in subject)
    return None if is_clause or subject.endswith((" that", " which", " who", " we", " you")) else subject
