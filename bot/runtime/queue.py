"""Running stored jobs. DBOS gives each lane to one worker at a time across nodes, and recovers lanes after a crash.

The jobs table is the record, so a webhook is answered after one insert, and DBOS's own state is disposable.
A workflow costs about as much as handling an issue. SQLite has only one node, so there one workflow takes every lane.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress

import sqlalchemy as sa
from cachetools import LRUCache
from dbos import DBOS, DBOSClient, EnqueueOptions

from bot.runtime.logs import describe, log
from bot.runtime.loops import repeat
from bot.runtime.turns import Turns
from bot.runtime.workers import Workers
from bot.store import jobs
from bot.store.database import Database, create_engine
from bot.store.jobs import Job

NAME = "triagist"
# With DBOS's default, a hash of the code, an upgrade would strand unfinished lanes.
VERSION = "1"
WORKERS = 100
EVERY_LANE = "*"
SWEEP_SECONDS = 0.25
BACKLOG_SECONDS = 0.1
TIDY_SECONDS = 10
DRAIN_SECONDS = 20

Outcome = Callable[[sa.Connection], None]


class Queue:
    def __init__(self, db: Database, node_id: str) -> None:
        self._db, self._node_id = db, node_id
        url = db.engine.url
        # On SQLite, a file of its own keeps DBOS's transactions out of the way of acknowledgements.
        address = f"sqlite:///{url.database}.lanes" if db.is_sqlite else url.render_as_string(hide_password=False)
        self._engine = create_engine(address, durable=False)
        self._workers = Workers(self._run_lane, WORKERS)
        table = "workflow_status" if db.is_sqlite else "dbos.workflow_status"
        self._handed_over = sa.text(
            f"SELECT queue_partition_key, status FROM {table} WHERE queue_name = '{NAME}'"
            " AND status IN ('ENQUEUED', 'PENDING') AND queue_partition_key IS NOT NULL"
        )
        self._to_wake = Turns()
        self._room = WORKERS
        self._woken = asyncio.Event()
        self._running: dict[asyncio.Task[object], str | None] = {}  # with the workflow's id
        self._idle_claims: set[str] = set()
        self._given_up: LRUCache[str | None, bool] = LRUCache(10 * WORKERS)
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
            await self._run_workflow(lane)

        DBOS.launch()
        await DBOS.register_queue_async(NAME, worker_concurrency=WORKERS, partition_concurrency=1)
        self._client = DBOSClient(system_database_engine=self._engine, application_name=NAME)
        self._wake(await self._db.write(jobs.take_lanes_to_wake, all_due=True))
        self._loops = [repeat(self._hand_over, 0), repeat(self._sweep, SWEEP_SECONDS)]
        self._loops += [repeat(self._prune, TIDY_SECONDS), repeat(self._free_stuck_lanes, TIDY_SECONDS)]

    async def take_over(self, node_ids: Sequence[str]) -> None:
        if node_ids and (lanes := await DBOS.recover_workflows_async(list(node_ids))):
            log.info("took over from another node", lanes=len(lanes))
            DBOS.wake_queue(NAME)

    async def stop(self) -> None:
        """Let running jobs finish. Any that take too long are cut short, and run again."""
        self._stopping = True
        self._workers.stop()
        for loop in self._loops:
            loop.cancel()
        if self._running:
            await asyncio.wait(list(self._running), timeout=DRAIN_SECONDS)
        cut_short = list(self._running)
        for task in cut_short:
            task.cancel()
        await asyncio.gather(*cut_short, return_exceptions=True)
        with suppress(sa.exc.SQLAlchemyError):
            await self._db.write(jobs.release)
        self._client.destroy()
        DBOS.destroy(destroy_registry=True)

    def _wake(self, lanes: Iterable[str]) -> None:
        if self._db.is_sqlite:
            self._workers.wake(lanes)
            lanes = [EVERY_LANE] if self._workers.needs_serving else []
        self._wake_in_dbos(lanes)

    def _wake_in_dbos(self, lanes: Iterable[str]) -> None:
        self._to_wake.add(lanes)
        if self._to_wake:
            self._woken.set()

    async def _hand_over(self) -> None:
        """DBOS picks lanes at random, and more slowly the more it has. So it gets only as many as can start soon."""
        await self._woken.wait()
        self._woken.clear()
        lanes = self._to_wake.take(self._room)
        try:
            self._room = await asyncio.to_thread(self._enqueue, lanes)
        except sa.exc.SQLAlchemyError:
            self._wake_in_dbos(lanes)
            raise
        DBOS.wake_queue(NAME)
        if self._to_wake:
            await asyncio.sleep(BACKLOG_SECONDS if self._room <= 0 else 0)
            self._woken.set()

    def _enqueue(self, lanes: list[str]) -> int:
        """How many more there is room for."""
        with self._engine.begin() as connection:
            rows = connection.execute(self._handed_over).all()
            queued, running = ({lane for lane, status in rows if status == each} for each in ("ENQUEUED", "PENDING"))
            for lane in (lane for lane in lanes if lane not in queued):
                options = EnqueueOptions(
                    workflow_name="run_lane", queue_name=NAME, queue_partition_key=lane, app_version=VERSION
                )
                self._client.enqueue_in_transaction(connection, options, lane)
        return WORKERS - len(queued.union(lanes) - running)

    async def _sweep(self) -> None:
        """Wake lanes whose delayed work is due, or whose wake-up was lost."""
        if await self._db.look_up(jobs.any_to_wake):
            self._wake(await self._db.write(jobs.take_lanes_to_wake))

    async def _prune(self) -> None:
        while ended := await DBOS.list_workflows_async(
            status=["SUCCESS", "ERROR", "CANCELLED"], limit=500, load_input=False, load_output=False
        ):
            await DBOS.delete_workflows_async([workflow.workflow_id for workflow in ended])

    async def _free_stuck_lanes(self) -> None:
        """If DBOS cannot record that a lane has ended, as on a full disk, it counts the lane as taken for good."""
        claims = await DBOS.list_workflows_async(
            status="PENDING", executor_id=self._node_id, load_input=False, load_output=False
        )
        idle = {claim.workflow_id for claim in claims}.difference(self._running.values())
        stuck, self._idle_claims = idle & self._idle_claims, idle
        if stuck:
            log.warning("freeing stuck lanes", lanes=len(stuck))
            self._given_up.update(dict.fromkeys(stuck, True))
            await DBOS.cancel_workflows_async(list(stuck))
            await self._db.write(jobs.release)

    async def _run_workflow(self, lane: str) -> None:
        if DBOS.workflow_id in self._given_up:
            return
        task = asyncio.current_task()
        assert task is not None
        self._running[task] = DBOS.workflow_id
        task.add_done_callback(self._lane_ended)
        await (self._workers.serve() if self._db.is_sqlite else self._run_lane(lane))

    async def _run_lane(self, lane: str) -> None:
        try:
            job = await self._db.look_up(jobs.next_due, lane)
            while job and not self._stopping:
                job = await self._db.write(_record_and_go_on, await self._run(job), lane)
            if job:
                await self._db.write(jobs.release, lane)
        except sa.exc.SQLAlchemyError as error:
            log.warning("cannot record a job's outcome, so it will run again", error=describe(error))
            await asyncio.sleep(1)
            self._wake([lane])

    def _lane_ended(self, task: asyncio.Task[object]) -> None:
        del self._running[task]
        if not self._stopping:
            DBOS.wake_queue(NAME)


def _record_and_go_on(db: sa.Connection, outcome: Outcome, lane: str) -> Job | None:
    outcome(db)
    return jobs.next_due(db, lane)
