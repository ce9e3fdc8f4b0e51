"""Elementwise functions as NumPy's ufuncs. It is imported only once an array has come.

NumPy calls a cast safe even if it rounds a large integer, and refuses one that depends on the
values. So an argument that its parameter may not hold comes to the loop in the widest type of its
own sort, and the loop checks each element.
"""
from __future__ import annotations

import copyreg
import importlib
import itertools
import keyword
import math
from functools import lru_cache
from typing import Any

numpy: Any = importlib.import_module("numpy")
_core = importlib.import_module(("numpy.core" if numpy.__version__.startswith("1.")
                                 else "numpy._core") + "._multiarray_umath")

# By tenon_kind. For each parameter, a loop has one of these, or 0 if it is left out.
DTYPES = dict(enumerate(map(numpy.dtype, "? i1 i2 i4 i8 u1 u2 u4 u8 f4 f8".split()), 1))
BOOL, INT64, UINT64, DOUBLE = 1, 5, 9, 11
WIDEST = {"b": INT64, "i": INT64, "u": UINT64, "f": DOUBLE}
MOST_LOOPS = 4096

Choices = tuple[tuple[int, ...], ...]

_made: dict[tuple[int, Choices], Any] = {}
_recipes: dict[Any, tuple[Any, str, Choices]] = {}


@lru_cache(1024)
def _describe(binding: Any) -> Any:
    return binding.elementwise()


@lru_cache(1024)
def _holds(target: Any, source: Any) -> bool:
    rounds = source.kind in "iu" and target.kind in "fc" and source.itemsize == 8
    return bool(numpy.can_cast(source, target)) and not rounds


def _kinds_for(declared: int, argument: object = None) -> tuple[int, ...]:
    """The kinds that an argument may come in. NumPy takes an exact match, or else the first."""
    dtype = getattr(argument, "dtype", None)
    if declared == BOOL:
        return (BOOL,)
    if isinstance(dtype, numpy.dtype):
        is_held = declared in DTYPES and _holds(DTYPES[declared], dtype)
        return (declared if is_held else WIDEST.get(dtype.kind, DOUBLE),)
    if isinstance(argument, int):
        return (INT64 if argument < 2 ** 63 else UINT64,)
    if isinstance(argument, float):
        return (DOUBLE,)
    return tuple(dict.fromkeys([INT64, UINT64, DOUBLE, declared if declared in DTYPES else DOUBLE]))


def _ufunc_for(binding: Any, choices: Choices) -> Any:
    identity, name, _, results, make = _describe(binding)
    if made := _made.get((identity, choices)):
        return made
    if math.prod(map(len, choices)) > MOST_LOOPS:
        raise TypeError(f"{name} has too many parameters to take arrays of unknown types: "
                        "call it with NumPy's own arrays")
    loops = list(itertools.product(*choices))
    types = bytes(DTYPES[kind].num for loop in loops for kind in (*loop, *results) if kind)
    # pandas runs an operator in place of any ufunc that has a name such as "add".
    made = make(_core._UFUNC_API, f"{name} (vectorized)", bytes(itertools.chain(*loops)), types)
    _recipes[made] = binding, name, choices
    return _made.setdefault((identity, choices), made)


def ufunc(function: Any) -> Any:
    binding: Any = getattr(function, "__self__", None)
    if not hasattr(binding, "elementwise"):
        raise TypeError(f"{function!r} is not a plugin's function")
    parameters = binding.elementwise()[2]
    return _ufunc_for(binding, tuple(_kinds_for(kind) for _, kind, _ in parameters))


def call(binding: Any, args: list[Any], n_positional: int, keywords: tuple[str, ...] = ()) -> Any:
    dtypes = [each.dtype for each in args if type(each) is numpy.ndarray]
    if len(dtypes) == n_positional == len(args) == len(_describe(binding)[2]):
        return _ufunc_for_dtypes(binding, *dtypes)(*args)
    return apply(binding, args[:n_positional], dict(zip(keywords, args[n_positional:])))


@lru_cache(1024)
def _ufunc_for_dtypes(binding: Any, *dtypes: Any) -> Any:
    return _ufunc_for(binding, tuple(_kinds_for(kind, numpy.empty(0, dtype))
                                     for (_, kind, _), dtype in zip(_describe(binding)[2], dtypes)))


def apply(binding: Any, args: list[Any], options: dict[str, Any]) -> Any:
    """Calls a function on arrays. Any keyword that is not a parameter's name is for NumPy."""
    _, name, parameters, results, _ = _describe(binding)
    if len(args) > len(parameters):
        raise TypeError(f"{name}() takes {len(parameters)} arguments, but {len(args)} were given")
    inputs, choices = [], []
    for position, (word, kind, is_optional) in enumerate(parameters):
        word += "_" * keyword.iskeyword(word)
        if position < len(args) and word in options:
            raise TypeError(f"{name}() got multiple values for argument '{word}'")
        argument = args[position] if position < len(args) else options.pop(word, None)
        if argument is None and not is_optional:
            raise TypeError(f"{name}() is missing its argument '{word}'")
        choices.append((0,) if argument is None else _kinds_for(kind, argument))
        inputs += [] if argument is None else [argument]
    if not inputs:
        raise TypeError(f"{name}() needs at least one argument to fill an array")

    out = options.get("out")
    for array, kind in zip(out if isinstance(out, tuple) else (out,), results):
        dtype = getattr(array, "dtype", None)
        if isinstance(dtype, numpy.dtype) and not (_holds(dtype, DTYPES[kind])
                                                   or "casting" in options):
            raise TypeError(f"{name}: an 'out' of {dtype} cannot hold every {DTYPES[kind]}; "
                            "pass 'casting' to convert them anyway")
    return _ufunc_for(binding, tuple(choices))(*inputs, **options)


def _restore(library: Any, name: str, choices: Choices) -> Any:
    return _ufunc_for(getattr(library, name).__self__, choices)


# NumPy pickles a ufunc by its name alone, which would not bring ours to one of Dask's workers.
_reduce_other: Any = copyreg.dispatch_table.get(numpy.ufunc, numpy.ufunc.__reduce__)


def _reduce(function: Any) -> Any:
    return (_restore, _recipes[function]) if function in _recipes else _reduce_other(function)


copyreg.pickle(numpy.ufunc, _reduce)
