"""python3 drive.py WORKLOAD N SIZE: runs one workload and prints its checksum."""
import sys

import peer_python as lib  # type: ignore[import]  # Compiled when the benchmark runs.


def run(workload: str, n: int, size: int) -> int:
    numbers = tuple(range(1000, 1000 + size))
    items, entries = list(numbers), {f"key{i}": i for i in numbers}
    text, words = "x" * size, "word " * size
    calls, checksum = range(n // size), 0
    if workload == "reals":
        mean, x = lib.mean, 0.5
        for _ in range(n):
            x = mean(x, 6.5)
        checksum = int(x)
    elif workload == "text":
        for _ in calls:
            checksum += len(lib.shout(text))
    elif workload == "list of texts":
        for _ in calls:
            checksum += len(lib.split(words))
    elif workload == "list argument":
        for _ in calls:
            checksum += lib.sum_list(items)
    elif workload == "varargs":
        for _ in calls:
            checksum += lib.sum_arguments(*numbers)
    elif workload == "table argument":
        for _ in calls:
            checksum += lib.sum_values(entries)
    return checksum


print(run(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
