import asyncio

from bot.runtime.workers import Workers


def serve(run_lane, lanes, count, runs):
    async def run_and_count(lane):
        started.append(lane)
        if len(started) == runs:
            team.stop()
        await run_lane(team, lane)

    started, team = [], Workers(run_and_count, count)
    team.wake(lanes)
    asyncio.run(team.serve())


def test_a_lane_that_is_woken_while_it_runs_runs_again_afterwards():
    steps = []

    async def run_lane(team, lane):
        steps.append("start")
        if len(steps) == 1:
            team.wake([lane, lane])
        await asyncio.sleep(0.05)
        steps.append("end")

    serve(run_lane, ["1#1"], count=10, runs=2)

    assert steps == ["start", "end", "start", "end"]


def test_no_more_lanes_run_than_there_are_workers_and_a_failure_ends_no_other():
    running, most, ended = set(), [], []

    async def run_lane(team, lane):
        running.add(lane)
        most.append(len(running))
        await asyncio.sleep(0.01)
        running.remove(lane)
        if lane == "1#0":
            raise ValueError
        ended.append(lane)

    serve(run_lane, [f"1#{number}" for number in range(10)], count=3, runs=10)

    assert (max(most), len(ended)) == (3, 9)
