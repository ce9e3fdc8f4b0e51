"""Packages for DuckDB, from its Python module and its shell, in an old release and a new one."""
import json
import os
import re
import subprocess
import zlib

import pytest
from harness import SOURCE, conda
from hosts.test_every_host import Call, disagreements
from hosts.test_every_host_typed import CASES

pytestmark = pytest.mark.newest

PACKAGES = {
    "edges": ["tests/hosts/edges.r"],
    "queried": ["tests/hosts/queried.r"],
    "vectors": ["examples/vectors/vectors.r"],
    "zlib": ["plugins/zlib/zlib.r", "-lz"],
    "regex": ["plugins/regex/regex.r", "-lpcre2-8"],
}

CONNECT = """
import duckdb
def connect(*packages, path=":memory:"):
    db = duckdb.connect(path, config={"allow_unsigned_extensions": True})
    for name in packages:
        db.execute(f"load '{FOLDER}/{name}.duckdb_extension'")
    return db
"""


@pytest.fixture(scope="module")
def folder(module_work):
    for name, (source, *libraries) in PACKAGES.items():
        module_work.output("tenon", "package", SOURCE / source, f"-I{SOURCE}/plugins", *libraries,
                           "--name", name, "--version", "1.0", "--for", "duckdb", timeout=900,
                           *(f"--library-license={library}={SOURCE}/LICENSE"
                             for library in ("libz", "libpcre2-8")),
                           env={"TENON_CACHE": os.environ.get("TENON_CACHE", "cache")})
    return module_work.path / "dist/duckdb"


class DuckDB:
    def __init__(self, home, folder, work):
        self.home, self.folder, self.work = home, folder, work

    def run(self, program, *arguments, **options):
        return self.work.run(self.home / "bin" / program, *arguments, env={"LD_LIBRARY_PATH": ""},
                             **options)

    def python(self, text):
        done = self.run("python3", "-", stdin=f"FOLDER = {str(self.folder)!r}{CONNECT}{text}")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def in_python(self, packages, queries):
        return self.python(f"""
db = connect(*{packages})
for query in {queries}:
    try:
        print(db.execute(query).fetchone()[0])
    except duckdb.Error as error:
        print("!" + str(error).splitlines()[0])
""")

    def in_shell(self, packages, queries):
        script = "".join(f"load '{self.folder}/{name}.duckdb_extension';\n" for name in packages)
        script += "".join(f".print '@@'\n{query};\n" for query in queries)
        done = self.run("duckdb", "-unsigned", "-batch", "-list", "-noheader", "-cmd", ".bail off",
                        stdin=script, stderr=subprocess.STDOUT)
        lines = (answer.split("\n")[0] for answer in done.stdout.split("@@\n")[1:])
        return "".join(f"{'!' * ('Error: ' in line)}{line}\n" for line in lines)


@pytest.fixture(params=["old-duckdb", "duckdb"])
def duckdb(request, folder, work):
    return DuckDB(conda(request.param), folder, work)


@pytest.fixture(params=["in_python", "in_shell"])
def check(request, duckdb):
    """Takes each expression's text, or `!` and a pattern for its error."""
    def check(packages, expected):
        def driver(_, expressions):
            return getattr(duckdb, request.param)(packages, [
                f"select coalesce((select {each})::varchar, 'NULL')" for each in expressions])

        wrong = disagreements(driver, None, list(expected.items()))
        assert not wrong, "\n".join(map(str, wrong))
    return check


def spell(value):
    if isinstance(value, Call):
        return f"edges_{value.function}({', '.join(map(spell, value.arguments))})"
    if isinstance(value, bytes):
        return f"unhex('{value.hex()}')"
    if isinstance(value, float):
        return f"'{value!r}'::double"
    if isinstance(value, list):
        return f"[{', '.join(map(spell, value))}]" + "::smallint[]" * (not value)
    return f"'{value}'" if isinstance(value, str) else json.dumps(value)


# DuckDB refuses an argument of another type as it binds the query, in words of its own.
UNBOUND = "No function matches|Could not convert|Could not choose"

# DuckDB makes these casts by itself, before the function sees the argument.
AS_DUCKDB_HAS_IT = {
    "edges_i32('3.0'::double)": f"!{UNBOUND}",
    f"edges_spelt({2 ** 53 + 1})": str(2 ** 53),
    f"edges_f32({2 ** 24 + 1})": f"{2 ** 24}.0",
    "edges_digits(null)": "NULL",
}


