"""The comments and issues that we have created or set out to create."""

import time
from dataclasses import dataclass

import sqlalchemy as sa

from bot.store.schema import metadata, once_a_dialect, upsert

posts = sa.Table(
    "posts",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("issue", sa.Integer, primary_key=True),  # where the comment is; 0 for an issue of ours
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("intended_at", sa.Double, nullable=False),
    sa.Column("id", sa.BigInteger),  # null while the outcome is unknown
    sa.Column("node_id", sa.Text),
    sa.Column("number", sa.Integer),
    sa.Column("url", sa.Text),
    sa.Column("digest", sa.Text),
    sa.Column("written_at", sa.Double),
    sa.Column("deleted", sa.Boolean, nullable=False, default=False),
)


@dataclass(frozen=True, slots=True)
class Post:
    id: int
    node_id: str
    number: int  # of the issue, or of the issue that holds the comment
    url: str
    digest: str | None
    written_at: float  # by GitHub's clock
    deleted: bool = False


@dataclass(frozen=True, slots=True)
class Place:
    repository_id: int
    issue: int
    key: str


_AT = sa.and_(*(posts.c[name] == sa.bindparam(f"at_{name}") for name in Place.__dataclass_fields__))
_GET = sa.select(posts.c.intended_at, *(posts.c[name] for name in Post.__dataclass_fields__)).where(_AT)
_insert_if_new = once_a_dialect(lambda db: upsert(db, posts).on_conflict_do_nothing().returning(posts.c.key))
_UPDATE = posts.update().where(_AT)


def _at(place: Place) -> dict[str, object]:
    return {"at_repository_id": place.repository_id, "at_issue": place.issue, "at_key": place.key}


def get(db: sa.Connection, place: Place) -> Post | None:
    row = db.execute(_GET, _at(place)).first()
    return Post(*row[1:]) if row and row.id else None


def outcome(db: sa.Connection, place: Place) -> Post | float | None:
    """The post if it exists; the time of an attempt whose outcome is unknown; or None if there was no attempt."""
    if row := db.execute(_GET, _at(place)).first():
        return Post(*row[1:]) if row.id else float(row.intended_at)
    return None


def intend(db: sa.Connection, place: Place, at: float | None = None) -> Post | float | None:
    """The `outcome` so far. If there is none, the attempt is recorded."""
    values = {"repository_id": place.repository_id, "issue": place.issue, "key": place.key}
    is_new = db.scalar(_insert_if_new(db), values | {"intended_at": at or time.time()}) is not None
    return None if is_new else outcome(db, place)


def note_attempt(db: sa.Connection, place: Place, at: float) -> None:
    db.execute(_UPDATE, _at(place) | {"intended_at": at})


def save(db: sa.Connection, place: Place, post: Post) -> None:
    db.execute(_UPDATE, _at(place) | {name: getattr(post, name) for name in Post.__dataclass_fields__})


def forget(db: sa.Connection, place: Place) -> None:
    db.execute(posts.delete().where(_AT), _at(place))


def mark_deleted(db: sa.Connection, repository_id: int, issue: int, comment_id: int) -> None:
    which = (posts.c.repository_id == repository_id, posts.c.issue == issue, posts.c.id == comment_id)
    db.execute(posts.update().where(*which).values(deleted=True))
