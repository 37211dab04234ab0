"""What every area's benchmark shares. An area is a module with `run(bench)`."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from tests.support.installation import Installation
from tests.support.servers import Postgres, new_database

T = TypeVar("T")
MEGABYTE = 2**20
PEAK_UNIT = (1 if sys.platform == "darwin" else 1024) / MEGABYTE
# A process starts with its parent's peak memory, so a small one stands in between.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float | None = None
    megabytes: float | None = None


def time_call(call: Callable[[], object], repeat: int = 3) -> Cost:
    """The best of several calls in this process, so the first may compile."""

    def once() -> Cost:
        start, cpu = time.perf_counter(), time.process_time()
        call()
        return Cost(time.perf_counter() - start, time.process_time() - cpu)

    return min((once() for _ in range(repeat)), key=lambda cost: cost.seconds)


def time_result(call: Callable[[], T]) -> tuple[T, Cost]:
    """One call and what it gives, for those too slow to make twice."""
    results: list[T] = []
    cost = time_call(lambda: results.append(call()), 1)
    return results[0], cost


def time_wait(call: Callable[[], object], repeat: int = 1) -> Cost:
    """A call whose work is done in another process, so that the CPU time here says nothing."""
    return Cost(time_call(call, repeat).seconds)


def best_in_turn(rivals: Mapping[T, Callable[[], Cost]], rounds: int = 3) -> dict[T, Cost]:
    """Each one's best time. They take turns, so that a slow spell of the machine hits them all."""
    costs = [{name: measure() for name, measure in rivals.items()} for _ in range(rounds)]
    return {name: min((each[name] for each in costs), key=lambda c: c.seconds) for name in rivals}


def yardstick_ms() -> float:
    """The same work every time. On a shared host it shows when the machine itself was slow."""
    return 1000 * time_call(lambda: sum(number for number in range(1_000_000))).seconds


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * PEAK_UNIT


def time_command(command: Sequence[object], env: dict[str, str] | None = None) -> Cost:
    """One whole command, with its peak memory."""
    arguments = [sys.executable, "-S", "-c", STOPWATCH, *map(str, command)]
    done = subprocess.run(arguments, env=env, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr[-2000:]}")
    seconds, cpu_seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, cpu_seconds, peak * PEAK_UNIT)


class Bench(ExitStack):
    """A run at one size. The servers that enter it are stopped at its end."""

    def __init__(self, size: str, folder: Path, databases: list[str]) -> None:
        super().__init__()
        self.size, self.folder, self.databases = size, folder, databases

    def pick(self, small: T, large: T) -> T:
        return small if self.size == "small" else large

    def install(self, database: str, **environment: str) -> Installation:
        """An empty installation on one of `databases`."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        url = new_database(self.postgres.url) if database == "postgresql" else ""
        return Installation(folder, url, **environment)

    @cached_property
    def postgres(self) -> Postgres:
        return self.enter_context(Postgres(durable=True))

    def record(self, feature: str, through: str, given: str, cost: Cost, note: str = "") -> None:
        """Print a row: what was timed, through which interface or peer, and on what input."""
        took = f"{cost.seconds:.2f} s" if cost.seconds >= 1 else f"{cost.seconds * 1000:.3g} ms"
        cpu = "" if cost.cpu_seconds is None else f"{cost.cpu_seconds:.3g} s"
        memory = "" if cost.megabytes is None else f"{cost.megabytes:.0f} MB"
        print("|", " | ".join([feature, through, given, took, cpu, memory, note]), "|", flush=True)
