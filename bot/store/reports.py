"""What the dashboard and the metrics ask. Counting is left to the database. None stands for all repositories."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from bot.store.issues import issues
from bot.store.jobs import jobs
from bot.store.learning import learned_models
from bot.store.nodes import nodes
from bot.store.posts import posts
from bot.store.repositories import repositories
from bot.store.watches import watches

Rows = Sequence[sa.Row[*tuple[Any, ...]]]

_CLASSIFIED = issues.c.proposed.is_not(None)
_WAITING = _CLASSIFIED & issues.c.is_open & issues.c.decided.is_(None)
_FAILED = jobs.c.state == "failed"


@dataclass(frozen=True, slots=True)
class Backlog:
    due: int
    later: int
    failed: int
    oldest_due_at: float | None


def _of(table: sa.Table, repository_id: int | None) -> sa.ColumnElement[bool]:
    return table.c.repository_id == repository_id if repository_id else sa.true()


def backlog(db: sa.Connection, repository_id: int | None = None) -> Backlog:
    is_due, count = ~_FAILED & (jobs.c.due_at <= time.time()), sa.func.count()
    query = sa.select(
        count.filter(is_due),
        count.filter(~_FAILED & ~is_due),
        count.filter(_FAILED),
        sa.func.min(jobs.c.due_at).filter(is_due),
    )
    # The server's own chores have no installation, and are always there.
    unfinished = jobs.c.state.in_(("open", "failed")), jobs.c.installation_id.is_not(None)
    return Backlog(*db.execute(query.where(*unfinished, _of(jobs, repository_id))).one())


def node_count(db: sa.Connection) -> int:
    return db.execute(sa.select(sa.func.count()).where(~nodes.c.dismissed)).scalar_one()


def failed_jobs(db: sa.Connection, repository_id: int | None, limit: int | None = None) -> Rows:
    columns = jobs.c["id", "kind", "lane", "created_at", "failures", "error"]
    event = jobs.c.payload["name"].as_string(), jobs.c.payload["event", "action"].as_string()
    query = sa.select(*columns, event[0].label("event"), event[1].label("action"), repositories.c.full_name)
    joined = query.outerjoin_from(jobs, repositories, jobs.c.repository_id == repositories.c.repository_id)
    newest = joined.where(_FAILED, _of(jobs, repository_id)).order_by(jobs.c.position.desc())
    return db.execute(newest.limit(limit)).all()


def outcomes(db: sa.Connection, repository_id: int | None, since: float) -> Rows:
    """How many issues had each answer, confidence and decision."""
    alike = issues.c["proposed", "confidence", "decided"]
    query = sa.select(*alike, sa.func.count().label("issues")).group_by(*alike)
    return db.execute(query.where(_CLASSIFIED, issues.c.opened_at >= since, _of(issues, repository_id))).all()


def types_by_period(db: sa.Connection, repository_id: int | None, since: float, seconds: float) -> Rows:
    """The number of the period, the type as it now stands, and the count."""
    periods = (issues.c.opened_at - since) / seconds
    # SQLite's cast rounds down, PostgreSQL's to the nearest.
    period = sa.cast(periods if db.dialect.name == "sqlite" else sa.func.floor(periods), sa.Integer)
    each = (
        sa.select(period.label("period"), sa.func.coalesce(issues.c.decided, issues.c.proposed).label("type"))
        .where(_CLASSIFIED, issues.c.opened_at >= since, _of(issues, repository_id))
        .subquery()
    )
    return db.execute(sa.select(*each.c, sa.func.count()).group_by(*each.c)).all()


def waiting_count(db: sa.Connection, repository_id: int | None) -> int:
    return db.execute(sa.select(sa.func.count()).where(_WAITING, _of(issues, repository_id))).scalar_one()


def waiting_issues(db: sa.Connection, repository_id: int | None, limit: int) -> Rows:
    """The least confident first, since those need a person most."""
    order = issues.c.confidence, issues.c.opened_at.desc()
    query = sa.select(*issues.c["issue", "opened_at", "proposed", "confidence", "state"], repositories.c.full_name)
    joined = query.join_from(issues, repositories, issues.c.repository_id == repositories.c.repository_id)
    return db.execute(joined.where(_WAITING, _of(issues, repository_id)).order_by(*order).limit(limit)).all()


def waiting_lists(db: sa.Connection, repository_id: int | None, kind: str, limit: int) -> Rows:
    """The comments with proposed issues or tasks that are watched, by jobs of `kind`, for their approval."""
    same_post = (posts.c.repository_id == watches.c.repository_id) & (posts.c.issue == watches.c.issue)
    query = (
        sa.select(watches.c.issue, posts.c.intended_at, posts.c.url, repositories.c.full_name)
        .join_from(watches, posts, same_post & (posts.c.id == watches.c.comment_id))
        .join(repositories, watches.c.repository_id == repositories.c.repository_id)
        .where(watches.c.kind == kind, _of(watches, repository_id))
    )
    return db.execute(query.order_by(posts.c.intended_at.desc()).limit(limit)).all()


def repository_totals(db: sa.Connection, since: float, limit: int) -> Rows:
    """The busiest first."""
    is_recent, count = issues.c.opened_at >= since, sa.func.count()
    counts = {
        "issues": count.filter(is_recent),
        "decided": count.filter(is_recent & issues.c.decided.is_not(None)),
        "accepted": count.filter(is_recent & (issues.c.decided == issues.c.proposed)),
        "waiting": count.filter(_WAITING),
    }
    totals = (
        sa.select(issues.c.repository_id, *(column.label(name) for name, column in counts.items()))
        .where(_CLASSIFIED)
        .group_by(issues.c.repository_id)
        .subquery()
    )
    query = sa.select(
        *repositories.c["full_name", "config_error"],
        *(sa.func.coalesce(totals.c[name], 0).label(name) for name in counts),
    ).outerjoin_from(repositories, totals, totals.c.repository_id == repositories.c.repository_id)
    order = sa.func.coalesce(totals.c.issues, 0).desc(), repositories.c.full_name
    return db.execute(query.order_by(*order).limit(limit)).all()


def repository_id_of(db: sa.Connection, full_name: str) -> int | None:
    named = sa.func.lower(repositories.c.full_name) == full_name.lower()
    return db.scalars(sa.select(repositories.c.repository_id).where(named)).first()


def owners(db: sa.Connection, installation_ids: Sequence[int]) -> dict[int, str]:
    query = sa.select(repositories.c.installation_id, sa.func.min(repositories.c.full_name))
    query = query.where(repositories.c.installation_id.in_(installation_ids)).group_by(repositories.c.installation_id)
    return {installation_id: name.partition("/")[0] for installation_id, name in db.execute(query)}


def learning(db: sa.Connection, repository_id: int) -> sa.Row[*tuple[Any, ...]] | None:
    model = learned_models.c
    query = sa.select(model.report, model.model.is_not(None).label("is_used"))
    return db.execute(query.where(model.repository_id == repository_id, model.kind == "types")).first()