def test_it_treats_each_type_as_other_hosts_do(check):
    expected = {}
    for call, gives, _ in CASES:
        text = spell(call)
        if re.search("sized|Box", text):
            gives = "!does not exist"
        elif re.search(r"(size|same_text)\(unhex|total\(\[.*double", text):
            gives = f"!{UNBOUND}"
        elif gives.startswith("!"):
            gives += f"|{UNBOUND}"
        if call.generates:
            text = f"coalesce(array_to_string({text}, ' '), '')"
        expected[text] = AS_DUCKDB_HAS_IT.get(text, gives)
    check(["edges"], expected)


def test_scalars(check):
    check(["queried"], {
        "count(*) from range(10000) t(n) where not is_even(n)": "5000",
        "count(is_even(nullif(n % 3, 0))) from range(9000) t(n)": "6000",
        "sum(wide(n)) from range(5000) t(n)": "12497500",
        "sum(wide(4000 - n)) from range(5000) t(n)": "!wide: argument 'n' must be .*, not -1",
        "[negate(), negate(false), negate(null)]": "[false, true, false]",
        "sum(length(said(repeat('x', n)))) from range(3000) t(n)": "4498500",
        "as_text(unhex('eda080'))": "!not valid UTF-8",
        "[dot([1, 2], [3, 4.5]), dot([1]::float[1], [2]::float[1]), dot('[1]', '[3]')]":
            "[12.0, 2.0, 3.0]",
        "dot([1, null], [1, 2])": "!holds NULL",
        "sum(list_sum(doubled([n, 1]))) from range(5000) t(n)": "25005000.0",
        "assortment().big": str(2 ** 64 - 1),
        "greeting() || dimensions()": "hello3",
        "troubled(0)": "NULL",
        "troubled(1)": "!troubled: out of luck",
        "troubled(2)": "!troubled: Invalid value",
    })


def test_tables_and_lists(check):
    check(["queried"], {
        "sum(value) from count_to(100000)": "5000050000",
        "list(word) from words('a bc  def', shortest := 2)": "[bc, def]",
        "count(*) from words(null)": "0",
        "count(*) from words('a' || chr(0) || 'a]')": "!zero byte",
        "list(value) from elements([1, 2.5])": "[1.0, 2.5]",
        "list((big, v)::varchar) = ['(18446744073709551615, [1.5])', '(NULL, NULL)'] "
        "from assorted()": "true",
        "sum(len(count_to(n))) + sum(list_sum(count_to(n % 3))) from range(3000) t(n)": "4502500",
        "sum(w.start) from range(5000), unnest(words('a bc')) u(w)": "10000",
        "count(words('a', nullif(n % 2, 0))) from range(5000) t(n)": "2500",
        "count(*) from (from count_to(9000000000000) limit 3)": "3",
        "sum(value) from troubles(1)": "!troubles: out of luck",
        "troubles(2)": "!Invalid value",
        "unfinished()": "0",
    })


def test_the_bundled_plugins(check):
    check(["zlib", "regex", "vectors"], {
        "crc32('caf\u00e9')": str(zlib.crc32("caf\u00e9".encode())),
        "count(*) from range(3000) t(n) where uncompress(compress(n::text)) = n::text::blob":
            "3000",
        "uncompress('junk')": "!uncompress: ",
        "lines('a.gz')": "!does not exist",  # Its header has only Icon's conversions.
        "list(value) from Regex_find(compile('[a-z]+', 'i'), 'An owl')": "[An, owl]",
        "sum(len(Regex_find(compile((n % 2)::text), '0 1 1'))) from range(5000) t(n)": "7500",
        "Regex_substitute(compile('o'), 'owl', 'aw')": "awwl",
        "Regex_groups(compile(null))": "NULL",
        "compile('(')": "!compile: ",
        "distance([0, 0], [3, 4])": "5.0",
        "normalized([0, 2])": "[0.0, 1.0]",
        "vectors_median(1)": "!does not exist",
    })


def test_a_function_that_exists_is_never_replaced(check):
    check(["edges"], {"hex('z') || edges_hex('z')": "7A7a"})


def test_parallel_functions_run_on_several_threads(duckdb):
    assert duckdb.python("""
db = connect("queried")
db.execute("set threads = 2; create table t as select true b from range(1000000)")
print(db.execute("select bool_and(meet(b)) from t").fetchone()[0])""") == "True\n"


def test_cancelling_runs_the_cleanup_and_closing_releases_the_file(duckdb):
    assert duckdb.python("""
import subprocess, sys, threading
db, other = connect("queried", path="a.db"), connect("queried")
def cancel():
    while not other.execute("select unfinished()").fetchone()[0]:
        pass
    db.interrupt()
threading.Thread(target=cancel).start()
try:
    db.execute("select sum(value) from count_to(9000000000000000)").fetchone()
except duckdb.InterruptException:
    print(db.execute("select unfinished()").fetchone()[0])
db.close()
subprocess.run([sys.executable, "-c", "import duckdb; duckdb.connect('a.db')"], check=True)
""") == "0\n"
