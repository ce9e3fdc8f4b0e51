"""Compiles a package's own copy of the runtime and of a host.

They come from source, so that they suit whatever compiler, sysroot and flags the plugin has. That
takes a while, so each result is kept in the user's cache.
"""
import json
import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cache
from target import Target, words_of
from tools import run

FLAGS = """-std=gnu11 -w -fvisibility=hidden -fno-strict-aliasing -fno-tree-slp-vectorize
    -ffunction-sections -fdata-sections -D_GNU_SOURCE -DTENON_PACKAGE""".split()

CORE = "runtime/**/*.c", "support/*.c", "platform/*.c"
NOT_FOR_ALL = "runtime/forwarder.c", "runtime/loader/pe*.c", "runtime/loader/elf*.c"
FOR_PROGRAMS = "platform/*/program.c"

# A package with no heap is compiled for size, but for what every call and step goes through.
HOT = ("*/direct*.c", "direct/calls.c", "direct/batches.c", "direct/arrays.c", "call/record.c",
       "lua/iterators.c", "lua/shortcuts.c", "sqlite/scalar.c", "sqlite/table.c",
       "sqlite/aggregate.c", "duckdb/*.c", "node/*.c")

# Without --unique, static functions of one name would share a section, and so a fate. So would
# all of libtommath, unless its sections are named too.
JOIN = "-r", "-nostdlib", "-Wl,--unique,--unique=.text,--unique=.rodata*,--unique=.rdata"


def prerequisites(rule: str) -> set[Path]:
    """The files in what the compiler's -MD wrote for make."""
    words = re.findall(r"(?:\\[ #]|\S)+", rule.replace("\\\n", " ").replace("$$", "$"))
    return {Path(os.path.abspath(re.sub(r"\\([ #])", r"\1", word))) for word in words[1:]}


def state_of(file: Path) -> str:
    return cache.digest(file.read_bytes()) if file.is_file() else ""


class Runtime:
    def __init__(self, root: Path, has_heap: bool, target: Target) -> None:
        self.root, self.has_heap, self.target = root, has_heap, target
        self.source = root / "share/tenon/source"
        version = run(root / "bin/tenon", "--version").split()[-1]
        self.flags = [*FLAGS, f"-DTENON_HAS_HEAP={has_heap:d}", f'-DTENON_VERSION="{version}"',
                      *([] if has_heap else target.to_save_space),
                      *target.runtime_flags, *target.cflags, *words_of("CPPFLAGS"),
                      *words_of("CFLAGS")]

    def files(self, *patterns: str) -> set[Path]:
        return {file for pattern in patterns for file in self.source.glob(pattern)}

    def compile(self, sources: set[Path], flags: list[str], joined: Path) -> set[Path]:
        """Returns every file that the compiler read."""
        with tempfile.TemporaryDirectory(dir=joined.parent) as scratch:
            def compile_one(number: int, source: Path) -> Path:
                output = Path(scratch, f"{number}.o")
                is_hot = self.has_heap or any(map(source.match, HOT))
                run(*self.target.cc, f"-I{self.source}", f"-I{self.root}/include",
                    "-O2" if is_hot else "-Os", *flags, "-fno-lto", "-MD", "-MT", "object", "-c",
                    source, "-o", output)
                return output

            with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
                objects = [*pool.map(compile_one, range(len(sources)), sorted(sources))]
            run(*self.target.cc, *JOIN, *objects, "-o", f"{scratch}/joined.o")
            os.replace(f"{scratch}/joined.o", joined)
            return {file for each in objects
                    for file in prerequisites(os.fsdecode(each.with_suffix(".d").read_bytes()))}

    def cached(self, sources: set[Path], own_flags: list[str]) -> Path:
        """The key has the contents of Tenon's files, so a moved installation finds its entries.
        Which other headers matter is known only afterwards, so an entry lists those."""
        flags, cc = self.flags + own_flags, self.target.cc
        headers = {*self.root.glob("include/tenon.h"), *self.root.glob("include/tenon/*"),
                   *(header for folder in {source.parent for source in sources}
                     for header in folder.glob("*.h"))}
        ours = sources | headers
        with cache.entry(run(*cc, "--version"), run(*cc, "-dumpmachine"), cc, flags, HOT, JOIN,
                         [*map(state_of, sorted(ours))]) as path:
            joined, record = path.with_suffix(".o"), path.with_suffix(".json")
            try:
                if joined.exists() and all(state_of(self.root / name) == state for name, state in
                                           json.loads(record.read_bytes()).items()):
                    return joined
            except (OSError, ValueError):
                pass
            record.unlink(missing_ok=True)
            others = self.compile(sources, flags, joined) - ours
            record.write_text(json.dumps({str(file).removeprefix(f"{self.root}/"): state_of(file)
                                          for file in others}))
        return joined

    def seal(self, host: str, host_flags: list[str], sealed: Path) -> None:
        """Writes one object of the core, the host and the libraries that they need. Only its names
        that begin with tenon_ stay global, so none of the rest can clash with a plugin's."""
        target = self.target
        core_flags, archives = target.dependencies(self.has_heap)
        sources = self.files(*CORE) - self.files(*NOT_FOR_ALL) | self.files(*target.own_sources)
        core = self.cached(sources - self.files(FOR_PROGRAMS), ["-DTENON_STATIC", *core_flags])
        run(*target.cc, *JOIN, core, self.cached(self.files(f"hosts/{host}/*.c"), host_flags),
            *archives, "-o", sealed)
        run(target.tool("objcopy"), "--wildcard", "--keep-global-symbol=tenon_*",
            "--keep-global-symbol=imported", *target.sealing, sealed)
