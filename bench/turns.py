"""For a driver that times its contenders in its own process, and prints its rows as JSON."""
import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

Rows = Iterator[tuple[str, dict[str, float]]]


def race(contenders: Mapping[str, Callable[[], Any]], rounds: int, unit: float,
         checksum: Callable[[Any], object] = repr) -> dict[str, float]:
    """They take turns, and each is given its best elapsed time, in units of so many seconds."""
    best, checksums = dict.fromkeys(contenders, float("inf")), set()
    for _ in range(rounds):
        for name, run in contenders.items():
            start = time.perf_counter()
            result = run()
            best[name] = min(best[name], (time.perf_counter() - start) / unit)
            checksums.add(checksum(result))
            del result
    if len(checksums) > 1:
        sys.exit(f"the results differ: {checksums}")
    return best


def race_threads(work: Callable[[Any], int], jobs: Sequence[Any], rounds: int) -> dict[str, float]:
    """The milliseconds that one thread and two take to do the jobs."""
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(2) as two:
        return race({"One thread": lambda: sum(one.map(work, jobs)),
                     "Two threads": lambda: sum(two.map(work, jobs))}, rounds, 1e-3)


def serve(*tables: Callable[[int, int], Rows]) -> None:
    """Runs the one that the command line names: TABLE SIZE ROUNDS."""
    table, = (each for each in tables if each.__name__ == sys.argv[1])
    print(json.dumps(dict(table(int(sys.argv[2]), int(sys.argv[3])))))
