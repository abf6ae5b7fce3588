"""What is known of each repository, so that an event needs no call to find it out."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from bot.store.schema import metadata, upsert

repositories = sa.Table(
    "repositories",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("installation_id", sa.BigInteger, nullable=False, index=True),
    sa.Column("full_name", sa.Text, nullable=False),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("archived", sa.Boolean, nullable=False),
    sa.Column("default_branch", sa.Text, nullable=False),
    sa.Column("html_url", sa.Text, nullable=False),
    sa.Column("config_text", sa.Text),
    sa.Column("config_error", sa.Text),
    sa.Column("template_text", sa.Text, nullable=False, default=""),
    sa.Column("files_read_at", sa.Double),
)


@dataclass(frozen=True, slots=True)
class Repository:
    id: int
    installation_id: int
    full_name: str
    private: bool
    archived: bool
    default_branch: str
    html_url: str
    config_text: str | None  # the last good config file
    config_error: str | None
    template_text: str  # the fixed lines of its issue templates
    files_read_at: float | None

    @property
    def owner(self) -> str:
        return self.full_name.partition("/")[0]

    @property
    def name(self) -> str:
        return self.full_name.partition("/")[2]

    @property
    def fixed_text(self) -> frozenset[str]:
        return frozenset(self.template_text.splitlines())


_GET = sa.select(repositories).where(repositories.c.repository_id == sa.bindparam("id"))


def get(db: sa.Connection, repository_id: int) -> Repository | None:
    row = db.execute(_GET, {"id": repository_id}).first()
    return Repository(*row) if row else None


def of_installation(db: sa.Connection, installation_id: int) -> list[Repository]:
    rows = db.execute(sa.select(repositories).where(repositories.c.installation_id == installation_id))
    return [Repository(*row) for row in rows]


def save(db: sa.Connection, repository_id: int, **facts: object) -> Repository:
    insert = upsert(db, repositories).values(repository_id=repository_id, **facts)
    saved = insert.on_conflict_do_update(index_elements=["repository_id"], set_=facts).returning(repositories)
    row: sa.Row[*tuple[Any, ...]] = db.execute(saved).one()
    return Repository(*row)


def change(db: sa.Connection, repository_id: int, **values: object) -> None:
    db.execute(repositories.update().where(repositories.c.repository_id == repository_id).values(values))
