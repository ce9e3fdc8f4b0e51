"""What the extension module asks Python to do, wherever speed does not matter."""
from __future__ import annotations

import keyword
import os
import sys

TYPE_CHECKING = False  # Slow modules are imported only if they are needed.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Error(Exception):
    """A run-time error in a plugin. Where a built-in exception fits, it is one of those too."""

    __module__ = "tenon"
    number: int | None = None  # Icon's number for it.
    _kind = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return error, (str(self), self.number or -1, self._kind)


class Failure(Exception):
    """A function failed, and gave a reason. A callback fails by raising this."""

    __module__ = "tenon"

    @property
    def reason(self) -> str:
        return str(self)


class LoadError(ImportError):
    """A plugin could not be loaded."""

    __module__ = "tenon"


# In the order of tenon_error_kind.
ERROR_CLASSES: list[type[Error]] = [
    type(fitting.__name__, (Error, fitting), {"__module__": "tenon", "_kind": kind})
    for kind, fitting in enumerate((
        RuntimeError, TypeError, ValueError, ZeroDivisionError, OverflowError, AttributeError,
        NotImplementedError, RecursionError, MemoryError))]


def error(message: str, number: int, kind: int = 0) -> Error:
    exception = ERROR_CLASSES[kind](message)
    exception.number = number if number > 0 else None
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


def decode(source_text: bytes) -> str:
    return source_text.decode(errors="replace")


def python_default(c_source: str) -> str:
    """A default as Python would write it, or None, which also asks for the default."""
    import ast

    try:
        value = ast.literal_eval(c_source.strip())
    except (SyntaxError, ValueError):
        return "None"
    is_character = c_source.strip().startswith("'")
    return ascii(value) if isinstance(value, (int, float, str)) and not is_character else "None"


def docstring(name: bytes, doc: bytes | None, parameters: list[tuple[bytes, bytes | None]],
              varargs: bool, is_method: bool) -> str:
    """Begins with the text signature of a built-in function, from which `inspect` works."""
    words = ["$self" if is_method else "$plugin", "/"]
    optional = False
    for position, (raw_name, default) in enumerate(parameters):
        word = decode(raw_name)
        word += "_" * keyword.iskeyword(word)
        optional = optional or default is not None
        if varargs and position == len(parameters) - 1:
            words.append(f"*{word}")
        elif position > 0 or not is_method:
            words.append(f"{word}={python_default(decode(default or b''))}" if optional else word)
    return f"{decode(name)}({', '.join(words)})\n--\n\n{decode(doc or b'')}"


def new_class(base: type, name: str) -> type:
    def refuse_subclass(_: type) -> None:
        raise TypeError(f"{name} cannot be subclassed, since its plugin makes its instances")
    return type(name, (base,), {"__slots__": (), "__module__": "tenon",
                                "__init_subclass__": refuse_subclass})


def as_method(function: Callable[..., Any]) -> object:
    from functools import partialmethod

    return partialmethod(function)


def add_method(cls: type, name: str, method: object) -> None:
    setattr(cls, name, method)
    if name == "close":
        setattr(cls, "__enter__", lambda self: self)
        setattr(cls, "__exit__", close_on_exit)


def close_on_exit(instance: Any, *_: object) -> None:
    instance.close()


def reduce_library(path: str) -> tuple[Any, ...]:
    from . import load  # The package imports this module first.
    return load, (path,)
