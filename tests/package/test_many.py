"""Twenty packages and an installed Tenon in one process, with 2 GB of addresses."""
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import caps
import pytest

MEMBER = Path(__file__).with_name("member.r").read_text()
INSTALLED = 20  # The number of the one that is an ordinary plugin. Every fourth uses the heap.


@pytest.fixture(scope="module")
def many(author_in, tmp_path_factory):
    work = author_in(tmp_path_factory.mktemp("many"))
    root = work.env["PATH"].partition("/bin:")[0]
    work.env |= {"PYTHONPATH": f"{root}/lib/python", "LD_LIBRARY_PATH": f"{root}/lib",
                 "LUA_CPATH": f"dist/lua/?.so;{root}/lib/lua/?.so"}

    def make(n):
        source = work.write(f"p{n}.r", MEMBER.replace("NUMBER", str(n)))
        flags = ["-DHEAP"] if n % 4 == 0 else []
        if n == INSTALLED:
            return work.output("tenon", "build", source, *flags, "-o", "installed.so")
        work.output("tenon", "package", source, *flags, "--name", f"p{n}", "--version", "1",
                    "--local", "--for", "python,sqlite,lua" if n < 5 else "python,sqlite")
        work.output(sys.executable, "-m", "zipfile", "-e",
                    *work.path.glob(f"dist/python/p{n}-*.whl"), ".")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(make, range(INSTALLED + 1)))
    return work


def python(work, program):
    return work.output(sys.executable, "-c", f"""if True:
        import importlib, tenon
        every = [*(importlib.import_module(f"p{{n}}") for n in range(20)),
                 tenon.load("./installed.so")]
        def f(name, n):
            return getattr(every[n], f"{{name}}_{{n}}")
        {program}""", preexec_fn=caps.megabytes(2000))


def test_all_work_in_one_python(many):
    assert python(many, """
        for n in range(21):
            assert f("unbox", n)(f("box", n)(100)) == 100 + n and sum(f("upto", n)(4)) == 10
            assert n % 4 or f("churn", n)(200_000) == 200_000
            try:
                f("unbox", n)(f("box", (n + 1) % 21)(1))
            except TypeError as error:
                print(type(error).__module__)
    """).split() == [*(f"p{n}" for n in range(20)), "tenon"]


def test_packages_call_back_into_one_another_from_several_threads(many):
    assert python(many, """
        from concurrent.futures import ThreadPoolExecutor
        def chain(order, x):
            if not order:
                return f("unbox", 1)(f("box", 1)(x))
            f("churn", order[0])(50)
            return f("through", order[0])(lambda y: chain(order[1:], y + 1), x)
        orders = [0, 4, 8, 20], [20, 8, 4, 0], [4, 0, 4, 0], [8, 20, 0, 4]
        with ThreadPoolExecutor(4) as pool:
            print(*pool.map(lambda order: sum(chain(order, 0) for _ in range(500)), orders))
    """) == "2500 2500 2500 2500\n"


def test_all_work_in_one_sqlite_connection(many):
    sqlite = ["sqlite3", ":memory:", *(f".load dist/sqlite/p{n}" for n in range(20)),
              ".load tenon_sqlite", "SELECT tenon_load('./installed.so') > 0"]
    queries = [f"SELECT unbox_{n}(box_{n}(sum(value))) FROM upto_{n}(4)" for n in range(21)]
    queries += [f"SELECT churn_{n}(200000)" for n in range(0, 21, 4)]
    assert many.output(*sqlite, *queries, preexec_fn=caps.megabytes(2000)).split() == [
        "1", *(str(10 + n) for n in range(21)), *["200000"] * 6]
    for taker, maker in (1, 2), (0, 20), (20, 3):
        assert f"must be a Box_{taker} handle" in many.complaint(
            *sqlite, f"SELECT unbox_{taker}(box_{maker}(1))")


def test_several_work_in_one_lua(many):
    assert many.output("lua5.4", "-e", """
        local every = {[20] = require("tenon").load("./installed.so")}
        for n = 0, 4 do every[n] = require("p" .. n) end
        for n, p in pairs(every) do
            for _ = 1, 1000 do
                for i in p["upto_" .. n](3) do if i == 2 then break end end
                p["upto_" .. n](3)
            end
            assert(p["unbox_" .. n](p["box_" .. n](100)) == 100 + n)
            assert(pcall(p["unbox_" .. n], every[1].box_1(0)) == (n == 1))
        end
        collectgarbage()
        print(every[0].through_0(function(x) return every[4].through_4(math.abs, x) end, -3))
    """, preexec_fn=caps.megabytes(2000)) == "3\n"
