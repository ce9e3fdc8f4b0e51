"""Stackful functions in each host, and the examples that wrap expat and nftw with them."""
import shutil
import sys
import threading

import caps
import pytest
from harness import BUILD, SOURCE, conda, python_host

tenon = python_host()
EXAMPLES = SOURCE / "examples/callbacks"
RECORDS = 300_000

# Each prints the first rows of a file, how many there were, and then any error.
READERS = {
    "python": ([sys.executable, "read.py"], """if 1:
        import sys, tenon
        count = 0
        try:
            for count, row in enumerate(tenon.load("./xmlrows.so").rows(sys.argv[1]), 1):
                if count <= 3:
                    print(*("-" if part is None else part for part in row), sep="|")
        finally:
            print(count)"""),
    "lua": (["lua5.4", "read.lua"], """
        local count = 0
        local _, problem = pcall(function()
          for depth, tag, attribute, value in require("tenon").load("./xmlrows.so").rows(arg[1]) do
            count = count + 1
            if count <= 3 then print(table.concat({depth, tag, attribute or "-", value}, "|")) end
          end
        end)
        print(count)
        io.stderr:write(problem or "")"""),
    "icon": (["tenon", "run", "read.icn"], """
        import io, lang
        procedure main(arguments)
           local row, count
           count := 0
           &handler := create {write(count); stop(&errortext)}
           every row := Proc.load("./xmlrows.so", "rows")(arguments[1]) do
              if (count +:= 1) <= 3 then
                 write(row[1], "|", row[2], "|", \\row[3] | "-", "|", row[4])
           write(count)
        end"""),
    "sqlite": ([sys.executable, "query.py"], f"""if 1:
        import sqlite3, sys
        db, seen = sqlite3.connect(":memory:"), [0]
        db.enable_load_extension(True)
        db.load_extension("{BUILD}/lib/tenon_sqlite")
        db.execute("select tenon_load('./xmlrows.so')")

        def see(line):
            seen[0] += 1
            if seen[0] <= 3:
                print(line)
        db.create_function("see", 1, see)
        try:
            db.execute("select count(see(printf('%d|%s|%s|%s', depth, tag, ifnull(attribute, '-'),"
                       " value))) from rows(?)", sys.argv[1:]).fetchall()
        finally:
            print(*seen)"""),
    "node": (["node", "--max-semi-space-size=1", "read.js"], """
        let count = 0;
        try {
          for (const row of require("tenon").load("./xmlrows.so").rows(process.argv[2]))
            if (++count <= 3) console.log(Object.values(row).map(part => part ?? "-").join("|"));
        } finally {
          console.log(`${count}`);
        }"""),
}
FIRST_ROWS = "2|item|id|0\n3|name|-|café & co\n2|item|-|\n"
each_host = pytest.mark.parametrize("host", [
    pytest.param(host, marks=[pytest.mark.node] * (host == "node")) for host in READERS])


@pytest.fixture(scope="module")
def built(module_work):
    work = module_work
    work.env |= {"PYTHONPATH": f"{BUILD}/lib/python", "LUA_CPATH": f"{BUILD}/lib/lua/?.so",
                 "NODE_PATH": f"{BUILD}/lib/node"}
    for source, *flags in ([EXAMPLES / "xmlrows.r", "-lexpat"], [EXAMPLES / "files.r"],
                           [SOURCE / "tests/hosts/pushing.r", "-g"]):
        work.output("tenon", "build", source, "-Wall", "-Wextra", "-Werror", *flags)
    for command, text in READERS.values():
        work.write(command[-1], text)
    items = [f'  <item id="{i}"><name>café &amp; co</name></item>\n' for i in range(RECORDS)]
    work.write("small.xml", "\ufeff<all>\r\n" + "".join(items[:2]) + "</all>\r\n")
    work.write("large.xml", "<all>\n" + "".join(items) + "</all>\n")
    work.write("broken.xml", "<all>\n" + "".join(items[:5000]) + "  <item></all>\n")
    return work


@pytest.fixture(scope="module")
def pushing(built):
    return tenon.load(str(built.path / "pushing.so"))


