"""A plan in its comment. All that approving will write into a task file is shown."""

from collections.abc import Mapping, Sequence

from bot.render import escape
from bot.render.offer import counted
from bot.render.spans import with_code
from bot.tasks.values import NewTask, Task, TaskId

_WHOLE = 10_000  # longer than any line of a plan, so that nothing is cut
OUTCOME = "They go into the task pull request. `/task next` says where to start."


def heading(count: int, source: str, folder: str) -> str:
    return f"**{counted(count, 'task')}** from {source}, to be written to {escape.code(folder + '/')}"


def note(task: NewTask, numbers: Mapping[int, int], refines: Task | None) -> str:
    """`numbers` gives the number in the list for each place in the plan that is on it."""
    facts = [f"{(refines or task).priority} priority", *filter(None, [task.complexity])]
    facts += [escape.text(", ".join(task.tags), _WHOLE)] if task.tags else []
    if after := [str(numbers[place]) for place in task.after if place in numbers]:
        facts.append("after " + ", ".join(after))
    if refines is not None:
        facts.append(f"refines task {escape.text(str(refines.id))}")
    return " · ".join(facts)


def details(task: NewTask) -> str:
    is_repeated = task.description.rstrip(".") in (line.rstrip(".") for line in (task.name, *task.criteria))
    parts = [] if is_repeated or not task.description else [with_code(task.description, _WHOLE)]
    for title, lines in (("Acceptance criteria", task.criteria), ("Subtasks", task.subtasks)):
        if lines:
            parts.append("\n".join([f"{title}:", *(f"- {with_code(line, _WHOLE)}" for line in lines)]))
    if task.notes:
        parts.append(escape.fenced(task.notes) if "\n" in task.notes else with_code(task.notes, _WHOLE))
    if task.quote:
        parts.append(escape.quote(task.quote, _WHOLE))
    return "\n\n".join(parts)


def remarks(model_remark: str, plain: Sequence[str]) -> str:
    return "\n\n".join(filter(None, [model_remark, *(with_code(remark) for remark in plain)]))


def result(name: str, task_id: TaskId) -> str:
    return f"{with_code(name)} (task {escape.text(str(task_id))})"


def nothing_new(source: str, lists: Sequence[str]) -> str:
    places = ", ".join(f"[this plan]({url})" for url in lists[:5])
    return f"Nothing new in {source}" + (f": see {places}." if places else ".")
