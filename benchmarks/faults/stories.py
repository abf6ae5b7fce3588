"""What people do with one issue. A story yields what it waits for, and waits only where a person would have to."""

import itertools
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random

from benchmarks.faults.oracle import AUTHOR, MAINTAINER, Expected, answers_to, bot_comments, is_answered
from bot.sandbox import Refusal, Sandbox
from bot.sandbox.model import Comment, Repository
from bot.sandbox.person import Person

Steps = Iterator[Callable[[], object]]

TEAM = 10  # writers, and as many with the triage role: nobody reaches the limit on commands
# By the keyword rules, three keywords are confident and one is not.
KEYWORDS = {
    "development": ("crash", "error", "exception"),
    "performance": ("slow", "latency", "bottleneck"),
    "migration": ("migrate", "migration", "transition"),
    "research": ("investigate", "explore", "compare"),
}
EMOJI = {"development": "hooray", "performance": "rocket", "migration": "laugh", "research": "confused"}


def staffed_repository(github: Sandbox, name: str, batch_seconds: int) -> Repository:
    config = f"classifier: rules\ntasks: {{batch_seconds: {batch_seconds}}}\n"
    repository = github.repository(name, files={".github/triagist.yml": config})
    for role, number in itertools.product(("write", "triage"), range(TEAM)):
        github.member(repository, f"{role}{number}", role)
    return repository


