"""What a package is made of, and what it is like to use."""
import re
import sys
import zipfile

import pytest
from harness import SOURCE

LIBRARIES = {"site/xxh/__init__.abi3.so": "PyInit_xxh", "dist/lua/xxh.so": "luaopen_xxh",
             "dist/sqlite/xxh.so": "sqlite3_extension_init"}
MOST_BYTES = dict(zip(LIBRARIES, (150_000, 150_000, 110_000)))  # The wrapper's own code included.
each_library = pytest.mark.parametrize("library", LIBRARIES)


def python(work, program):
    return work.output(sys.executable, "-c", program, env={"PYTHONPATH": "site"})


@each_library
def test_a_library_exports_only_its_entry_and_takes_no_static_tls(xxh, library):
    assert xxh.output("nm", "-Dj", "--defined-only", library).split() == [LIBRARIES[library]]
    dynamic = xxh.output("readelf", "-d", library)
    assert not re.search("STATIC_TLS|tenon|tommath", dynamic)
    assert re.findall(r"runpath: \[(.*)\]", dynamic) == ["$ORIGIN/xxh_libs"]


@each_library
def test_a_package_of_parallel_functions_is_small_and_cannot_map_a_heap(xxh, library):
    assert (xxh.path / library).stat().st_size < MOST_BYTES[library]
    assert "mmap" not in xxh.output("nm", "-D", library)


