"""Compiles a package's own copy of the runtime and of a host.

They come from source, so that they suit whatever compiler, sysroot and flags the plugin has. That
takes a while, so each result is kept in the user's cache, under a hash of all that went into it.
"""
import fcntl
import hashlib
import os
import shlex
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools import pkg_config, run

FLAGS = """-std=gnu11 -w -fPIC -fvisibility=hidden -fno-plt -fno-semantic-interposition
    -fno-strict-aliasing -fno-tree-slp-vectorize -ffunction-sections -fdata-sections
    -D_GNU_SOURCE -DTENON_STATIC -DTENON_PACKAGE""".split()

CORE = "runtime/**/*.c", "support/*.c", "platform/*.c", "platform/posix/*.c"
FOR_OTHER_SYSTEMS = "runtime/forwarder.c", "runtime/loader/pe*.c"

# A package with no heap is compiled for size, but for what every call and step goes through.
HOT = ("*/direct*.c", "direct/calls.c", "direct/batches.c", "direct/arrays.c", "call/record.c",
       "lua/iterators.c", "lua/shortcuts.c", "sqlite/scalar.c", "sqlite/table.c",
       "sqlite/aggregate.c", "duckdb/*.c", "node/*.c")

# Without --unique, static functions of one name would share a section, and so a fate. So would
# all of libtommath, unless its sections are named too.
JOIN = "-r", "-nostdlib", "-Wl,--unique,--unique=.text,--unique=.rodata*"


def words_of(variable: str, default: str = "") -> list[str]:
    return shlex.split(os.environ.get(variable, "").strip() or default)


def sysroot_flags(sysroot: Path | None) -> list[str]:
    """Its headers and libraries come first. The system's other ones are still found."""
    if not sysroot:
        return []
    multiarch = run(*words_of("CC", "cc"), "-print-multiarch").strip()
    return [f"--sysroot={sysroot}", f"-B{sysroot}/usr/lib64", "-pthread",
            "-idirafter/usr/include", f"-idirafter/usr/include/{multiarch}"]


class Runtime:
    def __init__(self, root: Path, has_heap: bool, sysroot: Path | None) -> None:
        self.source = root / "share/tenon/source"
        self.headers = root / "include"
        self.has_heap = has_heap
        self.cc = words_of("CC", "cc")
        version = run(root / "bin/tenon", "--version").split()[-1]
        self.flags = [*FLAGS, f"-DTENON_HAS_HEAP={has_heap:d}", f'-DTENON_VERSION="{version}"',
                      *([] if has_heap else ["-fno-asynchronous-unwind-tables"]),
                      *sysroot_flags(sysroot), *words_of("CPPFLAGS"), *words_of("CFLAGS")]

    def files(self, *patterns: str) -> set[Path]:
        return {file for pattern in patterns for file in self.source.glob(pattern)}

    def compile(self, sources: set[Path], flags: list[str], joined: Path) -> None:
        with tempfile.TemporaryDirectory(dir=joined.parent) as scratch:
            def compile_one(number: int, source: Path) -> str:
                output = f"{scratch}/{number}.o"
                is_hot = self.has_heap or any(map(source.match, HOT))
                run(*self.cc, f"-I{self.source}", f"-I{self.headers}", "-O2" if is_hot else "-Os",
                    *flags, "-fno-lto", "-c", source, "-o", output)
                return output

            with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
                objects = [*pool.map(compile_one, range(len(sources)), sorted(sources))]
            run(*self.cc, *JOIN, *objects, "-o", f"{scratch}/joined.o")
            os.replace(f"{scratch}/joined.o", joined)

    def cached(self, sources: set[Path], own_flags: list[str]) -> Path:
        flags = self.flags + own_flags
        digest = hashlib.sha256(repr([run(*self.cc, "--version"), self.cc, flags, HOT]).encode())
        folders = {source.parent for source in sources}
        for file in (*sorted(self.headers.rglob("*.[hd]*")), *sorted(sources),
                     *sorted(header for folder in folders for header in folder.glob("*.h"))):
            digest.update(file.read_bytes() if file.is_file() else b"")
        cache = Path(os.environ.get("TENON_CACHE") or
                     Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tenon"))
        cache.mkdir(parents=True, exist_ok=True)
        joined = cache / f"{digest.hexdigest()[:32]}.o"
        with open(joined.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not joined.exists():
                self.compile(sources, flags, joined)
        return joined

    def seal(self, host: str, host_flags: list[str], sealed: Path) -> None:
        """Writes one object of the core, the host and the libraries that they need. Only its names
        that begin with tenon_ stay global, so none of the rest can clash with a plugin's."""
        tommath = "libtommath", "--cflags", "libtommath-dev"
        core = self.cached(self.files(*CORE) - self.files(*FOR_OTHER_SYSTEMS), pkg_config(*tommath))
        folder, = pkg_config("libtommath", "--variable=libdir", "libtommath-dev")
        run(*self.cc, *JOIN, core, self.cached(self.files(f"hosts/{host}/*.c"), host_flags),
            f"-L{folder}", "-l:libtommath.a", "-l:libboost_context.a", "-o", sealed)
        run("objcopy", "--wildcard", "--keep-global-symbol=tenon_*",
            "--keep-global-symbol=imported", sealed)
