"""A package works where nothing of Tenon's is, and its wheel's tag is true."""
import os
import re
import shutil
import sys
from pathlib import Path

from harness import conda

HASH_OF_A = 0xd24ec4f1a98c6e5b
AS_ROOT = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]


def assemble_root(work, root):
    """Debian's Python, Lua and SQLite, with only the libraries that they link."""
    library = Path(os.__file__).parent
    shutil.copytree(library, root / library.relative_to("/"), ignore=shutil.ignore_patterns(
        "test", "config-*", "sitecustomize.py", "EXTERNALLY-MANAGED"))
    programs = [Path("/usr/bin", name) for name in ("python3", "lua5.4", "sqlite3")]
    needed = work.output("ldd", *programs, *library.glob("lib-dynload/*.so"))
    for file in {*programs, *map(Path, re.findall(r"(/\S+) \(0x", needed))}:
        (root / file.parent.relative_to("/")).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, root / file.relative_to("/"))
    shutil.copytree("/usr/lib/python3/dist-packages/pip", root / "tools/pip")
    (root / "tmp").mkdir()
    (root / "dev").mkdir()
    (root / "dev/null").touch()


def test_it_installs_and_runs_in_a_root_with_no_tenon_compiler_or_xxhash(xxh, work):
    root = work.path / "root"
    assemble_root(work, root)
    assert [file for name in ("tenon", "tommath", "xxhash", "gcc")
            for file in root.rglob(f"lib{name}*")] == []
    shutil.copytree(xxh.path / "dist", root / "dist")
    wheel, = root.glob("dist/python/xxh-1.2.0-cp311-abi3-manylinux_*.whl")
    work.output("luarocks", "--lua-version=5.4", f"--tree={root}/usr/local", "install",
                *root.glob("dist/lua/*.rock"))

    def inside(*argv, **env):
        return work.output(*AS_ROOT, "/usr/sbin/chroot", root, *argv, env=env)

    inside("python3", "-m", "pip", "install", "--no-index", "--disable-pip-version-check",
           f"/dist/python/{wheel.name}", PYTHONPATH="/tools")
    assert inside("python3", "-c", """if True:
        import sqlite3, xxh, xxh.sqlite
        xxh.sqlite.load(db := sqlite3.connect(":memory:"))
        print(xxh.hash64(b"a"), db.execute("SELECT hash64('a')").fetchone()[0] % 2 ** 64)
    """) == f"{HASH_OF_A} {HASH_OF_A}\n"
    assert inside("lua5.4", "-e", "print(('%x'):format(require('xxh').hash64('a')))") == (
        f"{HASH_OF_A:x}\n")
    assert inside("sqlite3", ":memory:", ".load /dist/sqlite/xxh",
                  "SELECT printf('%x', hash64('a'))") == f"{HASH_OF_A:x}\n"


def test_a_sysroot_gives_a_wheel_for_glibc_2_28(work):
    sysroot, = conda("old-glibc").glob("*/sysroot")
    work.write("old.r", """
        #passthru #include <sys/stat.h>
        function size(C_string path)
            body { struct stat s; if (stat(path, &s)) fail; return C_integer s.st_size; }
        end""")
    work.output("tenon", "package", "old.r", "--name", "old", "--version", "1", "--for", "python",
                "--sysroot", sysroot)
    wheel, = work.path.glob("dist/python/*.whl")
    tag = re.search(r"manylinux_2_(\d+)_\w+", wheel.name)
    assert int(tag[1]) <= 28
    assert f'"{tag[0]}"' in work.output("auditwheel", "show", wheel)

    # The old glibc's own loader finds every symbol's version.
    work.output(sys.executable, "-m", "zipfile", "-e", wheel, ".")
    loader, = sysroot.glob("lib64/ld-linux*")
    listing = work.run(loader, "--library-path", sysroot / "lib64", "--list",
                       "old/__init__.abi3.so")
    assert f"{sysroot}/lib64/libc.so.6" in listing.stdout and not listing.stderr
    work.write("five", "12345")
    assert work.output(sys.executable, "-c", "import old; print(old.size('five'))") == "5\n"
