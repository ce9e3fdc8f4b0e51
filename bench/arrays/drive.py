"""Times kernels over whole arrays, on one thread and on two."""
from functools import partial
from importlib import import_module
from typing import Any

import numpy

from bench.turns import Rows, race, race_threads, serve

LIBRARIES = {"Tenon": import_module("tenon").load("./lib.so"), "Cython": import_module("peer"),
             "numba": import_module("peer_numba")}


def starts(count: int) -> Any:
    return numpy.random.default_rng(1).integers(1, 1000, count)


def kernels(count: int, rounds: int) -> Rows:
    yield "generator into NumPy", race({
        "Tenon": lambda: numpy.asarray(LIBRARIES["Tenon"].count_to(count)),
        "Cython": lambda: numpy.fromiter(LIBRARIES["Cython"].count_to(count), numpy.int64),
    }, rounds + 1, count / 1e9, numpy.sum)
    for row, kernel, given, times in (("x * x + 1", "poly", numpy.arange(count, dtype=float), 5),
                                      ("Collatz", "collatz", starts(count), 1)):
        yield row, race({name: partial(getattr(lib, kernel), given)
                         for name, lib in LIBRARIES.items()},
                        times * rounds, count / 1e9, numpy.sum)


def threads(count: int, rounds: int) -> Rows:
    for name, lib in LIBRARIES.items():
        yield name, race_threads(lambda given: int(lib.collatz(given).sum()), [starts(count)] * 2,
                                 rounds)


serve(kernels, threads)
