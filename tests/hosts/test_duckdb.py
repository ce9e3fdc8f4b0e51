"""Packages for DuckDB, from its Python module and its shell, in an old release and a new one."""
import gzip
import json
import os
import re
import signal
import subprocess
import zlib

import pytest
from fences import run_examples
from cxx.test_re2 import EXAMPLE as RE2
from harness import SOURCE, conda
from hosts.test_every_host import Call, disagreements
from hosts.test_every_host_typed import CASES

pytestmark = pytest.mark.newest

PACKAGES = {
    "edges": ["tests/hosts/edges.r"],
    "queried": ["tests/hosts/queried.r"],
    "vectors": ["examples/vectors/vectors.r"],
    "xmlrows": ["examples/callbacks/xmlrows.r", "-lexpat"],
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
                             for library in ("libz", "libpcre2-8", "libexpat")),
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
        "[count(troubled(x)), count(said(x::text))] from (select if(n = 4999, null, 0 * n) x "
        "from range(5000) t(n))": "[0, 4999]",
        "count(troubled(n // 4000 << 40)) from range(5000) t(n)": "!must be .*, not 1099511627776",
        "[negate(), negate(false), negate(null)]": "[false, true, false]",
        "sum(length(said(repeat('x', n)))) from range(3000) t(n)": "4498500",
        "as_text(unhex('eda080'))": "!not valid UTF-8",
        "[dot([1, 2], [3, 4.5]), dot([1]::float[1], [2]::float[1]), dot('[1]', '[3]')]":
            "[12.0, 2.0, 3.0]",
        "dot([1, null], [1, 2])": "!holds NULL",
        "sum(list_sum(doubled([n, 1]))) from range(5000) t(n)": "25005000.0",
        "assortment().big": str(2 ** 64 - 1),
        "greeting() || dimensions()": "hello3",
        "may_fill()": "0",
        "may_fill('a table holds these bytes'::blob)": "!written in place",
        "troubled(0)": "NULL",
        "troubled(1)": "!troubled: out of luck",
        "troubled(2)": "!troubled: Invalid value",
    })


def test_nulls_and_failures_stay_in_their_rows(check):
    check(["queried"], {
        f"""count(*) filter (halves(x, s) is not distinct from
                if(x % 2 = 0 and s is not null, {{half: x // 2, front: s[:len(s) // 2]}}, null)
                and is_even(x) is not distinct from (x % 2 = 0))
            from (select if(hash(n) % 100 < {percent}, null, n) x,
                         if(hash(-n) % 100 < {percent} // 2, null, repeat(n::text, 2 * (n % 4))) s
                  from range({count}) t(n))""": str(count)
        for count in (1, 2, 63, 64, 65, 5000) for percent in (1, 10, 50, 90, 100)})


