"""The work in one block's text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.extract import phrasing
from bot.extract.assignments import assignments
from bot.extract.cues import Hit, hits
from bot.extract.entries import OPENERS, entry_phrase
from bot.extract.faults import from_complaint
from bot.extract.grammar import (
    DETERMINERS,
    is_command,
    is_statement,
    mid_sentence,
    protect,
    reveal,
    words_of,
)
from bot.extract.markers import Marked, is_person, owner_after, unmark
from bot.extract.parts import BACK_REFERENCE, parts_of
from bot.extract.proposal import Action, Confidence, Strength
from bot.extract.requirements import from_requirement
from bot.extract.setting import Setting
from bot.extract.titles import title_from, with_topic
from bot.extract.verbs import NOUN_LIKE, base_form, is_work_verb
from bot.text.sentences import sentences

LISTED = Setting(Strength.FAINT, listed=True)
_BY_MARKER = {
    "action": Setting(Strength.FAINT, listed=True, confidence="RECOMMENDED", reason="Marked as work"),
    "bug": Setting(Strength.FAINT, listed=True, verb="fix", confidence="RECOMMENDED", reason="Marked as a bug"),
    "idea": Setting(Strength.FAINT, listed=True, tentative=True, reason="Marked as an idea"),
}
_LONGEST_SENTENCE = 1_200
# With these, a mere description ("there is still no retry") points at work wherever it stands.
_UNFINISHED_BUSINESS = re.compile(
    r"\b(?:still|yet|currently|right now|at the moment|future|eventually|later|next time|going forward|ideally)\b"
)
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|possibly|potentially|not sure|might|consider (?:\w+ing|whether|if|an?)|think about"
    r"|if we have time|if time permits|tbd)\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"(?:if|(?:if and )?when (?:that|this))\b", re.IGNORECASE)
_LABELLED = re.compile(r"\S+ \w+:")  # "Release dashboard: …"
_REMEDY = re.compile(r"(?:[,;]| ->?) (?:so |please )?([a-z]+) (?:it|them)\b")
_CHATTER = re.compile(
    r"(?:chat|discuss|meet|talk|understand|acknowledge|point out|(?:accept|add|mention) that|run into"
    r"|break(?! \w* ?(?:up"
    r"|out|down|into))|(?:leave|pick|get) (?:it|this|that)|do (?:either|both)|target v?\d|(?:sync"
    r"|follow) (?:up )?offline"
    r"|(?:cancel|skip) (?:\w+ ){0,2}(?:meeting|call)|get (?:\w+ )?(?:feedback|input|people|eyes|sign-off|approval"
    r"|consensus|agreement|back))(?!\w)"
)
_HOW_TO = re.compile(r"(?:if|when|to|for (?:more|example|details)|in this case|alternatively)\b.*, ", re.IGNORECASE)
_NOT_A_TITLE = re.compile(
    r"(?:(?:[{}]| = |</).*){2}| = .*\(|\b(?:from|off|to|on) (?:\w+ ){0,3}agenda\b|\blet (?:me|us) know\b|^\S+ (?:\d+"
    r"|copyright .*|action|items?)$|^\S+ \d[\d./-]*(?:st|nd|rd|th)? "
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t?ember|ober)?(?: \d+)?$",
    re.IGNORECASE,
)
_TO_THE_READER = re.compile(
    r"\b(?:you|your|you're|yourself)\b|\bsay h(?:i|ello)\b|^(?:check out|check it|look at|find (?:out )?more"
    r"|get (?:started|involved|in touch)|reach out|stop by|sign up|follow (?:the|these|us)|contact us|give it"
    r"|consider (?:the"
    r"|this|an?) "
    r"|(?:download|watch|open|return|file|report|search|list|name|link|work|comment|order|group|model"
    r"|stage|script|style|stream|index|map|flag|host|post|demo|get|look|agree)\b(?! (?:up|an? |the |into|out"
    r"|rid|on \w+ing)))",
    re.IGNORECASE,
)


def find_actions(text: str, listed: bool = False) -> list[Action]:
    """`listed` says that the text is an entry in a list of work, so that a noun phrase or a gerund counts too."""
    setting = LISTED if listed else Setting()
    found = []
    for sentence in sentences(text):
        found += read_sentence(sentence, setting)
        setting = Setting()
    return found


def read_sentence(sentence: str, setting: Setting) -> list[Action]:
    if " " not in sentence and not setting.listed:
        return []
    sentence = sentence[:_LONGEST_SENTENCE]
    protected = protect(sentence)
    marked = unmark(protected)
    if marked.marker == "closed":
        return []
    if marked.marker:
        setting = _BY_MARKER[marked.marker]
    elif setting.floor == Strength.IMPLIED and _UNFINISHED_BUSINESS.search(protected.lower()):
        setting = replace(setting, floor=Strength.FAINT)
    reading = _Reading(sentence, protected, marked, setting)
    actions = reading.assigned() or reading.commanded()
    if setting.verb == "fix" and from_complaint(
        marked.text
    ):  # In a list of bugs, "X needs Y" is the bug, not the cure.
        actions = actions or reading.listed()
    actions = actions or list(reading.cued())
    if all(action.is_complaint for action in actions):
        actions = reading.remedied() or actions or reading.listed()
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
        text = re.sub(r"^@[\w-]+,? ", "", text)
        reminder = text[:16].lower().startswith(("don't forget to", "remember to", "do not forget to"))
        is_advice = self.setting.floor == Strength.FAINT and text.lower().startswith(("use a", "run the ", "try "))
        if not (reminder or self.setting.subject) and not is_command(text, self.setting.listed or is_advice):
            return []
        if not self.setting.listed and (
            _LABELLED.match(text) or _TO_THE_READER.search(text) or (opener and _HOW_TO.match(opener[0]))
        ):
            return []
        if (
            self.setting.verb == "fix"
            and text.partition(" ")[0].lower() in NOUN_LIKE
            and words_of(text)[1] not in DETERMINERS
        ):
            return []
        phrase = phrasing.from_verb_phrase(text)
        if phrase and not self.setting.listed and _CHATTER.match(phrase):
            return []
        if self.setting.subject:
            phrase = from_requirement(self.setting.subject, mid_sentence(text)) or phrase
        return (
            self._actions(
                phrase, (0, len(self.sentence)), "RECOMMENDED", Strength.STATED, "A clear action with its verb"
            )
            if phrase
            else []
        )

    def cued(self) -> Iterator[Action]:
        text = self.marked.text
        taken: list[Hit] = []
        is_supposed = text.startswith(("If ", "When ", "Unless ")) or text.endswith("?")
        for hit in hits(text, self.setting.floor):
            if is_supposed and (hit.cue.is_complaint or hit.cue.namer == "bug"):
                continue
            if (
                not self.setting.listed
                and hit.cue.strength < Strength.ASSIGNED
                and _is_chatter(hit, text, self.setting)
            ):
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
        if not self.setting.listed and (self.setting.floor > Strength.FAINT or _TO_THE_READER.search(self.marked.text)):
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
        return [replace(action, is_complaint=phrase.startswith("address ")) for action in actions]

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
        if confidence != "ALTERNATIVE" and (doubt := _doubt(clause, phrase)):
            confidence, reason = "ALTERNATIVE", doubt
        label = self.marked.label
        named = label if label and is_person(label) and self.setting.confidence == "RECOMMENDED" else None
        owner = owner or self.marked.owner or named or owner_after(self.sentence)
        parts = parts_of(phrase, self.setting.listed)
        topic = self.marked.topic if re.search(r"\w[._]\w|`", self.marked.topic or "") else None
        actions = []
        for place, part in enumerate(parts):
            name = title_from(part.replace(f"({owner})", "") if owner else part)
            if (" " not in name and name.isascii()) or _NOT_A_TITLE.search(protect(name)):
                continue
            if topic and reveal(topic).lower() not in name.lower():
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


def _is_chatter(hit: Hit, sentence: str, setting: Setting) -> bool:
    """Talk about talking, or the price of something that nobody has chosen: "If it moves, we need a proxy"."""
    is_consequence = setting.floor > Strength.FAINT and sentence.startswith("If ") and "need" in hit.cue.reason
    return is_consequence or _CHATTER.match(hit.phrase) is not None


_NEW_CLAUSE = re.compile(r"(?:[;,]|\b(?:and|also|so|but|then)|[-–—]) $")


def _doubt(clause: str, phrase: str) -> str | None:
    if clause.partition("; ")[0].rstrip().endswith("?") and not re.search(
        r"\b(?:can|could) (?:you|someone|somebody|anyone)\b", clause, re.IGNORECASE
    ):
        return "Asked as a question"
    lead = clause[: max(0, len(clause) - len(phrase)) + 16]
    hedge = _HEDGE.search(lead) or re.search(
        r"\b(?:maybe|perhaps|if we have time|if time permits)[.!)]*$", reveal(clause[-24:]), re.IGNORECASE
    )
    return f'Tentative ("{hedge[0].lower().rstrip(".")}")' if hedge else None
