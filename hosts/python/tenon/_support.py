"""What the extension module asks Python to do, wherever speed does not matter."""
from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # Slow modules are imported only if they are needed.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

PACKAGE = __name__.rpartition(".")[0]  # "tenon", or what `tenon package` has made.

if TYPE_CHECKING or PACKAGE == "tenon":
    from ._native import Error as Error
    from ._native import Failure as Failure
else:
    from . import _tenon_exceptions
    Error, Failure = _tenon_exceptions


class LoadError(ImportError):
    """A plugin could not be loaded."""

    __module__ = PACKAGE


def error_class(kind: int, fitting: type[Exception]) -> type[Error]:
    return type(fitting.__name__, (Error, fitting), {
        "__module__": PACKAGE,
        "__reduce__": lambda self: (error, (str(self), self.number or -1, kind))})


# In the order of tenon_error_kind.
ERROR_CLASSES = [error_class(*each) for each in enumerate((
    RuntimeError, TypeError, ValueError, ZeroDivisionError, OverflowError, AttributeError,
    NotImplementedError, RecursionError, MemoryError))]


def error(message: str, number: int, kind: int = 0) -> Error:
    exception = ERROR_CLASSES[kind](message)
    exception.number = number if number > 0 else None
    return exception


_os_failures: dict[type[OSError], type[Failure]] = {}


def failure(reason: str, errno: int) -> Failure:
    """With an errno, it is the OSError that Python would have raised, too."""
    if not errno:
        return Failure(reason)
    fitting = type(OSError(errno, ""))
    cls = _os_failures.get(fitting) or _os_failures.setdefault(fitting, type(
        fitting.__name__, (fitting, Failure), {
            "__module__": PACKAGE, "__str__": Exception.__str__,
            "__reduce__": lambda self: (failure, (str(self), self.errno))}))
    exception = cls(reason)
    setattr(exception, "errno", errno)
    setattr(exception, "strerror", os.strerror(errno))
    return exception


def summarize(exception: BaseException) -> tuple[bool, bytes]:
    """Whether a callback's exception is only a failure, and the text that stands for it."""
    failed = isinstance(exception, Failure)
    text = str(exception) if failed else f"{type(exception).__name__}: {exception}"
    return failed, text.encode(errors="backslashreplace").replace(b"\0", b"\\0")


def stray_stop(cause: StopIteration) -> RuntimeError:
    exception = RuntimeError("a generator's callback raised StopIteration")
    exception.__cause__ = cause
    return exception


def simplify(value: Any) -> tuple[object, str | None]:
    """The built-in value that an argument of some other type is, or else what to call it."""
    import operator
    from collections import UserString
    from collections.abc import Mapping, Sequence, Set
    from decimal import Decimal
    from numbers import Number, Real
    from typing import SupportsFloat, SupportsIndex

    name = f"an object of type {type(value).__name__}"
    if isinstance(value, os.PathLike):
        return os.fsencode(value).decode("utf-8", "surrogateescape"), None
    # A Decimal's digits convert wherever a number is wanted, and a float would lose some.
    if isinstance(value, (Decimal, UserString)):
        return str(value), None
    # NumPy would give some dates and durations as bare integers.
    if any(unit in str(getattr(value, "dtype", "")) for unit in ("time", "M8[", "m8[")):
        return None, "a date or duration"
    if hasattr(value, "tolist") and type(simple := value.tolist()).__module__ == "builtins":
        return simple, None
    for kind, convert in ((Mapping, dict), (Set, set), (Sequence, list),
                          (SupportsIndex, operator.index)):
        if isinstance(value, kind):
            return convert(value), None  # type: ignore[operator]  # Each takes its own kind.
    if isinstance(value, Real):
        return exactly(value, name)
    if isinstance(value, SupportsFloat) and not isinstance(value, Number):
        return float(value), None
    return None, name