class Story:
    def __init__(self, github: Sandbox, repository: Repository, random: Random, done: Counter[str]) -> None:
        self.github, self.repository, self.random, self.done = github, repository, random, done
        self.author = github.user(f"author-{self.word()}")
        self.unused_types = random.sample(list(KEYWORDS), len(KEYWORDS))
        issue = self.author.open_issue(repository, self.new_title())
        self.issue, self.expected = issue, Expected(issue, self.proposed_label)
        done["opens"] += 1

    def steps(self) -> Steps:
        return self.random.choices([self.triage, self.extraction, self.task], [8, 1, 1])[0]()

    def triage(self) -> Steps:
        for _ in range(self.random.choice([0, 0, 0, 1, 1, 2])):
            yield self.random.choice([self.shows_proposal, lambda: True])
            self.edit()
        if self.random.random() < 0.6:
            yield self.shows_proposal
            yield next_second()  # to read it
            yield from self.answer_proposal()
        for _ in range(self.random.randrange(3)):
            yield next_second()  # GitHub cannot tell whether a comment or a label came first within one.
            self.random.choice([self.command, self.command, self.swap_label, self.remove_label, self.slip])()
        if self.expected.rank and self.random.random() < 0.2:
            yield next_second()
            self.edit()
        if self.random.random() < 0.25:
            yield (lambda: bot_comments(self.issue)) if self.expected.rank else self.shows_proposal
            self.random.choice([self.author, self.maintainer()]).close(self.issue)
            self.expected.may_lose_task()
            self.done["closes"] += 1

    def edit(self) -> None:
        self.author.edit_issue(self.issue, title=self.new_title())
        if not self.expected.rank:
            self.expected.label = self.proposed_label
        self.done["edits"] += 1

    def answer_proposal(self) -> Steps:
        person, comment, other = self.maintainer(), bot_comments(self.issue)[0], self.other_type()
        writes, how = person.login.startswith("write"), self.random.randrange(5)
        if how == 0:
            self.react(self.github.user("passer-by"), comment, "-1")
        elif how == 1:
            self.say(person, "/classify accept", "commands")
            self.expected.decide(self.type, MAINTAINER, makes_task=writes)
        elif how == 2:
            self.react(person, comment, "+1")
            self.expected.decide(self.type, MAINTAINER, makes_task=writes)
        else:
            if self.is_confident:
                self.react(person, comment, "-1")
                yield self.random.choice([next_second(), lambda: True])
            self.react(person, comment, EMOJI[other])
            self.expected.decide(other, MAINTAINER, makes_task=writes)

    def command(self) -> None:
        person = self.random.choice([self.author, self.maintainer(), self.maintainer()])
        chosen = self.random.choice([*KEYWORDS, None])
        self.say(person, f"/classify {chosen or 'none'}", "commands")
        makes_task = bool(chosen) and person.login.startswith("write")
        self.expected.decide(chosen, AUTHOR if person is self.author else MAINTAINER, makes_task=makes_task)

    def swap_label(self) -> None:
        person, old = self.maintainer(), self.issue.label_names
        if self.add_label(person):
            for name in old[: self.random.randrange(2)]:
                self.take_off(person, name)

    def remove_label(self) -> None:
        label = self.expected.label
        if label in KEYWORDS and self.take_off(self.maintainer(), f"workflow:{label}"):
            self.expected.decide(None, MAINTAINER)

    def slip(self) -> None:
        """The wrong label, and at once the right one."""
        person = self.maintainer()
        self.add_label(person)
        self.add_label(person)

    def add_label(self, person: Person) -> bool:
        chosen, before = self.other_type(), len(self.issue.events)
        person.add_label(self.issue, f"workflow:{chosen}")
        is_new = any(event.actor is person.account for event in self.issue.events[before:])
        if is_new:
            self.expected.decide(chosen, MAINTAINER)
            self.done["label changes"] += 1
        return is_new

    def take_off(self, person: Person, name: str) -> bool:
        with suppress(Refusal):  # It is not there.
            person.remove_label(self.issue, name)
            self.done["label changes"] += 1
            return True
        return False

    def extraction(self) -> Steps:
        words = [self.word() for _ in range(3)]
        items = zip(("Add the {} exporter", "Remove the {} banner", "Document the {} setting"), words, strict=True)
        notes = "\n".join(f"- {item.format(word)}" for item, word in items)
        command = self.say(self.author, f"/extract-issues\n{notes}", "extractions")
        yield lambda: answers_to(command)
        [offer], role = answers_to(command), self.random.choice(["write", "triage"])
        for _ in range(self.random.choice([1, 2])):
            if self.random.random() < 0.5:
                numbers = self.random.sample([1, 2, 3], 2)
                self.say(self.maintainer(role), f"/extract-issues create {numbers[0]},{numbers[1]}", "approvals")
                self.expected.created |= {words[number - 1]: role == "write" for number in numbers}
            elif not self.expected.created:
                ticked = "".join(re.findall(r"^- \[x\].*", offer.body, re.MULTILINE))
                self.maintainer(role).react(offer, "+1")
                self.expected.created |= {word: role == "write" for word in words if word in ticked}
                self.done["approvals"] += 1

    def task(self) -> Steps:
        person, word = self.maintainer("write"), self.word()
        command = self.say(person, f"/task add Polish the {word} page", "task commands")
        fields = self.expected.tasks[word] = {"status": "pending", "priority": "medium"}
        yield lambda: answers_to(command)
        number = re.findall(r"task (\d+)", answers_to(command)[0].body)[0]
        changes = [
            (f"priority {number} low", {"priority": "low"}),
            ("next", {}),
            (f"pick {number}", {"status": "in_progress"}),
            (f"done {number} --force", {"status": "done"}),
        ]
        for words, change in changes[: self.random.randrange(5)]:
            command = self.say(person, f"/task {words}", "task commands")
            fields |= change
            yield lambda command=command: is_answered(command)  # type: ignore[misc]
        if self.random.random() < 0.2:
            for pull in [pull for pull in self.repository.pulls if pull.state == "open"]:
                person.merge(pull, self.random.choice(["merge", "squash"]))
                self.done["merges"] += 1

    def new_title(self) -> str:
        self.type, self.is_confident = self.unused_types.pop(), self.random.random() < 0.6
        self.proposed_label = self.type if self.is_confident else "unconfirmed"
        return f"{', '.join(KEYWORDS[self.type][: 3 if self.is_confident else 1])} on the {self.word()} screen"

    def shows_proposal(self) -> bool:
        starts = (f"**{self.type}**", f"Probably **{self.type}**")
        return any(comment.body.startswith(starts) for comment in bot_comments(self.issue))

    def say(self, person: Person, words: str, kind: str) -> Comment:
        self.expected.commands.append(person.comment(self.issue, words))
        self.done[kind] += 1
        return self.expected.commands[-1]

    def react(self, person: Person, comment: Comment, content: str) -> None:
        person.react(comment, content)
        self.done["reactions"] += 1

    def maintainer(self, role: str | None = None) -> Person:
        return self.github.user(f"{role or self.random.choice(['write', 'triage'])}{self.random.randrange(TEAM)}")

    def other_type(self) -> str:
        return self.random.choice([name for name in KEYWORDS if name != self.expected.label and name != self.type])

    def word(self) -> str:
        return "".join(self.random.choices("bcdfghjkmnpqrtvwxz", k=9))


def next_second() -> Callable[[], bool]:
    then = int(time.time()) + 1
    return lambda: time.time() > then
