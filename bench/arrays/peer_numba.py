"""The kernels of lib.r, as numba's ufuncs."""
import importlib

vectorize = importlib.import_module("numba").vectorize


def _poly(x: float) -> float:
    return x * x + 1


def _collatz(n: int) -> int:
    steps = 0
    while n > 1:
        n = 3 * n + 1 if n & 1 else n >> 1
        steps += 1
    return steps


poly = vectorize("float64(float64)")(_poly)
collatz = vectorize("int64(int64)")(_collatz)
