"""The operator's dashboard. Its routes exist only when ADMIN_TOKEN is set."""

import time
from typing import Any
from urllib.parse import urlencode

import sqlalchemy as sa
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bot.approval.flow import VOTES
from bot.runtime.context import Services
from bot.runtime.logs import describe, log
from bot.runtime.metrics import Budget, budgets
from bot.store import jobs, reports, repositories
from bot.triage.state import Triage
from bot.web import figures
from bot.web.access import Door
from bot.web.pages import go_to, notice, page, read_form

DEFAULT_DAYS = 30
MOST_REPOSITORIES = 100
MOST_FAILURES = 50
MOST_ROWS = 8
REPLAYED_AT_ONCE = 200  # One transaction, which acknowledgements may have to wait for.


class Dashboard:
    def __init__(self, door: Door) -> None:
        self._door = door

    @property
    def routes(self) -> list[Route]:
        return [
            Route("/dashboard", self._show),
            Route("/dashboard/sign-in", self._sign_in, methods=["POST"]),
            Route("/dashboard/sign-out", self._sign_out, methods=["POST"]),
            Route("/dashboard/replay", self._replay, methods=["POST"]),
        ]

    async def _sign_in(self, request: Request) -> Response:
        if not self._door.is_secret((await read_form(request)).get("token", "").strip()):
            log.warning("wrong admin token")
            return page("sign_in", 403, is_wrong=True)
        response = go_to("/dashboard")
        self._door.let_in(request, response)
        return response

    async def _sign_out(self, request: Request) -> Response:
        response = go_to("/dashboard")
        if self._door.accepts(request, await read_form(request)):
            self._door.let_out(response)
        return response

    async def _show(self, request: Request) -> Response:
        if not self._door.is_in(request):
            return page("sign_in", is_wrong=False)
        services: Services | None = request.app.state.services
        if services is None:
            return notice(503, "The App is not set up yet", "Open the link that triagist serve printed.")
        asked = request.query_params
        name = asked.get("repository", "").replace("\0", "").strip()
        days = next((days for days in figures.RANGES if str(days) == asked.get("days")), DEFAULT_DAYS)
        try:
            facts = await services.db.read(_facts, name, days, budgets(services.github))
        except sa.exc.SQLAlchemyError as error:
            return notice(503, "The database does not answer", describe(error))
        if facts is None:
            text = "The App is not installed on it, or has had no event from it yet."
            return notice(404, "No such repository", text, ("/dashboard", "All repositories"))
        return page("dashboard", csrf=self._door.form_token(request), days=days, types=figures.TYPES, **facts)

    async def _replay(self, request: Request) -> Response:
        form = await read_form(request)
        services: Services | None = request.app.state.services
        if services is None or not self._door.accepts(request, form):
            return notice(403, "Nothing was replayed", "The page had expired.", ("/dashboard", "Open the dashboard"))
        name = form.get("repository", "")
        try:
            ids = [form["job"]] if "job" in form else await services.db.read(_failed_ids, name)
            for start in range(0, len(ids), REPLAYED_AT_ONCE):
                await services.db.write(_replay_each, ids[start : start + REPLAYED_AT_ONCE])
        except sa.exc.SQLAlchemyError as error:
            return notice(503, "The database does not answer", describe(error))
        log.info("replaying", jobs=len(ids))
        view = {key: value for key, value in form.items() if key in ("repository", "days")}
        return go_to(f"/dashboard?{urlencode(view)}#failed")


def _facts(db: sa.Connection, name: str, days: int, known: list[Budget]) -> dict[str, Any] | None:
    which = reports.repository_id_of(db, name) if name else None
    repo = repositories.get(db, which) if which else None
    if name and repo is None:
        return None
    span = figures.Span.of(days, time.time())
    shown = [each for each in known if repo is None or each.installation_id == repo.installation_id][:MOST_ROWS]
    waiting = reports.waiting_issues(db, which, MOST_ROWS)
    return {
        "repo": repo,
        "repositories": [] if repo else reports.repository_totals(db, span.since, MOST_REPOSITORIES),
        "timeline": figures.timeline(span, reports.types_by_period(db, which, span.since, span.seconds)),
        "is_weekly": span.seconds > figures.DAY,
        "agreement": figures.agreement(reports.outcomes(db, which, span.since)),
        "learning": reports.learning(db, repo.id) if repo else None,
        "waiting_count": reports.waiting_count(db, which),
        "waiting": [(row, Triage.model_validate_json(row.state).issue) for row in waiting],
        "waiting_lists": reports.waiting_lists(db, which, VOTES, MOST_ROWS),
        "backlog": reports.backlog(db, which),
        "nodes": reports.node_count(db),
        "budgets": shown,
        "owners": reports.owners(db, [each.installation_id for each in shown]),
        "failures": reports.failed_jobs(db, which, MOST_FAILURES),
    }


def _failed_ids(db: sa.Connection, name: str) -> list[str]:
    which = reports.repository_id_of(db, name) if name else None
    return [] if name and which is None else [row.id for row in reversed(reports.failed_jobs(db, which))]


def _replay_each(db: sa.Connection, ids: list[str]) -> None:
    for job_id in ids:
        jobs.replay(db, job_id)
