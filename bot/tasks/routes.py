"""The agent and model tier for a task that is no whole issue."""

from dataclasses import replace

from bot.classify.classifier import classify
from bot.classify.result import WORKFLOWS
from bot.route.record import task_route
from bot.route.router import route
from bot.route.values import Policy, Project
from bot.tasks.values import NewTask
from bot.text.reading import read_issue


def routed(new: NewTask, policy: Policy, project: Project) -> NewTask:
    if new.route:
        return new
    words = dict.fromkeys([new.description, new.quote, *new.criteria, *new.subtasks])
    reading = read_issue(new.name, "\n\n".join(filter(None, words)))
    workflow = next((known for known in WORKFLOWS if known == new.workflow), None) or classify(reading).task_type
    return replace(new, route=task_route(route(reading, workflow, policy, project)))
