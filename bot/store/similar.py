"""What the duplicate index is built from. Every change gets the next revision, so a node fetches only what is new."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from bot.store import repositories
from bot.store.schema import metadata, once_a_dialect, upsert

issue_indexes = sa.Table(
    "issue_indexes",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("created_at", sa.Double, nullable=False),  # tells an index from one that was erased
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("fill_cursor", sa.Text),
    sa.Column("fill_pages", sa.Integer, nullable=False, default=0),
    sa.Column("is_filled", sa.Boolean, nullable=False, default=False),
)
indexed_issues = sa.Table(
    "indexed_issues",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("issue", sa.Integer, primary_key=True),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("updated_at", sa.Double, nullable=False),
    sa.Column("is_open", sa.Boolean, nullable=False),
    sa.Column("best_score", sa.Double),  # of its nearest neighbour, when it was opened
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("terms", sa.LargeBinary, nullable=False),
    sa.Index(None, "repository_id", "revision"),
    info={"outlives_issue": True},  # emptied instead, so that other nodes hear of it and no late event brings it back
)


@dataclass(frozen=True, slots=True)
class Entry:
    issue: int
    updated_at: float
    is_open: bool
    title: str
    terms: bytes
    best_score: float | None = None

    @classmethod
    def deleted(cls, number: int) -> "Entry":
        return cls(number, float("inf"), False, "", b"")


@dataclass(frozen=True, slots=True)
class IndexState:
    created_at: float = 0
    revision: int = 0
    fill_cursor: str | None = None
    fill_pages: int = 0
    is_filled: bool = False


_column = indexed_issues.c
_OURS = _column.repository_id == sa.bindparam("repository")
_STATE = sa.select(*(issue_indexes.c[name] for name in IndexState.__dataclass_fields__)).where(
    issue_indexes.c.repository_id == sa.bindparam("repository")
)
_CHANGES = (
    sa.select(_column.issue, _column.terms, _column.best_score)
    .where(_OURS, _column.revision > sa.bindparam("after"))
    .limit(sa.bindparam("top"))
)
_NEWEST = sa.select(_column.issue, _column.terms).where(_OURS).order_by(_column.issue.desc()).limit(sa.bindparam("top"))
_SCORES = (
    sa.select(_column.issue, _column.best_score).where(_OURS).order_by(_column.issue.desc()).limit(sa.bindparam("top"))
)
_HEADINGS = sa.select(_column.issue, _column.title, _column.is_open).where(
    _OURS, _column.issue.in_(sa.bindparam("numbers", expanding=True))
)


def state(db: sa.Connection, repository_id: int) -> IndexState:
    return IndexState(*db.execute(_STATE, {"repository": repository_id}).first() or ())


def save(db: sa.Connection, repository_id: int, entries: Sequence[Entry]) -> None:
    """Older news of an issue is ignored. The counter's row lock makes revisions commit in their order."""
    count, write = _upserts(db)
    first = {"repository_id": repository_id, "created_at": time.time(), "revision": 1}
    owner = {"repository_id": repository_id, "revision": db.execute(count, first).scalar_one()}
    if entries:
        db.execute(write, [asdict(entry) | owner for entry in entries])


@once_a_dialect
def _upserts(db: sa.Connection) -> tuple[sa.Executable, sa.Executable]:
    count = upsert(db, issue_indexes).on_conflict_do_update(
        index_elements=["repository_id"], set_={"revision": issue_indexes.c.revision + 1}
    )
    insert = upsert(db, indexed_issues)
    new = insert.excluded
    replaced = {name: new[name] for name in ("revision", "updated_at", "is_open", "title", "terms")}
    write = insert.on_conflict_do_update(
        index_elements=["repository_id", "issue"],
        set_=replaced | {"best_score": sa.func.coalesce(_column.best_score, new.best_score)},
        where=_column.updated_at <= new.updated_at,
    )
    return count.returning(issue_indexes.c.revision), write


def save_page(db: sa.Connection, repository_id: int, entries: Sequence[Entry], cursor: str | None) -> None:
    """One page of the fill. No cursor ends it."""
    if repositories.get(db, repository_id) is None:  # Uninstalled while we read.
        return
    save(db, repository_id, entries)
    progress = {"fill_cursor": cursor, "fill_pages": issue_indexes.c.fill_pages + 1, "is_filled": cursor is None}
    db.execute(issue_indexes.update().where(issue_indexes.c.repository_id == repository_id).values(progress))


def clear(db: sa.Connection, repository_id: int) -> None:
    for table in (issue_indexes, indexed_issues):
        db.execute(table.delete().where(table.c.repository_id == repository_id))


def newest(db: sa.Connection, repository_id: int, top: int) -> Iterator[tuple[int, bytes]]:
    with db.execute(_NEWEST, {"repository": repository_id, "top": top}, execution_options={"yield_per": 2000}) as rows:
        yield from ((number, terms) for number, terms in rows if terms)


def changes(db: sa.Connection, repository_id: int, after: int, top: int) -> list[tuple[int, bytes, float | None]]:
    rows = db.execute(_CHANGES, {"repository": repository_id, "after": after, "top": top})
    return [(number, terms, best_score) for number, terms, best_score in rows]


def best_scores(db: sa.Connection, repository_id: int, top: int) -> dict[int, float]:
    rows = db.execute(_SCORES, {"repository": repository_id, "top": top})
    return {number: score for number, score in rows if score is not None}


def headings(db: sa.Connection, repository_id: int, numbers: Sequence[int]) -> dict[int, tuple[str, bool]]:
    """Each issue's title, and whether it is open."""
    rows = db.execute(_HEADINGS, {"repository": repository_id, "numbers": numbers}) if numbers else ()
    return {number: (title, is_open) for number, title, is_open in rows}
