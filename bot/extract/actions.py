"""The work in a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.extract import phrasing
from bot.extract.assignments import assignments
from bot.extract.cues import Hit, hits
from bot.extract.entries import OPENERS, entry_phrase
from bot.extract.faults import from_complaint, reports_a_fault
from bot.extract.grammar import (
    is_command,
    is_statement,
    mid_sentence,
    protect,
    reveal,
    stems,
)
from bot.extract.markers import Marked, is_a_handle, is_person, is_topic, owner_after, unmark
from bot.extract.parts import BACK_REFERENCE, parts_of
from bot.extract.proposal import Action, Confidence, Strength
from bot.extract.requirements import from_requirement
from bot.extract.setting import Setting
from bot.extract.tagging import tagged
from bot.extract.talk import CHATTER, TO_THE_READER, doubt_in, instructs, is_a_title, is_chatter
from bot.extract.titles import title_from, with_topic
from bot.extract.verbs import NOUN_LIKE, base_form, is_verb, is_work_verb
from bot.text.sentences import mask_code, sentences

LISTED = Setting(Strength.FAINT, listed=True)
_BY_MARKER = {
    "action": Setting(Strength.FAINT, listed=True, confidence="RECOMMENDED", reason="Marked as work"),
    "bug": Setting(Strength.FAINT, listed=True, verb="fix", confidence="RECOMMENDED", reason="Marked as a bug"),
    "idea": Setting(Strength.FAINT, listed=True, tentative=True, reason="Marked as an idea"),
}
_LONGEST_SENTENCE = 1_200
# With these, a mere description ("there is still no retry") points at work wherever it stands.
_UNFINISHED_BUSINESS = re.compile(
    r"\b(?:still|yet|currently|(?:right|for) now|at the moment|future|eventually|later|next time|going forward"
    r"|ideally)\b"
)
_CONDITION = re.compile(r"(?:if|(?:if and )?when (?:that|this))\b", re.IGNORECASE)
_AUTHORS_PLAN = re.compile(
    r"\b(?:plan\w*|intend\w*|hop(?:e|ing)|would like|we should|still need|agreed)\b", re.IGNORECASE
)
_UNMISTAKABLE = re.compile(r"(?i:to-?do|fixme|action|follow)|\bAI[:(]")
_MARKED_ASIDE = re.compile(r"[(\[]((?:TODO|FIXME):[^()\[\]]+)")
_MAY_BE_WORK = re.compile(r"\S\S (?:\S )*\S\S")  # two words at least
_REMEDY = re.compile(r"(?:[,;]| ->?) (?:so |please )?([a-z]+) (?:[a-z]+ing )?(?:it|them)\b")


def find_actions(text: str, listed: bool = False) -> list[Action]:
    """`listed` says that the text is an entry in a list of work, so that a noun phrase or a gerund counts too."""
    setting = LISTED if listed else Setting()
    found = []
    for sentence in sentences(text):
        found += read_sentence(sentence, setting)
        setting = Setting()
    return found


def read_sentence(sentence: str, setting: Setting) -> list[Action]:
    sentence = sentence[:_LONGEST_SENTENCE]
    if not setting.listed and not _MAY_BE_WORK.search(sentence):
        return []
    protected = protect(sentence)
    marked = unmark(protected)
    if marked.marker == "closed":
        return []
    if marked.marker and not setting.is_notes and not _UNMISTAKABLE.search(protected[:24]):
        return []  # In a changelog, "Bug 12:" and "Feature:" are done.
    if marked.marker and not (marked.marker == "action" and setting.verb == "fix"):
        setting = _BY_MARKER[marked.marker]
    elif setting.floor == Strength.IMPLIED and _UNFINISHED_BUSINESS.search(protected.lower()):
        setting = setting._replace(floor=Strength.FAINT)
    reading = _Reading(sentence, protected, marked, setting)
    actions = reading.assigned() or reading.commanded()
    if setting.verb == "fix" and is_statement(marked.text):  # In a list of bugs, "X needs Y" is the bug, not the cure.
        plain = [each for each in reading.cued() if each.is_complaint and each.strength > Strength.FAINT]
        actions = actions or plain[:1] or reading.listed()
    if setting.verb == "decide on" and marked.text.lower().startswith("what about "):
        actions = reading.listed()
    actions = actions or list(reading.cued())
    if all(action.is_complaint for action in actions):
        actions = reading.remedied() or actions or reading.listed() or reading.described()
    if not actions and setting.is_notes and (aside := _MARKED_ASIDE.search(mask_code(sentence))):
        return read_sentence(sentence[slice(*aside.span(1))], setting)
    if (
        marked.marker
        or setting.tentative
        or setting.verb == "fix"
        or (setting.listed and any(action.is_complaint for action in actions))
    ):
        actions = [reading.as_marked(action) for action in actions]
    return actions


@dataclass(slots=True)
class _Reading:
    sentence: str
    protected: str
    marked: Marked
    setting: Setting

    @property
    def offset(self) -> int:
        return len(self.protected) - len(self.marked.text)

    def assigned(self) -> list[Action]:
        """ "Kim to update the docs, and Lee will review them"."""
        text = self.marked.text
        found = assignments(text, self.setting)
        actions: list[Action] = []
        for place, (match, phrase) in enumerate(found):
            end = found[place + 1][0].start() if place + 1 < len(found) else len(text)
            phrase = phrase[: len(phrase) - (len(text) - end)]
            span = (self.offset + match.start() if place else 0, self.offset + end)
            owner = None if match[1].lower() == "someone" else match[1]
            actions += self._actions(phrase, span, "RECOMMENDED", Strength.ASSIGNED, "Assigned to someone", owner)
        return actions

    def commanded(self) -> list[Action]:
        if not self.setting.commands:
            return []
        text = self.marked.text
        opener = OPENERS.match(text)
        text = text[opener.end() :] if opener else text
        mention = re.match(r"(@[\w-]+),? ", text)
        text = text[mention.end() :] if mention else text
        reminder = text[:16].lower().startswith(("don't forget to", "remember to", "do not forget to"))
        is_advice = self.setting.floor == Strength.FAINT and text.lower().startswith(("use a", "run the ", "try "))
        if not (reminder or self.setting.subject) and not is_command(text, self.setting.listed or is_advice):
            return []
        if instructs(text, opener[0] if opener else "", self.setting.listed):
            return []
        is_a_noun = text.partition(" ")[0].lower() in NOUN_LIKE or not is_verb(text.partition(" ")[0])
        if self.setting.verb == "fix" and is_a_noun and not re.match("V[TJ]|.T", tagged(text).tags):
            return []
        phrase = phrasing.from_verb_phrase(text)
        if phrase and not self.setting.listed and CHATTER.match(phrase):
            return []
        if self.setting.subject:
            phrase = from_requirement(self.setting.subject, mid_sentence(text)) or phrase
        if not phrase:
            return []
        owner, whole = mention[1] if mention and self.setting.listed else None, (0, len(self.sentence))
        return self._actions(phrase, whole, "RECOMMENDED", Strength.STATED, "A clear action with its verb", owner)

    def cued(self) -> Iterator[Action]:
        text = self.marked.text
        if self.sentence.startswith(('"', "“")) and self.sentence.endswith(('"', "”")) and not self.setting.listed:
            return  # someone else's words, or an example
        taken: list[Hit] = []
        is_supposed = text.startswith(("If ", "When ", "Unless ")) or text.endswith("?")
        for hit in hits(text, self.setting.floor):
            if not (self.setting.is_notes or _AUTHORS_PLAN.search(hit.words)):
                continue
            if is_supposed and (hit.cue.is_complaint or hit.cue.namer == "bug"):
                continue
            if not self.setting.listed and hit.cue.strength < Strength.ASSIGNED and is_chatter(hit, text, self.setting):
                continue
            if not taken or (
                hit.start > taken[-1].end + 8
                and hit.cue.strength >= Strength.STATED
                and _NEW_CLAUSE.search(text, 0, hit.start)
            ):
                taken.append(hit)
            elif hit.cue.strength > taken[-1].cue.strength and hit.start > taken[-1].end:
                taken[-1] = hit
        # "The build is slow, so we should cache it" is one piece of work.
        if len(taken) > 1 and taken[0].cue.follows_subject:
            taken = taken[1:] if not BACK_REFERENCE.search(taken[1].phrase[:30]) else taken[:1]
        for place, hit in enumerate(taken):
            end = taken[place + 1].start if place + 1 < len(taken) else len(text)
            phrase = hit.phrase if end == len(text) else hit.phrase.removesuffix(text[end:])
            start = self.offset + hit.start if place or len(text) > 240 else 0
            confidence = "ALTERNATIVE" if hit.start and _CONDITION.match(text) else hit.cue.confidence
            if confidence == "RECOMMENDED" and re.search("probably|likely|hope|hoping", hit.words):
                confidence = "DEFAULT"
            reason = (
                f'{hit.cue.reason} ("{reveal(hit.words).lower()}")'
                if len(hit.words) > 2 and not hit.cue.follows_subject
                else hit.cue.reason
            )
            speaker = (
                self.marked.label if hit.words[:2] in ("I ", "I'") and is_person(self.marked.label or "") else None
            )
            for action in self._actions(
                phrase, (start, self.offset + end), confidence, hit.cue.strength, reason, speaker
            ):
                yield replace(action, is_complaint=hit.cue.is_complaint)

    def remedied(self) -> list[Action]:
        """ "The lexer is slow, rewrite it"."""
        remedy = _REMEDY.search(self.marked.text) if self.setting.commands else None
        if not remedy or not is_work_verb(remedy[1]) or not is_statement(self.marked.text[: remedy.start()]):
            return []
        phrase = self.marked.text[remedy.start(1) :]
        if not self.setting.listed and (self.setting.floor > Strength.FAINT or TO_THE_READER.search(self.marked.text)):
            return []
        return self._actions(phrase, (0, len(self.sentence)), "RECOMMENDED", Strength.STATED, "A fault and its remedy")

    def listed(self) -> list[Action]:
        setting = self.setting
        if not setting.listed or not (phrase := entry_phrase(self.marked, setting)):
            return []
        # An entry whose verb we had to supply is only implied, unless it is a bug.
        has_verb = (
            phrase.startswith(("fix ", "Don't ", "Never ", "Only ", "Be "))
            or base_form(self.marked.text.partition(" ")[0]) == phrase.partition(" ")[0]
        )
        is_owned = is_person(self.marked.label or "") or owner_after(self.sentence)
        confidence = setting.confidence if has_verb or is_owned or setting.verb != "add" else "DEFAULT"
        actions = self._actions(phrase, (0, len(self.sentence)), confidence, Strength.IMPLIED, setting.reason)
        is_complaint = setting.verb != "fix" and is_statement(self.marked.text)
        return [replace(action, is_complaint=is_complaint) for action in actions]

    def described(self) -> list[Action]:
        """ "Workers retry forever"."""
        text = self.marked.text
        if self.setting.floor > Strength.IMPLIED or not reports_a_fault(text, strictly=not self.setting.faults):
            return []
        phrase = from_complaint(text)
        strength = Strength.FAINT if self.setting.faults else Strength.IMPLIED
        actions = (
            self._actions(phrase, (0, len(self.sentence)), "DEFAULT", strength, "A reported fault") if phrase else []
        )
        return [replace(action, is_complaint=True) for action in actions]

    def as_marked(self, action: Action) -> Action:
        if self.setting.tentative:
            return replace(action, confidence="ALTERNATIVE", rationale=self.setting.reason)
        if action.confidence == "ALTERNATIVE":
            return action
        strength = Strength.ASSIGNED if self.marked.marker else action.strength
        return replace(action, confidence=self.setting.confidence, rationale=self.setting.reason, strength=strength)

    def _actions(
        self,
        phrase: str,
        span: tuple[int, int],
        confidence: Confidence,
        strength: Strength,
        reason: str,
        owner: str | None = None,
    ) -> list[Action]:
        clause = self.protected[span[0] : span[1]]
        if confidence != "ALTERNATIVE" and (doubt := doubt_in(clause, phrase)):
            confidence, reason = "ALTERNATIVE", doubt
        label = self.marked.label
        is_assigned = label and self.setting.confidence == "RECOMMENDED"
        named = label if label and is_assigned and (is_person(label) or is_a_handle(label, phrase)) else None
        owner = owner or self.marked.owner or named or owner_after(self.sentence)
        parts = parts_of(phrase, self.setting.listed)
        topic = self.marked.topic if self.marked.topic and is_topic(self.marked.topic) else None
        actions = []
        for place, part in enumerate(parts):
            name = title_from(part.replace(protect(f"({owner})"), "") if owner else part)
            if not is_a_title(name):
                continue
            if topic and topic != owner and not stems(reveal(topic)) & stems(name):
                name = with_topic(name, reveal(topic))
            words = self._clause_of(parts, place, span) if len(parts) > 1 else self.sentence[span[0] : span[1]]
            actions.append(
                Action(name, words.strip(" ,;"), self.sentence, confidence, reason, strength, owner and reveal(owner))
            )
        return actions

    def _clause_of(self, parts: list[str], place: int, span: tuple[int, int]) -> str:
        """Each part keeps the note's words after its verb, by which it is found again."""
        tail = parts[place].partition(" ")[2]
        at = self.protected.find(tail, span[0])
        if at < 0:
            return self.sentence[span[0] : span[1]]
        return self.sentence[self.protected.rfind(" ", 0, at - 1) + 1 if place else span[0] : at + len(tail)]


_NEW_CLAUSE = re.compile(r"(?:[;,]|\b(?:and|also|so|but|then)|[-–—]) $")
