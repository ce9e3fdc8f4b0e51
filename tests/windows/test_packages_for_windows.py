"""`tenon package --target windows`, in each host under Wine, with nothing of Tenon's in reach.

Each host takes two packages at once. `light` is all parallel, and `heavy` uses the heap. Each has
an outer.dll, which needs an inner.dll, and the two inner ones differ."""
import json
import os
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
from harness import BUILD, Workspace
from windows.wine import COMPILER, WINDOWS_HOSTS, windows_path

MORE_HOSTS = Path(os.environ["TENON_MORE_WINDOWS_HOSTS"])
SOURCE = """
#passthru #include <process.h>
int outer(void);
int listener = 1; /* The runtime has a private name like this. */

"What the DLLs say."
function NAME_id() returns int parallel
    body { return _getpid() ? outer() * listener : 0; }
end

function NAME_upto(int64_t n) returns int64_t pure parallel
    body {
        if (n < 0) { errorf("too few"); runerr(205); }
        for (int64_t i = 1; i <= n; i++) suspend i;
        fail;
    }
end

#ifdef HEAP
function digits(integer n) returns text
    body { struct descrip text; cnv:string(n, text); return text; }
end

function through(f, x)
    body { struct descrip result; every result := f(x) do return result; fail; }
end
#else
constant int BITS = 8 * sizeof(long);
#endif
"""


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("my packages"))
    work.env["TENON_CACHE"] = os.environ.get("TENON_CACHE", str(BUILD / "package-cache"))
    work.write("terms", "Terms")
    work.write("outer.c", "int inner(void); int outer(void) { return inner(); }")

    # Microsoft's compiler gives each DLL a manifest.
    work.write("manifest", '<assembly xmlns="urn:schemas-microsoft-com:asm.v1" '
                           'manifestVersion="1.0"></assembly>')
    work.output("x86_64-w64-mingw32-windres", "-o", "manifest.o", stdin='2 24 "manifest"')
    for number, name in enumerate(["light", "heavy"], 1):
        work.write(f"{name}.r", SOURCE.replace("NAME", name))
        work.write(f"{name}/inner.c", f"int inner(void) {{ return {number}; }}")
        work.output(COMPILER, "-shared", f"{name}/inner.c", "-o", f"{name}/inner.dll")
        work.output(COMPILER, "-shared", "outer.c", "manifest.o", f"{name}/inner.dll", "-o",
                    f"{name}/outer.dll")
    return work


def package(work, hosts, name):
    heap = ["-DHEAP", "--sysroot", WINDOWS_HOSTS] if name == "heavy" else []
    return work.output("tenon", "package", f"{name}.r", *heap, f"-L{name}", "-louter", "--name",
                       name, "--version", "1.0.0", "--for", hosts, "--target", "windows",
                       "--library-license=outer=terms", "--library-license=inner=terms",
                       timeout=900).split()


def package_both(work, hosts):
    return package(work, hosts, "light") + package(work, hosts, "heavy")


def under_wine(work, *argv, **env):
    return work.output("wine", *argv, env=env).split()


def node_under_wine(work, *words):
    """It cannot write to a pipe of Linux's."""
    with open(work.path / "printed", "w") as file:
        done = work.run("wine", WINDOWS_HOSTS / "node.exe", *words, stdout=file, stderr=file)
    printed = (work.path / "printed").read_text()
    assert done.returncode == 0, printed
    return printed.split()


def test_python_and_sqlite(author):
    made = package_both(author, "python,sqlite")
    assert made[:2] == ["dist/python/light-1.0.0-cp311-abi3-win_amd64.whl", "dist/sqlite/light.dll"]
    author.output("/usr/bin/python3", "-m", "pip", "install", "--no-index", "--target", "site",
                  "--platform", "win_amd64", "--only-binary=:all:", *made[::2])
    assert "What the DLLs say." in (author.path / "site/light/__init__.pyi").read_text()
    assert {file.name for file in author.path.glob("site/heavy-*/licenses/*")} >= {
        "LICENSE.tenon", "LICENSE.inner", "LICENSE.outer", "LICENSE.libtommath",
        "LICENSE.mingw-w64-x86-64-dev"}
    assert {file.name for file in author.path.glob("site/light/light_dlls/*.dll")} == {
        "inner.dll", "outer.dll"}
    author.write("main.py", """if True:
        import pickle, sqlite3, light, heavy.sqlite
        print(light.light_id(), heavy.heavy_id(), light.BITS, sum(light.light_upto(4)))
        print(heavy.through(pickle.loads(pickle.dumps(heavy.digits)), 2 ** 100))
        try:
            list(light.light_upto(-1))
        except light.Error as error:
            print(error.number)
        for _ in range(2):
            heavy.sqlite.load(db := sqlite3.connect(":memory:"))
            print(*db.execute("SELECT digits(sum(value)) FROM heavy_upto(3)").fetchone())
            db.close()""")
    assert under_wine(author, WINDOWS_HOSTS / "python.exe", "main.py", PYTHONPATH="site",
                      WINEPATH=windows_path(WINDOWS_HOSTS / "Library/bin")) == [
        "1", "2", "32", "10", str(2 ** 100), "205", "6", "6"]

    # Away from its own folder, which has a tommath.dll.
    for name in "sqlite3.exe", "sqlite3.dll":
        shutil.copy(WINDOWS_HOSTS / "Library/bin" / name, author.path)
    assert under_wine(author, "sqlite3.exe", ":memory:", ".load dist/sqlite/light",
                      ".load dist/sqlite/heavy", """SELECT light_id(), heavy_id(),
                      digits('1' || hex(zeroblob(10))), sum(value) FROM light_upto(4)""") == [
        f"1|2|{10 ** 20}|10"]


