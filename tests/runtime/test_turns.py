from bot.runtime.turns import Turns


def test_repositories_take_turns_and_a_lane_waits_once():
    turns = Turns()
    turns.add(["1#1", "1#2", "1#1", "1:tasks", "1#3"])
    assert turns.take(1) == ["1#1"]

    turns.add(["2#1", "prune"])

    assert turns.take(9) == ["1#2", "2#1", "prune", "1:tasks", "1#3"]
    assert not turns
