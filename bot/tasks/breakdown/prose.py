"""The work in running text. A sentence either starts a task or says more about one that has started."""

import re
from dataclasses import dataclass, field, replace

from bot.extract.grammar import protect, stems
from bot.extract.labels import stated_priority
from bot.tasks.breakdown import words
from bot.tasks.breakdown.draft import MOST_ITEMS, Draft, Findings, Place, Rank
from bot.tasks.breakdown.entries import read_entry
from bot.tasks.breakdown.matching import terms
from bot.tasks.breakdown.naming import PEOPLE, PRODUCT, Namer, is_sentence, named
from bot.tasks.breakdown.statements import SET_ASIDE, Statement, read_statement

_IN_TURN = re.compile(
    r"(?:then|next|finally|lastly|afterwards?|after that|once (?:that|this)(?: is|'s) \w+)\b", re.IGNORECASE
)
_AFTER = re.compile(
    r"(?:once|after) (.{3,100}?)(?: (?:is|are) (?:done|ready|in place|complete|\w+ed)| exists?| lands?| ships?),",
    re.IGNORECASE,
)
_ON_ORDER = words.pattern("sentences", "on_order")
_REFERS_BACK = re.compile(r"(?:it|this|that|these|those|they|each|both|its|their)\b", re.IGNORECASE)
_COMMENTARY = words.pattern("sentences", "commentary")
_USES = words.pattern("sentences", "uses")
_PRONOUN_OBJECT = re.compile(r"\w+ (?:it|this|that|them|these)\b(?! possible)")


