"""What packaging has to know of the system that a package is for."""
import os
import re
import shlex
from abc import ABC, abstractmethod
from pathlib import Path

from project import Project
from tools import run


def words_of(variable: str, default: str = "") -> list[str]:
    return shlex.split(os.environ.get(variable, "").strip() or default)


class Target(ABC):
    suffix: str  # Of a shared library.
    own_sources: tuple[str, ...]  # The runtime's files for this system alone.
    libraries: str  # How the name ends of the folder that has those which travel.
    extra_source = ""  # C that each library has.
    to_save_space: tuple[str, ...] = ()  # For a runtime with no heap.
    sealing: tuple[str, ...] = ()  # What else objcopy does to the runtime.
    cc: list[str]

    # What the plugin's build is given, and what the runtime's is.
    build_options: list[str]
    cflags: list[str]
    ldflags: list[str]
    runtime_flags: list[str]

    def __init__(self, project: Project) -> None:
        self.project = project

    def tool(self, name: str) -> str:
        """One of the binutils that go with the compiler."""
        return run(*self.cc, f"-print-prog-name={name}").strip()

    def library_folders(self) -> list[Path]:
        """Where the link finds libraries, which is where to look for them until they are copied."""
        words = self.project.build_arguments + words_of("LDFLAGS")
        folders = [word[2:] or following for word, following in zip(words, [*words[1:], ""])
                   if word.startswith("-L")]
        folders += [os.path.dirname(word) for word in words
                    if re.match(r"[^-].*\.(so|dll|lib)\b", word)]
        return [Path(folder).absolute() for folder in folders]

    @abstractmethod
    def inspect(self, tenon: Path, ordinary: Path, option: str) -> str:
        """What `tenon inspect` says of an ordinary build."""

    @abstractmethod
    def dependencies(self, has_heap: bool) -> tuple[list[str], list[str]]:
        """How to compile the core against its libraries, and the archives to join to it."""

    def require_stacks(self) -> None:
        """Refuses, if what stackful functions need is not installed."""

    @abstractmethod
    def link(self, command: list[str], runtime: Path, entry: str, library: Path) -> list[Path]:
        """Finishes the command and runs it, for a library whose `entry` is tenon_package_entry.
        Copies the libraries that it needs into a folder beside it.

        Returns the originals of those, and the archives that went into it."""
