"""Creating the approved issues. A second run finds those of the first and goes on from there."""

from bot.approval.flow import register
from bot.approval.offer import Approval, Offer, Wording
from bot.extract.labels import repository_labels
from bot.extracting.draft import Draft
from bot.github.errors import GitHubError
from bot.render.extracted import issue_body, owner_name
from bot.roles import Role
from bot.runtime.context import Context
from bot.runtime.posting import ensure_issue
from bot.taskflow.changes import add_tasks
from bot.tasks.values import NewTask
from bot.triage.settle import STYLES


async def create_issues(ctx: Context, offer: Offer, approval: Approval) -> None:
    listed = [label async for label in ctx.github.items("/labels")]
    known = {label["name"].casefold(): label for label in listed}
    usable = [
        label["name"]
        for label in listed
        if not label.get("archived_at") and not ctx.config.labels.meaning(label["name"])
    ]
    parent = {"parent_issue_id": offer.data["issue_id"]}
    created = []
    for number, item in offer.chosen(approval):
        draft = Draft.model_validate(item.payload)
        labels = [*await _workflow_label(ctx, draft, known), *repository_labels(draft.labels, usable)]
        body = issue_body(draft, offer.issue, approval.by, is_split=offer.wording.command == "/split")
        issue = f"{offer.key}-{number}", item.title, body
        try:
            post = await ensure_issue(ctx, *issue, labels=labels, **parent)
        except GitHubError as error:
            if error.status != 422 or not parent:
                raise
            parent = {}  # The parent is full or nested too deep. The body links it all the same.
            post = await ensure_issue(ctx, *issue, labels=labels)
        item.result = f"#{post.number}"
        created.append((item.title, draft, post.number))
    if approval.role >= Role.WRITE and ctx.config.tasks.enabled:
        new_tasks = [_task(*each) for each in created]
        key = f"{offer.key}-{approval.key}"
        if await add_tasks(ctx, new_tasks, key=key, who=approval.by, issue=offer.issue):
            approval.outcome = "Their task files go into the task pull request."


def _task(title: str, draft: Draft, issue: int) -> NewTask:
    return NewTask(
        title,
        notes=f"Owner named in the note: {owner_name(draft.owner)}" if draft.owner else "",
        quote=draft.description,
        author=draft.author,
        tags=(*draft.labels, "critical") if draft.priority == "critical" else draft.labels,
        priority="high" if draft.priority == "critical" else draft.priority,
        issue=issue,
        source=draft.url,
        workflow=draft.workflow,
    )


async def _workflow_label(ctx: Context, draft: Draft, known: dict[str, dict[str, object]]) -> list[str]:
    name, style = ctx.config.labels.of(draft.workflow), STYLES[draft.workflow]
    if name.casefold() not in known:
        try:
            await ctx.github.write(
                "POST", "/labels", {"name": name, "color": style.color, "description": style.description}
            )
        except GitHubError as error:
            if error.status != 422:  # 422: another job has just created it.
                raise
        known[name.casefold()] = {}
    return [] if known[name.casefold()].get("archived_at") else [name]


EXTRACTION = register("extraction", Wording(command="/extract-issues", noun="issue", role=Role.TRIAGE), create_issues)
SPLIT = register("split", Wording(command="/split", noun="issue", role=Role.TRIAGE), create_issues)