def test_the_xml_reader_is_short():
    assert len((EXAMPLES / "xmlrows.r").read_text().splitlines()) < 60


@each_host
def test_a_malformed_file_gives_the_rows_before_the_fault_and_then_its_line(built, host):
    assert built.output(*READERS[host][0], "small.xml") == FIRST_ROWS + "7\n"
    done = built.run(*READERS[host][0], "broken.xml")
    assert done.stdout == FIRST_ROWS + "15000\n"
    assert "broken.xml: line 5002: mismatched tag" in done.stderr


def measured(work, *command, **options):
    """What it prints, and its peak memory in megabytes."""
    done = work.run("time", "-f%M", *command, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout, int(done.stderr.split()[-1]) / 1024


@pytest.mark.unsanitized("it measures memory")
@each_host
def test_a_large_file_takes_no_more_memory_than_a_small_one(built, host):
    (_, small), (printed, large) = (measured(built, *READERS[host][0], file)
                                    for file in ("small.xml", "large.xml"))
    assert printed == f"{FIRST_ROWS}{3 * RECORDS + 1}\n"
    assert large - small < (20 if host == "node" else 4)


def test_the_reader_keeps_to_one_tag_and_keeps_mixed_text(built):
    rows = tenon.load(str(built.path / "xmlrows.so")).rows
    file = built.write("mixed.xml", f"<p a='1' b=''>one <b>two</b> {'x' * 99999}<![CDATA[<]]></p>")
    assert list(rows(file, "b")) == [(2, "b", None, "two")]
    assert list(rows(file, "p")) == [(1, "p", "a", "1"), (1, "p", "b", ""),
                                     (1, "p", None, f"one  {'x' * 99999}<")]
    spaces = "\n" + " " * 30  # Looking back over all of them, at each child, would take minutes.
    file = built.write("titled.xml", f"<p>title{(spaces + '<i> <b/> </i>') * 100_000}</p>")
    assert list(rows(file, "p")) == [(1, "p", None, "title" + spaces * 100_000)]
    assert next(rows(file, "i")) == (2, "i", None, " ")
    with pytest.raises(FileNotFoundError):
        next(rows("missing.xml"))


@pytest.mark.newest
def test_pandas_reads_the_rows_as_a_table(built):
    home = conda("dataframes")
    built.write("frame.py", """if 1:
        import pandas, pyarrow, tenon
        rows = tenon.load("./xmlrows.so").rows
        frame = pandas.DataFrame.from_arrow(rows("large.xml"))
        print(*frame.columns, len(frame), frame[frame.attribute == "id"].value.astype(int).max())
        count = 0
        try:
            for batch in pyarrow.RecordBatchReader.from_stream(rows("broken.xml")):
                count += len(batch)
        except Exception as error:
            print(count, "line 5002" in str(error))""")
    printed = built.output(home / "bin/python", "frame.py", env={"LD_LIBRARY_PATH": f"{home}/lib"})
    assert printed == f"depth tag attribute value {3 * RECORDS + 1} {RECORDS - 1}\n15000 True\n"


@pytest.mark.newest
def test_arrow_has_the_rows_that_iterating_gives_and_then_any_error(built):
    home = conda("dataframes")
    built.write("same.py", """if 1:
        import pyarrow, tenon
        lib = tenon.load("./pushing.so")
        def read(results):
            rows = []
            try:
                for batch in pyarrow.RecordBatchReader.from_stream(results):
                    batch.validate(full=True)
                    rows += zip(*batch.to_pydict().values())
            except pyarrow.ArrowException as error:
                return len(rows), str(error)
            finally:
                assert lib.running() == 0
            return rows
        assert read(lib.table(6000)) == [(*row[:4], row[4].tolist()) for row in lib.table(6000)]
        assert read(lib.letters(7000)) == list(zip(lib.letters(7000)))
        for n in range(1, 26):
            for spoilt in range(n):
                assert read(lib.letters(n, spoilt)) == (
                    n - 1, "letters: column 'value' must be valid UTF-8")
        for results, given, words in (lib.narrow(), 2, "1000"), (lib.complaining(), 4, "is bad"):
            count, message = read(results)
            assert count == given and words in message, (count, message)""")
    built.output(home / "bin/python", "same.py", env={"LD_LIBRARY_PATH": f"{home}/lib"})


ABANDONERS = {
    "python": ([sys.executable, "drop.py"], """if 1:
        import sys, tenon
        files = tenon.load("./files.so").files
        print(sum(next(files("tree"))[1] for _ in range(int(sys.argv[1]))))"""),
    "lua": (["lua5.4", "drop.lua"], """
        local files, sum = require("tenon").load("./files.so").files, 0
        for _ = 1, arg[1] do
          local step, state = files("tree")
          sum = sum + select(2, step(state))
        end
        print(sum)"""),
    "icon": (["tenon", "run", "drop.icn"], """
        import io, lang
        procedure main(arguments)
           local files, sum
           files := Proc.load("./files.so", "files")
           sum := 0
           every 1 to arguments[1] do sum +:= (@create files("tree"))[2]
           write(sum)
        end"""),
}


@pytest.mark.unsanitized("it measures memory")
@pytest.mark.parametrize("host", ABANDONERS)
def test_abandoned_walks_give_back_their_descriptors_and_stacks(built, host):
    command, text = ABANDONERS[host]
    built.write(command[-1], text)
    built.write("tree/a/b/leaf", "1")
    (_, few), (printed, many) = (measured(built, *command, n, preexec_fn=caps.descriptors(256))
                                 for n in (2000, 20000))
    assert printed == "20000\n" and many - few < 4


@pytest.mark.unsanitized("each stack gets megabytes of the sanitizer's")
def test_ten_thousand_may_be_suspended_and_too_many_are_refused(pushing):
    suspended = []
    with pytest.raises(MemoryError, match="no stack is left, with 25000 stackful calls"):
        while len(suspended) < 30000:
            suspended.append(pushing.count(9))
            next(suspended[-1])
    assert [next(each) for each in suspended[:25000]] == [2] * 25000
    suspended.clear()
    assert pushing.running() == 0 and list(pushing.count(2)) == [1, 2]


def test_a_callbacks_values_become_the_declared_types(pushing):
    rows = [(*row[:4], row[4].tolist()) for row in pushing.table(2)]
    assert rows == [(1, "n1", False, 0.10000000149011612, [0.5, -0.5]), (2, None, True, 2.0, [])]
    assert list(pushing.mixed(2)) == ["first", 0, 1, 0.5]


@pytest.mark.parametrize("name, given, message", [
    ("narrow", 2, "not 1000"), ("wrong_number", 127, "not 128"), ("fatal", 1, "it is all over"),
    ("wrong_columns", 0, "5 columns, and the header has 2"), ("complaining", 4, "item 3 is bad"),
    ("locked_complaining", 4, "item 3 is bad"),
    ("wrong_elements", 0, "an array of float"), ("unlocking", 1, "used in 'unlocked'")])
def test_an_error_follows_the_results_and_the_library_has_returned(pushing, name, given, message):
    results, generator = [], getattr(pushing, name)()
    with pytest.raises(tenon.Error, match=message):
        results.extend(generator)
    assert (len(results), pushing.running()) == (given, 0)


def test_a_full_heap_under_protect_lets_the_library_return(pushing):
    results = []
    pytest.raises(MemoryError, results.extend, pushing.exhausted())
    assert (results, pushing.running()) == ([1, 1], 0)


def test_an_error_that_a_callback_has_set_outlasts_other_calls_errors(pushing):
    for generator in pushing.complaining(), pushing.locked_complaining():
        with pytest.raises(tenon.Error, match="item 3 is bad"):
            for _ in generator:
                pytest.raises(tenon.Error, pushing.astray)


def test_a_yield_with_no_stackful_function_says_so(pushing):
    for call in (pushing.astray, pushing.parallel_astray,
                 lambda: list(pushing.mapped(lambda _: pushing.astray(), 1))):
        with pytest.raises(tenon.Error, match="no stackful function was running"):
            call()


def test_a_callback_may_raise_recurse_deeply_and_use_other_threads(pushing):
    def in_thread(n):
        thread = threading.Thread(target=lambda: seen.append(next(shared)))
        thread.start()
        thread.join()
        return n

    seen, shared = [], pushing.mapped(lambda n: repr(eval("[" * 90 + "]" * 90))[n], 2)
    assert list(pushing.mapped(in_thread, 4)) == [1, 1, 2, 2, 3, 3, 4, 4]
    assert seen == ["[", 1, "[", 2]
    shared.close()
    with pytest.raises(ZeroDivisionError):
        list(pushing.mapped(lambda n: 1 // (2 - n), 5))
    assert pushing.running() == 0


@pytest.mark.unsanitized("greenlets copy the stack")
def test_a_callback_may_switch_greenlets(pushing):
    import greenlet
    main = greenlet.getcurrent()
    tasks = [greenlet.greenlet(lambda: list(pushing.mapped(main.switch, 2))) for _ in range(3)]
    assert [task.switch() for task in tasks] == [1, 1, 1]
    assert [task.switch("a" * 9999) for task in tasks[::-1]] == [2, 2, 2]
    assert len(list(pushing.mapped(lambda n: "x" * 99999, 50))) == 100  # It collects.
    assert [task.switch("b") for task in tasks] == [["a" * 9999, 1, "b", 2]] * 3


def test_lua_callbacks_raise_errors_and_generators_cross_coroutines(built):
    assert built.output("lua5.4", "-e", """
        local lib = require("tenon").load("./pushing.so")
        local step, it = lib.mapped(function(n) return n < 2 and n * 10 or error("no", 0) end, 5)
        print(coroutine.wrap(function() return step(it) end)(), step(it), pcall(step, it))
        for n in lib.count(9) do if n == 2 then print(lib.running()) break end end
        print(lib.running())""") == "10\t1\tfalse\tno\n1\n0\n"


@pytest.mark.node
def test_node_calls_back_and_takes_steps_on_its_pool(built):
    assert built.output("node", "-e", """
        const lib = require("tenon").load("./pushing.so");
        const depth = n => n && 1 + depth(n - 1);
        console.log(...lib.mapped(n => depth(3000 * n), 2));
        (async () => {
          let sum = 0;
          for await (const n of lib.count.async(1e9)) if ((sum += n, n) == 5000) break;
          console.log(`${sum} ${lib.running()}`);
        })();""") == "3000 1 6000 2\n12502500 0\n"


NESTING = """
import io, lang
procedure xs(n)
   return (collect(), repl("x", n))
end
procedure main()
   local lib
   lib := Proc.load_all("./pushing.so")
   every writes(lib.mapped(xs, 2) | lib.nested(2) | lib.keeping(2))
   write(lib.count(9) = 2)
end
"""


@pytest.mark.unsanitized("it runs Valgrind")
def test_valgrind_follows_the_switches(built):
    built.write("nesting.icn", NESTING)
    done = built.run("valgrind", "--error-exitcode=9", "tenon", "run", "nesting.icn")
    assert (done.returncode, done.stdout) == (0, "x1xx2012122\n"), done.stderr
    assert "switching stacks" not in done.stderr


@pytest.mark.unsanitized("it runs a debugger")
def test_a_backtrace_goes_from_the_callback_to_the_body_and_ends_cleanly(built):
    printed = built.output("gdb", "-batch", "-ex", "set breakpoint pending on", "-ex",
                           "break give_row", "-ex", "run", "-ex", "backtrace", "--args",
                           shutil.which("tenon", path=built.env["PATH"]), "call", "./pushing.so",
                           "table", "1")
    frames = [line for line in printed.splitlines() if line.startswith("#")]
    assert "give_row" in frames[0] and "push" in frames[1] and "base_of_stack" in frames[-1]
    assert "rtt_body_table" in frames[2] and "pushing.r:" in frames[2]
    assert "??" not in printed and "Backtrace stopped" not in printed


@pytest.mark.unsanitized("it crashes")
def test_a_stack_that_overflows_meets_its_guard(built):
    assert built.output("tenon", "call", "./pushing.so", "deep", "900") == "0\n901\n"
    assert built.run("tenon", "call", "./pushing.so", "deep", "1100").returncode == -11
