"""unbound.py BORROWING SPECIMEN: threads that share everything, for a Python with no GIL."""
import gc
import sys
from concurrent.futures import ThreadPoolExecutor

import tenon

lib, specimen = map(tenon.load, sys.argv[1:])
THREADS, ROUNDS = 4, 1000
squares, changing = lib.Squares(0), [[1], "a", 2.5]
typed, boxed = lib.upto(THREADS * ROUNDS), specimen.span(0, THREADS * ROUNDS - 1)


def work(_):
    taken = []
    for i in range(ROUNDS):
        taken.append((next(typed), next(boxed)))
        squares.grow()
        assert list(lib.Squares(3).old_style() if i % 9 == 0 else lib.Squares(3)) == [0, 1, 4]
        assert lib.mean([i, i + 2]) == i + 1 and lib.ramp(200)[-1] == 199
        assert list(lib.each_through(b"\1\0", lambda n: n + i)) == [1 + i, i]
        changing[0] = [i]
        assert specimen.same(changing)[1:] == ["a", 2.5]
        cycle = []
        cycle.append(lib.each_through(b"\0", cycle.count))
        if i % 200 == 0:
            gc.collect()
            assert len(lib.filled(10 ** 6, 10 ** 5)) == 10 ** 5
    return taken


with ThreadPoolExecutor(THREADS) as pool:
    for column in zip(*sum(pool.map(work, range(THREADS)), [])):
        assert sorted(column) == list(range(THREADS * ROUNDS))
assert len(squares) == THREADS * ROUNDS
print("GIL:", sys._is_gil_enabled())