@dataclass(slots=True)
class Passage:
    """The sentences of one section."""

    found: Findings
    namer: Namer
    place: Place
    topic: Draft | None = None  # named for the heading; it joins the plan once something is said about it
    drafts: list[Draft] = field(default_factory=list)

    def read(self, written: str, line: int, opens_item: bool = False) -> list[Draft]:
        """The tasks that the sentence starts."""
        entry = read_entry(written)
        sentence = entry.text
        if _ON_ORDER.search(sentence) and not SET_ASIDE.search(sentence):
            self.found.order.append((sentence, self.place.phase))
            if self.drafts and _REFERS_BACK.match(sentence):
                self.drafts[-1].needs.append(sentence)
            if re.search(r"\b(?:phase|milestone)s? \w|^(?:it|this) depends", sentence, re.IGNORECASE):
                return []
        statement = read_statement(sentence, self.namer) or self._wanted_thing(sentence) or self._new_use(sentence)
        if not statement or (self.place.role == "summary" and sentence.startswith("Run `")):  # that is how to use it
            self._background(sentence)
            return []
        apart = entry.key or (opens_item and statement.kind == "rule" and not self.topic)
        if not apart and (owner := self._owner(sentence, statement)):
            owner.criteria.append(sentence)
            return []
        if statement.kind == "limit" and not entry.key and not self._stands_alone(sentence, statement):
            self.found.criteria.append((sentence, replace(self.place, role="limits")))
            return []
        started = self._start(sentence, statement, line)
        for draft in started:
            entry.mark(draft)
        return started

    def _wanted_thing(self, sentence: str) -> Statement | None:
        """The answer to "Describe the solution": "A page where shortcuts can be changed"."""
        thing = re.split(r" (?:where|that|which|to|so) ", sentence)[0]
        if self.place.role == "requirements" and sentence.startswith(("A ", "An ")) and not is_sentence(thing):
            return Statement("work", (named(protect(f"add a{sentence[1:]}")),))
        return None

    def _new_use(self, sentence: str) -> Statement | None:
        """Once a request has been made, "Users choose their channels" says what they will be able to do."""
        if (
            self.place.role != "summary"
            or not self.drafts
            or _COMMENTARY.search(sentence)
            or SET_ASIDE.search(sentence)
        ):
            return None
        subject, _, rest = sentence.partition(" ")
        is_new = not any(terms(rest) & terms(draft.name) for draft in self.drafts[-MOST_ITEMS:])
        if is_new and PEOPLE.fullmatch(subject) and _USES.match(rest):
            return Statement("ability", (self.namer.outcome(sentence),), subject)
        return None

    def _background(self, sentence: str) -> None:
        if SET_ASIDE.search(sentence) or sentence.endswith((":", "?")):
            return
        if self.topic and not self.topic.description:
            self.topic.description = sentence
        # Designs and requests describe the result in the present tense: "Links expire after an hour".
        is_whole = is_sentence(sentence) or (sentence.endswith(".") and sentence.count(" ") > 3)
        if not is_whole or _COMMENTARY.search(sentence):
            return
        designing = self.place.role == "design" and not self.place.unknown
        if self.drafts and not self.place.unknown:
            owner: Draft | None = self._nearest(sentence)
        else:
            owner = self.open_topic() if designing else None
        if owner and len(owner.criteria) < MOST_ITEMS:
            owner.criteria.append(sentence)
        elif designing or self.place.role == "requirements":
            self.found.criteria.append((sentence, replace(self.place, role="detail")))

    def _owner(self, sentence: str, statement: Statement) -> Draft | None:
        kind = statement.kind
        if self.drafts and _PRONOUN_OBJECT.match(statement.names[0]):
            return self.drafts[-1]
        if kind == "work" or (kind == "ability" and not self.topic) or self._stands_alone(sentence, statement):
            return None
        if self.drafts:
            nearest = self._nearest(sentence)
            about_it = (
                _REFERS_BACK.match(statement.subject)
                or stems(statement.subject) & stems(nearest.text)
                or (statement.subject.startswith("The ") and statement.names[0].startswith("Ensure"))
            )
            separate = self.place.role != "design" and (not about_it or PRODUCT.fullmatch(statement.subject))
            return None if kind == "rule" and (separate or len(nearest.criteria) >= MOST_ITEMS) else nearest
        return self.open_topic()

    def _stands_alone(self, sentence: str, statement: Statement) -> bool:
        """Whether a rule or a limit is about something that no task here is about."""
        if self.place.role in ("design", "limits") or not statement.subject:
            return False
        if len(statement.names) > 1:
            return True
        if statement.kind != "limit" or _REFERS_BACK.match(statement.subject) or sentence.startswith(("If ", "When ")):
            return False
        is_general = PRODUCT.fullmatch(statement.subject) or not statement.subject.startswith("The ")
        return bool(is_general) and not any(
            terms(sentence) & terms(draft.name) or terms(statement.subject) & terms(" ".join(draft.criteria))
            for draft in self.drafts[-MOST_ITEMS:]
        )

    def open_topic(self) -> Draft | None:
        if self.topic and self.topic not in self.drafts:
            self.drafts.append(self.topic)
            self.found.drafts.append(self.topic)
        return self.topic

    def _nearest(self, sentence: str) -> Draft:
        said = stems(sentence)
        recent = self.drafts[-1:] if _REFERS_BACK.match(sentence) else self.drafts[: -MOST_ITEMS - 1 : -1]
        return max(recent, key=lambda draft: len(said & stems(draft.name)))

    def _start(self, sentence: str, statement: Statement, line: int) -> list[Draft]:
        place = self.place
        # The first request of a text is what it is for, however politely it is put.
        polite = r"(?:users|customers) need" if self.drafts else r"would be nice|(?:users|customers) need"
        urgency = stated_priority(re.sub(polite, "", sentence.lower().replace(" also ", " ")))
        if len(self.drafts) == 1 and re.match(r"(?i)first,? ", sentence):
            self.found.drafts.remove(self.drafts.pop())  # that was the goal, and these are its steps
        started: list[Draft] = []
        for name in statement.names:
            draft = Draft.at(place, line, name, sentence.rstrip(":"))
            draft.in_prose = True
            draft.firm = (
                statement.kind in ("work", "ability")
                or place.rank < Rank.DESIGN
                or bool(re.search(r"\b(?:must|shall)\b", sentence))
            )
            draft.priority = ("high" if urgency == "critical" else urgency) or draft.priority
            if len(statement.names) == 1 and not sentence.endswith(":") and says_more(sentence, name, statement):
                draft.criteria.append(sentence)
            if started and statement.whole_first:
                draft.follows.append(started[0])
            elif (started and " then " in sentence) or (
                self.drafts and (_IN_TURN.match(sentence) or name.endswith(" it"))
            ):
                draft.follows.append((started or self.drafts)[-1])
            elif self.drafts and statement.subject == "It":
                draft.follows.append(self.drafts[-1])
            if after := _AFTER.match(sentence):
                draft.needs.append(after[1])
            started.append(draft)
        self.drafts += started
        self.found.drafts += started
        return started


def says_more(sentence: str, name: str, statement: Statement | None) -> bool:
    """Whether a sentence can be checked off as a criterion, and is not just the task's name again."""
    if statement and (statement.kind != "work" or statement.subject):
        return statement.subject.lower() not in ("we", "i")
    return sentence.startswith("There ") or (
        not re.match(r"(?:as an?|i|we|it would|this)\b", sentence, re.IGNORECASE)
        and len(stems(sentence) - stems(name)) > 2
    )
