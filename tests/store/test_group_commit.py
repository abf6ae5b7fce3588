import asyncio
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa

from bot.store.database import Database


def add(db, number, *, then_fail=False):
    db.execute(sa.text("INSERT INTO numbers VALUES (:number)"), {"number": number})
    if then_fail:
        raise ValueError(number)


def numbers(db):
    return db.scalars(sa.text("SELECT * FROM numbers")).all()


@pytest.fixture
def run(tmp_path):
    async def with_database(story):
        db = Database(f"sqlite:///{tmp_path}/test.db")
        try:
            await db.write(lambda db: db.exec_driver_sql("CREATE TABLE numbers (number)"))
            await story(db)
        finally:
            await db.close()

    return lambda story: asyncio.run(with_database(story))


def test_a_write_that_fails_or_is_cancelled_leaves_the_others_in_its_group(run):
    async def story(db):
        writes = [asyncio.create_task(db.write(add, number, then_fail=number == 1)) for number in range(4)]
        await asyncio.sleep(0)
        writes[2].cancel()
        outcomes = await asyncio.gather(*writes, return_exceptions=True)

        assert [type(each) for each in outcomes] == [type(None), ValueError, asyncio.CancelledError, type(None)]
        assert await db.read(numbers) == await db.look_up(numbers) == [0, 3]

    run(story)


def test_a_look_up_sees_each_write_once_it_is_committed_and_no_sooner(run):
    async def story(db):
        seen_meanwhile = []

        def add_and_peek(connection, number):
            add(connection, number)
            seen_meanwhile.append(db.transact(numbers))

        for number in range(2):
            await db.write(add_and_peek, number)
            assert (await db.look_up(numbers))[-1] == number
        assert seen_meanwhile == [[], [0]]

    run(story)


def test_another_programs_lock_delays_a_write_without_stalling_the_event_loop(run, tmp_path):
    async def story(db):
        with closing(sqlite3.connect(tmp_path / "test.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            writing = asyncio.create_task(db.write(add, 1))
            await asyncio.sleep(0.05)
            assert not writing.done() and await db.look_up(numbers) == []
            other.rollback()
        await writing
        assert await db.look_up(numbers) == [1]

    run(story)
