"""Running stored jobs. DBOS gives each lane to one worker at a time across nodes, and recovers lanes after a crash.

The jobs table is the record, so a webhook is answered after one insert, and DBOS's own state is disposable.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, EnqueueOptions

from bot.runtime.loops import repeat
from bot.store import jobs
from bot.store.database import Database, create_engine
from bot.store.jobs import Job

NAME = "triagist"
# With DBOS's default, a hash of the code, an upgrade would strand unfinished lanes.
VERSION = "1"
WORKERS = 100
SWEEP_SECONDS = 0.25
DRAIN_SECONDS = 20

Outcome = Callable[[sa.Connection], None]


class Queue:
    def __init__(self, db: Database, node_id: str) -> None:
        self._db, self._node_id = db, node_id
        url = db.engine.url
        # On SQLite, a file of its own keeps DBOS's transactions out of the way of acknowledgements.
        address = f"sqlite:///{url.database}.lanes" if db.is_sqlite else url.render_as_string(hide_password=False)
        self._engine = create_engine(address, durable=False)
        self._to_wake: set[str] = set()
        self._woken = asyncio.Event()
        self._running: set[asyncio.Task[object]] = set()
        self._loops: list[asyncio.Task[None]] = []
        self._stopping = False

    async def add(self, job: Job) -> None:
        is_due = job.due_at <= time.time()
        await self._db.write(jobs.add, job, woken=is_due)
        if is_due:
            self._wake([job.lane])

    async def start(self, run: Callable[[Job], Awaitable[Outcome]]) -> None:
        self._run = run
        DBOS(
            config={
                "name": NAME,
                "system_database_url": self._engine.url.render_as_string(hide_password=False),
                "system_database_engine": self._engine,
                "application_version": VERSION,
                "executor_id": self._node_id,
                "use_listen_notify": False,
                "log_level": "WARNING",
                "max_executor_threads": 4,
            }
        )

        @DBOS.workflow(name="run_lane", max_recovery_attempts=None)
        async def run_lane(lane: str) -> None:
            await self._run_lane(lane)

        DBOS.launch()
        await DBOS.register_queue_async(NAME, worker_concurrency=WORKERS, partition_concurrency=1)
        self._client = DBOSClient(system_database_engine=self._engine, application_name=NAME)
        self._wake(await self._db.write(jobs.take_lanes_to_wake, all_due=True))
        self._loops = [repeat(self._hand_over, 0), repeat(self._sweep, SWEEP_SECONDS), repeat(self._prune, 10)]

    async def take_over(self, node_ids: list[str]) -> None:
        if await DBOS.recover_workflows_async(node_ids):
            DBOS.wake_queue(NAME)

    async def stop(self) -> None:
        """Let running jobs finish. Any that take too long are cut short, and run again."""
        self._stopping = True
        for loop in self._loops:
            loop.cancel()
        if self._running:
            await asyncio.wait(self._running, timeout=DRAIN_SECONDS)
        cut_short = list(self._running)
        for task in cut_short:
            task.cancel()
        await asyncio.gather(*cut_short, return_exceptions=True)
        with suppress(sa.exc.SQLAlchemyError):
            await self._db.write(jobs.release)
        self._client.destroy()
        DBOS.destroy(destroy_registry=True)

    def _wake(self, lanes: Iterable[str]) -> None:
        self._to_wake.update(lanes)
        if self._to_wake:
            self._woken.set()

    async def _hand_over(self) -> None:
        await self._woken.wait()
        self._woken.clear()
        lanes, self._to_wake = self._to_wake, set()
        await asyncio.to_thread(self._enqueue, lanes)
        DBOS.wake_queue(NAME)

    def _enqueue(self, lanes: set[str]) -> None:
        with self._engine.begin() as connection:
            for lane in lanes:
                options = EnqueueOptions(
                    workflow_name="run_lane", queue_name=NAME, queue_partition_key=lane, app_version=VERSION
                )
                self._client.enqueue_in_transaction(connection, options, lane)

    async def _sweep(self) -> None:
        """Wake lanes whose delayed work is due, or whose wake-up was lost."""
        if await self._db.read(jobs.any_to_wake):
            self._wake(await self._db.write(jobs.take_lanes_to_wake))

    async def _prune(self) -> None:
        while ended := await DBOS.list_workflows_async(
            status=["SUCCESS", "ERROR", "CANCELLED"], limit=500, load_input=False, load_output=False
        ):
            await DBOS.delete_workflows_async([workflow.workflow_id for workflow in ended])

    async def _run_lane(self, lane: str) -> None:
        if self._stopping:
            return
        task = asyncio.current_task()
        assert task is not None
        self._running.add(task)
        task.add_done_callback(self._lane_ended)
        job = await self._db.read(jobs.next_due, lane)
        while job and not self._stopping:
            job = await self._db.write(_record_and_go_on, await self._run(job), lane)

    def _lane_ended(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        if not self._stopping:
            DBOS.wake_queue(NAME)


def _record_and_go_on(db: sa.Connection, outcome: Outcome, lane: str) -> Job | None:
    outcome(db)
    return jobs.next_due(db, lane)