def exactly(number: Any, name: str) -> tuple[object, str | None]:
    if getattr(number, "denominator", None) == 1:
        return int(number), None
    if number != number or abs(number) == float("inf") or (
            abs(number) <= sys.float_info.max and float(number) == number):
        return float(number), None
    return None, f"{name} that no float equals"


def as_number(value: Any) -> object:
    """The bool, int or float that an argument of some other type equals, or else None."""
    from decimal import Decimal

    if isinstance(value, Decimal):
        if value.is_nan():
            return float("nan")
        is_whole = value.is_finite() and value.adjusted() < 400 and value == int(value)
        return int(value) if is_whole else exactly(value, "")[0]
    return None if getattr(value, "ndim", 0) or isinstance(value, str) else simplify(value)[0]


def as_bytes(value: object) -> bytes | None:
    from collections import UserString

    if isinstance(value, UserString):
        return value.encode(errors="surrogateescape")
    return os.fsencode(value) if isinstance(value, os.PathLike) else None


def as_elements(value: Any) -> object:
    """What has no buffer of C's numbers, as something that has, or as a tuple, or else None."""
    from collections.abc import Sequence

    if hasattr(value, "ravel") and hasattr(value, "flags"):
        flat = simplify(value.ravel())[0] if value.ndim else None
        return tuple(flat) if isinstance(flat, list) else None
    if hasattr(value, "__array__"):
        return value.__array__()
    is_sequence = isinstance(value, Sequence) and not isinstance(value, (str, memoryview))
    return tuple(value) if is_sequence else None


def has_no_type(buffer: Any) -> bool:
    """Whether a buffer of unsigned bytes is only memory, and not an array of such numbers."""
    base = buffer.obj if isinstance(buffer, memoryview) else buffer
    is_array = hasattr(base, "dtype") or hasattr(base, "typecode")
    return not is_array or memoryview(base).itemsize > 1


def describe(value: object) -> str:
    """What to call an argument that is refused."""
    name = type(value).__name__
    if isinstance(value, str) and len(value) <= 40 and value.isprintable():
        return f'"{value}"'
    if value is None or isinstance(value, (bool, float)) or (
            isinstance(value, int) and value.bit_length() < 200):
        return repr(value)
    if getattr(value, "ndim", 0) and hasattr(value, "dtype"):
        return f"an array of {value.dtype}"
    return name if name == "bytes" else f"{'an' if name[0] in 'aeioAEIO' else 'a'} {name}"


def describe_item(item: object, index: int) -> str:
    return f"one that has {describe(item)} at index {index}"


def represent_array(array: Any) -> str:
    shown = [repr(element) for element in array[:20]] + ["..."] * (len(array) > 20)
    return f"<Array of {len(array)} '{array.typecode}': [{', '.join(shown)}]>"


def as_method(function: Callable[..., Any]) -> object:
    from functools import partialmethod

    return partialmethod(function)


def call_class(cls: type, values: list[Any], names: tuple[str, ...] | None) -> Any:
    """The last of the values have those names."""
    count = len(values) - len(names or ())
    return type.__call__(cls, *values[:count], **dict(zip(names or (), values[count:])))


def reduce_library(path: str) -> tuple[Any, ...]:
    if path == PACKAGE:
        from importlib import import_module
        return import_module, (path,)
    from . import load  # The package imports this module first.
    return load, (path,)


def call_ufunc(*arguments: Any) -> Any:
    """Replaces itself, since even finding a module that is imported already is slow."""
    from ._arrays import call

    globals()["call_ufunc"] = call
    return call(*arguments)


def to_numpy(array: object) -> Any:
    from ._arrays import numpy

    return numpy.asarray(array)


def watch_process(note_exit: Callable[[], None], watch_collection: Callable[..., None],
                  lock: Callable[[], None], unlock: Callable[[], None]) -> None:
    import atexit
    import gc

    atexit.register(note_exit)
    gc.callbacks.append(watch_collection)
    # A child must not be forked while another thread is halfway through changing the heap.
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=lock, after_in_parent=unlock, after_in_child=unlock)