def test_a_package_of_three_parallel_functions_is_under_150_kb(work):
    work.write("three.r", """
        function add(int64_t a, int64_t b) returns int64_t pure parallel
            body { return a + b; }
        end
        function size(bytes data[n]) returns int64_t pure parallel
            body { return n; }
        end
        function upto(int64_t n) returns int64_t pure parallel
            body { for (int64_t i = 0; i < n; i++) suspend i; fail; }
        end""")
    work.output("tenon", "package", "three.r", "--name", "three", "--version", "1")
    wheel, = work.path.glob("dist/python/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(work.path / "site")
    assert python(work, "from three import *; print(add(size('ab'), sum(upto(4))))") == "8\n"
    for library in LIBRARIES:
        assert (work.path / library.replace("xxh", "three")).stat().st_size < 150_000


def test_typed_callbacks_need_no_heap(work):
    work.write("back.r", """
        function apply(double f(text s[n], const int v[n], bool)) returns double parallel
            body { return f("ab", 2, (int[]){3}, 1, true); }
        end""")
    work.output("tenon", "package", "back.r", "--name", "back", "--version", "1")
    wheel, = work.path.glob("dist/python/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(work.path / "site")
    assert "mmap" not in work.output("nm", "-D", "site/back/__init__.abi3.so")
    assert python(work, """if True:
        import back
        print(back.apply(lambda s, v, on: len(s) + v[0] + on))
        try: back.apply(lambda *_: 1 / 0)
        except ZeroDivisionError: print("raised")""") == "6.0\nraised\n"
    assert work.output("lua5.4", "-e", 'print(require("back").apply(function(s, v) return #s + '
                       'v[1] end))', env={"LUA_CPATH": "dist/lua/?.so"}) == "5.0\n"


def test_a_stackful_function_ships_with_all_that_it_needs(work):
    work.output("tenon", "package", SOURCE / "examples/callbacks/files.r", "--name", "files",
                "--version", "1", "--for", "lua")
    work.write("tree/leaf", "12")
    assert work.output("lua5.4", "-e", 'for p, n in require("files").files("tree") do print(p, n) '
                       'break end', env={"LUA_CPATH": "dist/lua/?.so"}) == "tree/leaf\t2\n"
    assert "boost" not in work.output("readelf", "-d", "dist/lua/files.so")
    assert (work.path / "dist/lua/files.so").stat().st_size < 150_000


def test_every_package_has_the_licences(xxh):
    wanted = {"LICENSE", "LICENSE.tenon", "LICENSE.libxxhash0"}
    for folder in ("dist/lua/xxh_licenses", "dist/sqlite/xxh_licenses",
                   "site/xxh-1.2.0.dist-info/licenses"):
        assert {file.name for file in (xxh.path / folder).iterdir()} == wanted
    rock, = xxh.path.glob("dist/lua/xxh-1.2.0-1.linux-*.rock")
    with zipfile.ZipFile(rock) as archive:
        assert b"Yann Collet" in archive.read("doc/LICENSE.libxxhash0")


def test_python_gets_a_module_with_its_own_errors(xxh):
    assert python(xxh, """if True:
        import pickle, sys, xxh
        assert [name for name in sys.modules if "xxh" in name or "tenon" in name] == ["xxh"]
        print(xxh.__version__, xxh.__doc__, xxh.hash64.__doc__.splitlines()[-1], sep="|")
        with xxh.Hasher() as hasher:
            assert hasher.update(b"a").update(b"b").digest == next(xxh.blocks(b"ab", 2))[1]
        assert xxh.mixed([1, 2]) != xxh.mixed([2, 1]) and xxh.BITS == 64
        for call in lambda: list(xxh.blocks(b"", 0)), lambda: xxh.hash64([]), xxh.nothing:
            try:
                call()
            except (xxh.Error, xxh.Failure) as error:
                print(type(pickle.loads(pickle.dumps(error))))
        del sys.modules["xxh"]
        assert __import__("xxh") is xxh and not hasattr(xxh, "load")
    """).splitlines() == ['1.2.0|Hashes "fast", \\ é|The 64-bit hash of some bytes.',
                          "<class 'xxh.ValueError'>", "<class 'xxh.TypeError'>",
                          "<class 'xxh.Failure'>"]


@pytest.mark.parametrize("first_use", [
    "assert 'hash64' in dir(xxh)", "from xxh import *; Hasher",
    "assert xxh.Failure('a').reason == 'a'",
    "xxh.BITS = 1; assert xxh.Hasher and xxh.BITS == 1", "assert not hasattr(xxh, 'absent')",
    "assert pickle.loads(b'cxxh\\nhash64\\n.')(b'')",
    "assert len({*ThreadPoolExecutor(8).map(lambda _: type(xxh.hasher()), range(8))}) == 1"])
def test_any_first_use_fills_the_module(xxh, first_use):
    assert python(xxh, f"""if True:
        import pickle, xxh
        from concurrent.futures import ThreadPoolExecutor
        assert "hash64" not in vars(xxh)
        {first_use}
        print("hash64" in vars(xxh), "__getattr__" in vars(xxh))""") == "True False\n"


def test_the_stubs_check_a_program(xxh):
    xxh.write("user.py", """import xxh, xxh.sqlite
try:
    first: int = next(xxh.blocks(b"", 1))[1] + xxh.Hasher().digest
    wrong: str = xxh.hash64(b"")
except xxh.Error as error:
    print(error.number, xxh.__version__)
""")
    said = xxh.run("mypy", "--strict", "user.py", env={"PYTHONPATH": "site"}).stdout
    assert re.findall(r"^(\S+): error", said, re.MULTILINE) == ["user.py:4"], said


def test_functions_run_on_dask_workers(xxh):
    xxh.write("cluster.py", """import distributed, xxh
if __name__ == "__main__":
    with distributed.Client(n_workers=1, host="127.0.0.1", dashboard_address=None) as client:
        print(client.gather(client.map(xxh.hash64, [b"", b"a"])))
""")
    assert xxh.output(sys.executable, "cluster.py", env={"PYTHONPATH": "site"}) == (
        f"{[0xef46db3751d8e999, 0xd24ec4f1a98c6e5b]}\n")


def test_lua_gets_a_table(xxh):
    assert xxh.output("lua5.4", "-e", """
        local xxh = require "xxh"
        local hasher <close> = xxh.Hasher()
        for _, hash in xxh.blocks("ab", 2) do assert(hash == hasher:update("ab").digest) end
        assert(xxh.mixed{1, 2} ~= xxh.mixed{2, 1} and tostring(hasher):find("Hasher"))
        print(xxh.BITS, xxh.nothing())
        print(pcall(xxh.hash64, {}))
        print(pcall(function() return xxh.hash65 end))
        hasher:close()
        print(pcall(hasher.update, hasher, ""))
    """, env={"LUA_CPATH": "dist/lua/?.so"}).count("false\t") == 3


def test_sqlite_gets_the_functions_and_no_loader(xxh):
    sqlite = "sqlite3", ":memory:", *[".load dist/sqlite/xxh"] * 2
    assert xxh.output(*sqlite, """SELECT hash = Hasher_digest(Hasher_update(hasher(), 'ab')),
        mixed(start) > 0 FROM blocks('ab', 2)""") == "1|1\n"
    assert "no such function" in xxh.complaint(*sqlite, "SELECT tenon_load('x')")
    assert "a block cannot be empty" in xxh.complaint(*sqlite, "SELECT * FROM blocks('', 0)")


def test_conversions_are_the_same_without_a_heap(xxh):
    xxh.output("tenon", "build", "xxh.r", "-lxxhash", "-o", "plain.so")
    program = """if True:
        values = [7, -2.5, "12", " 1e3 ", "16rff", "x", "", "9" * 30, 2 ** 63, 1e300, None]
        for value in values:
            for arguments in (value, 0, ""), (0, value, ""), (0, 0, value):
                try:
                    print(xxh.spelled(*arguments))
                except Exception as error:
                    print(type(error).__name__)"""
    root = xxh.env["PATH"].partition("/bin:")[0]
    assert python(xxh, f"import xxh\n{program}") == xxh.output(
        sys.executable, "-c", f"import tenon\nxxh = tenon.load('./plain.so')\n{program}",
        env={"PYTHONPATH": f"{root}/lib/python"})
