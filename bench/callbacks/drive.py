"""python3 drive.py WORKLOAD N SIZE: runs one workload and prints its checksum."""
import sys
from collections.abc import Iterator

import peer_python as lib  # type: ignore[import]  # Compiled when the benchmark runs.


def twice(i: int) -> int:
    return 2 * i


def count_to(n: int) -> Iterator[int]:
    yield from range(1, n + 1)


def run(workload: str, n: int, size: int) -> int:
    box, total = lib.box, lib.total
    boxes = [box(i + 1) for i in range(size)]
    checksum = 0
    for _ in range(n // size):
        if workload == "callback":
            checksum += lib.sum_calls(twice, size)
        elif workload == "generator":
            checksum += lib.sum_results(count_to, size)
        elif workload == "new handle":
            for i in range(size):
                boxes[i] = box(i + 2)
        elif workload == "handle argument":
            for b in boxes:
                checksum += total(b)
        elif workload == "handle method":
            for b in boxes:
                b.add(3)
    return checksum + int(sum(map(total, boxes)))


print(run(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
