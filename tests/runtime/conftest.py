import os

import pytest
import sqlalchemy as sa

from benchmarks.faults.postgresql import programs
from bot.store.jobs import jobs


@pytest.fixture(scope="session")
def postgresql_programs():
    if not programs():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("PostgreSQL's programs are missing")


@pytest.fixture
def run_now():
    """Runs a chore or a delayed job without waiting for its time."""

    def run(server, kind):
        def runs():
            with server.database.connect() as db:
                return db.scalars(sa.select(jobs.c.runs).where(jobs.c.kind == kind)).all()

        before = runs()
        assert before
        with server.database.begin() as db:
            db.execute(jobs.update().where(jobs.c.kind == kind).values(due_at=0, wake_at=0))
        server.github.wait_until(lambda: runs() != before)
        server.settle()

    return run
