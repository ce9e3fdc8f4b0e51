"""What the extension module asks Python to do, wherever speed does not matter."""
from __future__ import annotations

import keyword
import os

TYPE_CHECKING = False  # Slow modules are imported only if they are needed.
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any


class Error(Exception):
    """A run-time error in a plugin. Where a built-in exception fits, it is one of those too."""

    __module__ = "tenon"
    number: int | None = None  # Icon's number for it.

    def __reduce__(self) -> tuple[Any, ...]:
        return error, (str(self), self.number or -1)


class Failure(Exception):
    """A function failed, and gave a reason. A callback fails by raising this."""

    __module__ = "tenon"

    @property
    def reason(self) -> str:
        return str(self)


class LoadError(ImportError):
    """A plugin could not be loaded."""

    __module__ = "tenon"


FITTING_EXCEPTIONS: list[tuple[Sequence[int], type[Exception]]] = [
    ((201, 202, 209), ZeroDivisionError),
    ((203, 204), OverflowError),
    ((128, 148, 205, 206, 208, 210, 211, 219), ValueError),
    ((207,), AttributeError),
    ((121, 612, 629), NotImplementedError),
    ((311,), RecursionError),
    (range(301, 320), MemoryError),
    (range(101, 200), TypeError),
    ((602, 603, 604, 613, 615, 620, 624, 625, 630, 631, 634, 635), TypeError),
]


_error_classes: dict[int, type[Error]] = {}


def error_class(number: int) -> type[Error]:
    if number not in _error_classes:
        fitting = next((cls for numbers, cls in FITTING_EXCEPTIONS if number in numbers),
                       RuntimeError)
        made = type(fitting.__name__, (Error, fitting), {"__module__": "tenon"})
        _error_classes.setdefault(number, made)
    return _error_classes[number]


def error(message: str, number: int) -> Error:
    exception = error_class(number)(message)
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


def simplify(value: object) -> object:
    """The built-in value that an argument of some other type stands for."""
    import operator
    from collections import UserString
    from collections.abc import Mapping, Sequence, Set
    from decimal import Decimal
    from typing import SupportsFloat, SupportsIndex

    if isinstance(value, os.PathLike):
        return os.fsencode(value)
    # A Decimal's digits convert wherever a number is wanted, and a float would lose some.
    if isinstance(value, (Decimal, UserString)):
        return str(value)
    for kind, convert in ((Mapping, dict), (Set, set), (Sequence, list),
                          (SupportsIndex, operator.index), (SupportsFloat, float)):
        if isinstance(value, kind):
            return convert(value)  # type: ignore[operator]  # Each takes its own kind.
    raise TypeError(f"cannot pass a {type(value).__name__} to a plugin")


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
