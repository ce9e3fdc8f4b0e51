"""Loads Tenon plugins: native functions and generators, written in RTL."""
from __future__ import annotations

import os
import sys
from types import ModuleType

# Such a Python would crash in loading a module of the stable ABI, before that could refuse.
if "free-threading" in sys.version:
    from importlib.machinery import EXTENSION_SUFFIXES
    if not os.path.exists(os.path.join(__path__[0], "_native" + EXTENSION_SUFFIXES[0])):
        raise ImportError("tenon needs a build for this free-threaded Python: configure it with "
                          f"-DTENON_FREE_THREADED_PYTHON={sys.executable}")

# Python does not look for a module's DLLs on PATH.
if sys.platform == "win32":
    os.add_dll_directory(os.path.abspath(f"{__file__}/../../../../bin"))

from . import _native
from ._native import Array, Error, Failure, Generator, Proxy
from ._support import LoadError

TYPE_CHECKING = False  # Importing typing would take longer than all the rest does.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["Array", "Error", "Failure", "Generator", "Library", "LoadError", "Proxy",
           "bind_class", "collect", "load", "ufunc"]
__version__ = _native.version

_native.watch_process()


class Library(_native.Module):
    """A plugin, as a module of its functions, constants and handle classes."""

    __file__: str
    __library__: object

    def __init__(self, library: object, path: str) -> None:
        super().__init__(os.path.splitext(os.path.basename(path))[0])
        _native.present(self, library, path)
        # Python finds a name soonest if the class has no __getattr__.
        vars(self).update(__file__=path, __library__=library, __getattr__=self.__suggest)

    def __init_subclass__(cls, **options: Any) -> None:
        """Our own lookup tries the members first, which would hide a subclass's properties."""
        super().__init_subclass__(**options)
        if cls.__getattribute__ is Library.__getattribute__:
            setattr(cls, "__getattribute__", ModuleType.__getattribute__)

    def __suggest(self, name: str) -> Any:
        """Only a name that the library lacks gets here, so the lookup's error suggests others."""
        try:
            return _native.lookup(self.__library__, self.__file__, name)
        except Error as error:
            raise AttributeError(str(error)) from None

    def __reduce__(self) -> tuple[Callable[[str], "Library"], tuple[str]]:
        return load, (self.__file__,)


_loaded: dict[int, Library] = {}


def load(path: str | bytes | os.PathLike[str] | os.PathLike[bytes]) -> Library:
    """Loads a plugin, or returns the one already loaded from that file if it has not changed.

    A name with no directory in it is looked for in OI_NATIVE and among the installed plugins.
    """
    try:
        library, identity, found = _native.open(os.fsencode(path))
    except Error as error:
        raise LoadError(str(error)) from None
    return _loaded.get(identity) or _loaded.setdefault(identity,
                                                       Library(library, os.fsdecode(found)))


def _attribute(variable: str) -> property:
    def access(instance: Proxy, *value: object) -> Any:
        return _native.variable(instance, variable, *value)
    return property(access, access)


def bind_class(library: Library, name: str, /, **variables: object) -> type[Any]:
    """Makes a class whose methods are the library's functions called NAME_method.

    Its instances have these variables, as attributes that start with these values. Calling the
    class with keyword arguments starts them with others.
    """
    cls, make_blank = _native.bind_class(library.__library__, name, tuple(variables))

    def construct(_: type, /, **given: object) -> Proxy:
        instance = make_blank()
        for variable, value in (variables | given).items():
            _native.variable(instance, variable, value)
        return instance

    setattr(cls, "__new__", staticmethod(construct))
    for variable in variables:
        setattr(cls, variable, _attribute(variable))
    return cls


def ufunc(function: Callable[..., Any]) -> Any:
    """The numpy.ufunc of a pure parallel function of numbers, for reduce(), outer() and so on."""
    from . import _arrays

    return _arrays.ufunc(function)


def collect() -> None:
    """Collects Tenon's garbage now, which closes the handles that nothing refers to."""
    _native.collect()
