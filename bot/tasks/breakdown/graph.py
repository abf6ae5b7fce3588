"""Dependencies that can never form a cycle."""


class Graph:
    def __init__(self, size: int) -> None:
        self._direct: list[set[int]] = [set() for _ in range(size)]
        self._behind = [0] * size  # a bit for each task that this one waits for, however indirectly

    def add(self, later: int, earlier: int) -> bool:
        """False, and no change, if `earlier` already waits for `later`."""
        if later == earlier or self._behind[earlier] >> later & 1:
            return False
        if not self._behind[later] >> earlier & 1:
            self._direct[later].add(earlier)
            gained = self._behind[earlier] | 1 << earlier
            for task, behind in enumerate(self._behind):
                if task == later or behind >> later & 1:
                    self._behind[task] |= gained
        return True

    def needs(self, task: int) -> set[int]:
        """Without those that another of its dependencies already waits for."""
        implied = 0
        for earlier in self._direct[task]:
            implied |= self._behind[earlier]
        return {earlier for earlier in self._direct[task] if not implied >> earlier & 1}

    def in_order(self) -> list[int]:
        """By number, except that each task is preceded by its dependencies."""
        order: dict[int, None] = {}

        def visit(task: int) -> None:
            if task not in order:
                for earlier in sorted(self._direct[task]):
                    visit(earlier)
                order[task] = None

        for task in range(len(self._direct)):
            visit(task)
        return list(order)
