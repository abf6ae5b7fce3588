"""A task breakdown written by the model."""

import asyncio

from bot.llm.consulting import Consulted, Question, consult, has_model, written_by_model
from bot.llm.failure import UNQUOTED, ModelFailure
from bot.llm.quotes import Visible
from bot.llm.schemas import PlannedTask, PlannedTasks
from bot.runtime.context import Context
from bot.tasks.breakdown.graph import Graph
from bot.tasks.breakdown.plan import Plan
from bot.tasks.values import NewTask

QUESTION = Question(
    "Break the requirements down into software tasks of one to four hours. Take everything from the text: no filler"
    " steps, and nothing from background, non-goals, alternatives or future work. For each task give a quote that asks"
    " for it, a name that starts with a verb, a description, acceptance criteria (each a quote; none if the text has"
    " none) and subtasks. Priority is high for what blocks other tasks, is core or concerns security, low for polish,"
    " documentation and nice-to-haves, and otherwise medium. depends_on holds the positions, counted from 1, of the"
    " tasks in your list that must be done first.",
    PlannedTasks,
)


async def model_plan(ctx: Context, markdown: str, title: str = "") -> Consulted[Plan]:
    if not has_model(ctx):
        return Consulted()
    visible = await asyncio.to_thread(Visible, [title, markdown])
    return await consult(ctx, QUESTION, visible.text, lambda answer: checked_plan(answer, visible))


def checked_plan(answer: PlannedTasks, visible: Visible) -> Consulted[Plan]:
    firsts = {
        task.name.casefold(): place for place, task in reversed(list(enumerate(answer.tasks))) if task.name.strip()
    }
    kept = [place for place in sorted(firsts.values()) if visible.find(answer.tasks[place].quote)]
    if not kept:
        raise ModelFailure(UNQUOTED if answer.tasks else "found no work")
    graph = Graph(len(kept))
    for later, place in enumerate(kept):
        for number in answer.tasks[place].depends_on:
            if number - 1 in kept:
                graph.add(later, kept.index(number - 1))
    order = graph.in_order()
    tasks = (_task(answer.tasks[kept[each]], sorted(map(order.index, graph.needs(each))), visible) for each in order)
    return Consulted(Plan(tuple(tasks)), written_by_model(len(firsts) - len(kept)))


def _task(task: PlannedTask, after: list[int], visible: Visible) -> NewTask:
    return NewTask(
        task.name,
        task.description,
        criteria=tuple(criterion for criterion in task.criteria if visible.find(criterion)),
        subtasks=tuple(filter(None, task.subtasks)),
        quote=task.quote,
        tags=tuple(dict.fromkeys(task.tags)),
        priority=task.priority,
        complexity=task.complexity,
        after=tuple(after),
    )
