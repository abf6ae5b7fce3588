import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def wait_until(condition: Callable[[], T | None], timeout: float, explain: Callable[[], str]) -> T:
    deadline = time.monotonic() + timeout
    while True:
        cpu = time.thread_time()
        if result := condition():
            return result
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {timeout} s: {explain()}")
        # A costly condition is asked less often, so that it does not slow down what it waits for.
        time.sleep(min(1.0, max(0.01, 20 * (time.thread_time() - cpu))))