def test_tables_and_lists(check):
    check(["queried"], {
        "sum(value) from count_to(100000)": "5000050000",
        "list(word) from words('a bc  def', shortest := 2)": "[bc, def]",
        "count(*) from words(null)": "0",
        "count(*) from words('a' || chr(0) || 'a]')": "!zero byte",
        "list(value) from elements([1, 2.5])": "[1.0, 2.5]",
        "list(value) from elements([1, 2.5]::float[2])": "[1.0, 2.5]",
        "count(*) from elements([])": "0",
        "count(*) from elements([1, null])": "!holds NULL",
        "[count(i), count(s), sum(i % 3)] from gaps(9000)": "[6000, 6000, 9000]",
        "[count(g.i), count(g.s), sum(g.i % 3)] from range(100) t(n), unnest(gaps(3 * n)) u(g)":
            "[9900, 9900, 14850]",
        "count(*) from gaps(5, ends_badly := true)": "!gaps: .* not valid UTF-8",
        "error('enough') from count_to(9000000000000)": "!enough",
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


def test_the_bundled_plugins(check, work):
    work.write("a b.gz", gzip.compress(b"one\r\ntwo\n"))
    check(["zlib", "regex", "vectors"], {
        "crc32('caf\u00e9')": str(zlib.crc32("caf\u00e9".encode())),
        "count(*) from range(3000) t(n) where uncompress(compress(n::text)) = n::text::blob":
            "3000",
        "uncompress('junk')": "!uncompress: ",
        "list(value) from lines('a b.gz')": "[one, two]",
        "lines('a b.gz') || parallel_lines(file) from glob('*.gz')": "[one, two, one, two]",
        "count(*) from lines('absent.gz')": "!absent.gz: No such file",
        "list(value) from Regex_captures(compile('(a)|(b)'), 'b')": "[b, NULL, b]",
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


def test_cancelling_is_prompt_and_runs_the_cleanup_and_closing_releases_the_file(duckdb):
    assert duckdb.python("""
import subprocess, sys, threading, time
db, other = connect("queried", path="a.db"), connect("queried")
def rows_made():
    return other.execute("select dawdled()").fetchone()[0]
def cancel():
    global at_interrupt
    while rows_made() < 130:
        time.sleep(0.01)
    db.interrupt()
    at_interrupt = rows_made()
(canceller := threading.Thread(target=cancel)).start()
try:
    db.execute("select sum(value) from dawdle(2)").fetchone()
except duckdb.InterruptException:
    canceller.join()
    print(db.execute("select unfinished()").fetchone()[0], rows_made() - at_interrupt < 64)
db.close()
subprocess.run([sys.executable, "-c", "import duckdb; duckdb.connect('a.db')"], check=True)
""") == "0 True\n"


def test_an_error_comes_after_the_rows_before_it(duckdb):
    assert "the fifth row" in duckdb.in_shell(["queried"], [
        "select if(i = 4, error('the fifth row'), 0) from gaps(5, ends_badly := true)"])


def test_running_out_of_memory_is_an_error_and_runs_the_cleanup(duckdb):
    assert duckdb.python("""
import resource
db = connect("queried")
db.execute("set threads = 1")
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (100 << 20),) * 2)
try:
    db.execute("select len(count_to(90000000 + n)) from range(1) t(n)").fetchone()
except duckdb.OutOfMemoryException:
    print(db.execute("select unfinished()").fetchone()[0])
""") == "0\n"


def test_duckdb_still_crashes_in_aggregates_of_its_c_api(duckdb, folder, work):
    """That is why they are left out. Offer them on any release where this fails."""
    file = work.path / "least.duckdb_extension"
    headers = work.output(SOURCE / "scripts/duckdb-headers").strip()
    work.output("cc", "-shared", "-fPIC", f"-I{headers}", SOURCE / "tests/hosts/duckdb_aggregate.c",
                "-o", file)
    file.write_bytes(file.read_bytes() + (folder / "zlib.duckdb_extension").read_bytes()[-512:])

    def status(call):
        return duckdb.run("duckdb", "-unsigned", "-c",
                          f"load '{file}'; select {call} from range(5000) t(n)").returncode

    assert status("tally(n)") == 0
    assert -signal.SIGSEGV in (status("tally(n) over ()"), status("tally(n order by n)"))


def test_an_exception_in_a_generator_is_the_querys_error(folder, module_work):
    module_work.output("tenon", "package", *RE2, "--name", "re2", "--version", "1.0", "--for",
                       "duckdb", timeout=900,
                       env={"TENON_CACHE": os.environ.get("TENON_CACHE", "cache"),
                            "CXX": "/usr/bin/g++", "LD_LIBRARY_PATH": ""})
    printed = DuckDB(conda("duckdb"), folder, module_work).in_python(["re2"], [
        f"select sum(value) from integers('[a-z0-9]+', '{text}')" for text in ("1 two", "1 2")])
    assert re.fullmatch("!.*integers: stoll\n3\n", printed)


def test_a_stackful_generator_is_a_table(duckdb):
    items = "".join(f"<i n='{n}'/>\n" for n in range(9999))
    duckdb.work.write("good.xml", f"<all>{items}</all>")
    duckdb.work.write("bad.xml", f"<all>{items}</al>")
    printed = duckdb.in_python(["xmlrows"], [
        "select sum(value::int) from xmlrows_rows('good.xml') where attribute = 'n'",
        "select tag from xmlrows_rows('good.xml') limit 1",
        "select count(*) from xmlrows_rows('bad.xml')"])
    assert re.fullmatch(f"{sum(range(9999))}\ni\n!.*line 10000: mismatched tag\n", printed)


def test_the_manuals_example(folder, module_work):
    module_work.env["PATH"] += f"{os.pathsep}{conda('duckdb')}/bin"
    module_work.env["LD_LIBRARY_PATH"] = ""
    module_work.env["TENON_CACHE"] = os.environ.get("TENON_CACHE", "cache")
    for page in "sqlite.md", "duckdb.md":  # The first has the plugin.
        run_examples(SOURCE / "docs" / page, module_work, "shell")
