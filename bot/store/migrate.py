"""Bringing the database up to date at start. Alembic runs in a child process, since it would keep 12 MB of ours."""

import os
import subprocess
import sys
from pathlib import Path

import sqlalchemy as sa

from bot.errors import UserError

VERSIONS = Path(__file__).with_name("migrations") / "versions"  # Each file's name starts with its revision.


def migrate(engine: sa.Engine) -> None:
    if _revision(engine) == max(path.name.partition("_")[0] for path in VERSIONS.glob("[0-9]*.py")):
        return
    child = subprocess.run(
        [sys.executable, "-P", "-m", "bot.store.migrations.upgrade"],
        input=engine.url.render_as_string(hide_password=False),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    if child.returncode:
        raise UserError(child.stderr.strip() or f"Upgrading the database ended with status {child.returncode}.")


def _revision(engine: sa.Engine) -> str | None:
    with engine.connect() as db:
        is_stamped = sa.inspect(db).has_table("alembic_version")
        return db.scalar(sa.text("SELECT version_num FROM alembic_version")) if is_stamped else None
