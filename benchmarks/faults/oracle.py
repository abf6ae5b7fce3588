"""What GitHub must hold in the end, worked out from what people did. It uses none of the server's code or data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bot.sandbox.model import Comment, Issue, Repository

AUTHOR, MAINTAINER = 1, 2


@dataclass(eq=False)
class Expected:
    issue: Issue
    label: str | None  # without `workflow:`
    rank: int = 0  # of the decision that stands
    task_counts: tuple[int, ...] = (0,)
    commands: list[Comment] = field(default_factory=list)
    created: dict[str, bool] = field(default_factory=dict)  # a word of each approved item: whether it gets a task
    tasks: dict[str, dict[str, str]] = field(default_factory=dict)  # a word of each added task: its fields

    def decide(self, label: str | None, rank: int, *, makes_task: bool = False) -> None:
        if rank >= self.rank:
            self.label, self.rank = label, rank
            if makes_task:
                self.task_counts = (1,)
            else:
                self.may_lose_task()

    def may_lose_task(self) -> None:
        """A confirmation that is overtaken or closed before it is handled need not give a task."""
        self.task_counts = (0, *self.task_counts)


def bot_comments(issue: Issue) -> list[Comment]:
    return [comment for comment in list(issue.comments) if comment.author.type == "Bot"]


def answers_to(command: Comment) -> list[Comment]:
    return [comment for comment in bot_comments(command.issue) if f"-{command.id}-" in _marker(comment)]


def is_answered(command: Comment) -> bool:
    return bool(command.reactions or answers_to(command))


def problems(repository: Repository, stories: Sequence[Expected]) -> Iterator[str]:
    ours = [story for story in stories if story.issue.repository is repository]
    created, tasks = [issue for issue in repository.issues if issue.author.type == "Bot"], task_files(repository)
    for story in ours:
        for problem in (*_of_issue(story, tasks), *_of_items(story, created, tasks)):
            yield f"{repository.full_name}#{story.issue.number}: {problem}"
    wanted = sum(len(story.created) for story in ours)
    if len(created) != wanted:
        yield f"{repository.full_name}: {len(created)} issues created, {wanted} approved"
    if len({task["id"] for task in tasks}) != len(tasks):
        yield f"{repository.full_name}: tasks share an id"
    unmerged = [pull for pull in repository.pulls if not pull.merged]
    if len(unmerged) > 1 or len({pull.head for pull in repository.pulls}) != len(repository.pulls):
        yield f"{repository.full_name}: doubled pull requests {[(pull.head, pull.state) for pull in repository.pulls]}"


def task_files(repository: Repository) -> list[dict[str, str]]:
    """The front matter of each task, on the default branch and in the open pull request."""
    files = repository.files()
    for pull in repository.pulls:
        files |= repository.files(pull.head) if pull.state == "open" else {}
    texts = (text for path, text in files.items() if re.match(r"\.claude/tasks/(archive/)?\d", path))
    return [dict(re.findall(r"^(\w+): (.*)$", text.split("\n---")[0], re.MULTILINE)) for text in texts]


def _of_issue(story: Expected, tasks: list[dict[str, str]]) -> Iterator[str]:
    issue = story.issue
    if issue.label_names != ([f"workflow:{story.label}"] if story.label else []):
        history = [(event.actor.login, event.event, *event.details.values()) for event in issue.events]
        yield f"labels {issue.label_names}, not {story.label}, after {history} and {[c.body for c in story.commands]}"
    answers = [answer for command in story.commands for answer in answers_to(command)]
    others = Counter(_marker(comment) for comment in bot_comments(issue) if comment not in answers)
    if others != {"classification": 1}:
        yield f"comments {dict(others)}"
    for command in story.commands:
        if not is_answered(command) or len(answers_to(command)) > 1:
            yield f"{len(answers_to(command))} answers to {command.body!r}"
    if (count := sum(task.get("issue") == str(issue.number) for task in tasks)) not in story.task_counts:
        yield f"{count} tasks"


def _of_items(story: Expected, created: list[Issue], tasks: list[dict[str, str]]) -> Iterator[str]:
    for word, has_task in story.created.items():
        issues = [issue for issue in created if word in issue.title]
        if [(len(issue.label_names), len(issue.comments), issue.parent) for issue in issues] != [(1, 0, story.issue)]:
            yield f"item {word} became {[(issue.number, issue.label_names) for issue in issues]}"
        if (count := sum(word in task["name"] for task in tasks)) != has_task:
            yield f"item {word} has {count} tasks"
    for word, fields in story.tasks.items():
        found = [{name: task.get(name) for name in fields} for task in tasks if word in task["name"]]
        if found != [fields]:
            yield f"task {word} is {found}, not {fields}"


def _marker(comment: Comment) -> str:
    return comment.body.rpartition("<!-- triagist:")[2].removesuffix(" -->")