def test_lua(author):
    for rock in package_both(author, "lua")[::2]:
        assert rock.endswith("-1.0.0-1.win32-x86_64.rock")
        with zipfile.ZipFile(author.path / rock) as archive:
            archive.extractall(author.path / "rocks")
    for folder in "dist/lua", "rocks/lib":
        assert under_wine(author, MORE_HOSTS / "lua.exe", "-e", """
            local light, heavy = require "light", require "heavy"
            for i in light.light_upto(2) do print(i) end
            print(light.light_id(), heavy.heavy_id(), heavy.through(heavy.digits, 7))
            print((pcall(heavy.through, error, "x")), (pcall(light.light_id, {}, {})))
        """, LUA_CPATH=f"{folder}/?.dll") == ["1", "2", "1", "2", "7", "false", "false"]


def test_one_tarball_serves_node_on_both_systems_while_its_sources_are_the_same(author):
    def systems():
        with tarfile.open(author.path / "dist/node/light-1.0.0.tgz") as archive:
            return json.load(archive.extractfile("package/package.json"))["os"]

    def for_linux():
        return author.run("tenon", "package", "light.r", "outer.o", "inner.o", "-D_getpid=getpid",
                          "-Ilinux", "--name=light", "--version=1.0.0", "--for=node", timeout=900)

    author.write("linux/process.h", "#include <unistd.h>")
    author.output("cc", "-fPIC", "-c", "outer.c", "light/inner.c")
    assert for_linux().stderr == ""
    tarballs = package_both(author, "node")
    assert systems() == ["linux", "win32"]
    author.write("package.json", "{}")
    author.output("npm", "install", "--offline", "--no-audit", "--cache", "cache", "--force",
                  *(f"./{each}" for each in tarballs))
    author.write("main.mjs", """
        import { light_id, light_upto, BITS } from 'light';
        console.log(light_id(), BITS);
        for await (const i of light_upto.async(2)) console.log(i);
        if (process.platform === 'win32') {
          const { heavy_id, through, digits } = await import('heavy');
          console.log(heavy_id(), through((n) => digits(n), 2n ** 100n));
        }""")
    assert author.output("node", "main.mjs").split() == ["1", "64", "1", "2"]
    assert node_under_wine(author, "main.mjs") == ["1", "32", "1", "2", "2", str(2 ** 100)]

    author.write("light.r", SOURCE.replace("NAME", "light") + "\n")
    assert "no longer serves win32-x64" in for_linux().stderr and systems() == ["linux"]


def test_duckdb(author):
    made = package_both(author, "duckdb")
    assert made[0] == "dist/duckdb/windows_amd64/light.duckdb_extension"
    author.write("duck.js", """(async (duckdb, ...extensions) => {
        const config = duckdb.create_config();
        duckdb.set_config(config, 'allow_unsigned_extensions', 'true');
        const connection = await duckdb.connect(await duckdb.open(':memory:', config));
        for (const file of extensions) await duckdb.query(connection, `LOAD './${file}'`);
        await duckdb.query(connection, `COPY (SELECT light_id(), heavy_id(), sum(value)
                                              FROM light_upto(10000)) TO 'row.csv' (HEADER false)`);
        })(require(process.argv[2]), ...process.argv.slice(3));""")
    node_under_wine(author, "duck.js", windows_path(MORE_HOSTS / "duckdb.node"), *made)
    assert (author.path / "row.csv").read_text() == "1,2,50005000\n"


def test_what_is_missing_is_named(author):
    command = ("tenon", "package", "light.r", "--name=light", "--version=1", "--for=sqlite",
               "--target=windows", "-o", "none", "-Llight", "-louter")
    assert "--library-license outer=FILE" in author.complaint(*command, timeout=900)
    assert "needs libtommath for Windows" in author.complaint(*command, "-DHEAP")
    (author.path / "alone").mkdir()
    shutil.copy(author.path / "light/outer.dll", author.path / "alone")
    assert "cannot find inner.dll, which outer.dll needs" in author.complaint(
        *command[:-2], "alone/outer.dll")
    assert not (author.path / "none").exists()


def test_an_exception_is_caught(author):
    author.write("thrower.r", """void provoke(void);
        function thrown() returns int parallel body { provoke(); fail; } end""")
    author.write("glue.cpp", '#include <stdexcept>\n'
                             'extern "C" void provoke() { throw std::runtime_error("from C++"); }')
    author.output("tenon", "package", "thrower.r", "glue.cpp", "--name", "thrower", "--version",
                  "1", "--for", "sqlite", "--target", "windows", timeout=900)
    assert "thrown: from C++" in author.complaint(
        "wine", WINDOWS_HOSTS / "Library/bin/sqlite3.exe", ":memory:", ".load dist/sqlite/thrower",
        "SELECT thrown()")
