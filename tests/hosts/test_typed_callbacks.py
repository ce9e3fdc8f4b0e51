"""Typed callbacks in each host. calling.r has the functions."""
import sqlite3
import sys

import pytest
from harness import BUILD, SOURCE, Workspace

SOURCE_TEXT = (SOURCE / "tests/hosts/calling.r").read_text()
HOSTS = {"LUA_CPATH": f"{BUILD}/lib/lua/?.so", "PYTHONPATH": f"{BUILD}/lib/python",
         "NODE_PATH": f"{BUILD}/lib/node"}


@pytest.fixture(scope="session")
def calling(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("calling")).plugin(SOURCE_TEXT, name="calling")


@pytest.fixture
def python(work, calling):
    return lambda program: work.output(sys.executable, "-c", f"""if True:
        import tenon
        lib = tenon.load({str(calling)!r})
        def raised(function, *args):
            try:
                function(*args)
            except BaseException as error:
                return error
        {program}""", env=HOSTS)


def test_python(python):
    python("""
        import array, fractions
        assert lib.summed(lambda i: i * i, 1000) == 333833500
        assert lib.twice(lambda x: x / 2, 3) == 0.75 and lib.twice(f=round, x=2.6) == 3.0
        assert lib.twice(lambda x: fractions.Fraction(1, 4)) == 0.25
        assert lib.narrow(lambda: True) == 1 and lib.widest(lambda n: n)
        assert lib.first(lambda n: n == 3 or None) == 3
        seen = []
        lib.everything(lambda *args: seen.append(args) or object())
        assert [(*args[:4], list(args[4])) for args in seen] == [
            (False, 0.5, "caf\u00e9", b"\\0\\xff", [-1, 2]), (True, 2.0, "", b"", [])]
        assert seen[0][0] is False
        kept = []
        assert lib.counted(3) == lib.counted(3, None) == 3
        assert lib.counted(2000, kept.append) and kept == list(range(1, 2001))
        assert lib.least(lambda i: -i, lambda i: 0) == 3
        assert lib.summed(lambda i: lib.summed(abs, i), 3) == 10
        bag = lib.bag()
        assert bag.visit(lambda total: lib.collected() or bag.add(2)) == "kept alive"
        assert bag.add(0) == 4""")


def test_one_context_serves_every_callback_of_a_call(python):
    python("""
        assert lib.newton(lambda x: x * x - 2, lambda x: 2 * x) == 1.5
        assert lib.newton(lambda x: x * x - 2) == 2
        assert lib.swapped(lambda: 1, lambda: 2) == 12""")


def test_a_call_may_be_spelt_as_through_a_pointer(python):
    python("""
        seen = []
        assert lib.spelt(lambda n: n > 4, lambda n: n + 1) == 6
        assert lib.spelt(lambda n: True, abs, lambda: seen.append(1)) == 0 and seen == [1]
        assert isinstance(raised(lib.spelt, lambda n: 1 / n, abs), ZeroDivisionError)""")


def test_a_call_through_a_pointer_may_follow_a_name(python):
    python("assert lib.weighted(lambda x: x + 1, 3) == 13")


def test_python_errors(python):
    python("""
        def refuses(kind, words, function, *args):
            error = raised(function, *args)
            assert isinstance(error, kind) and words in str(error), repr(error)
        refuses(TypeError, "summed: argument 'f' must be a callable, not a list", lib.summed, [], 1)
        refuses(TypeError, "must be a callable, not 1", lib.summed, 1, 1)
        refuses(TypeError, "must be a callable, not left out", lib.narrow)
        refuses(TypeError, "narrow: argument 'f' must return an int, not None", lib.narrow, print)
        refuses(TypeError, "must return an int, not \\"\\"", lib.narrow, str)
        refuses(OverflowError, "return an int from 0 to 255, not 256", lib.narrow, lambda: 256)
        refuses(TypeError, "must return a bool, not 1", lib.first, lambda n: 1)
        refuses(TypeError, "must return an int, not a list", lib.bag().visit, lambda n: [])
        refuses(tenon.Error, "found nothing", lib.least, abs, abs)
        refuses(tenon.Error, "'f' was called on another thread", lib.on_a_thread, print)
        refuses(tenon.Error, "or unlocked", lib.while_unlocked, print)
        refuses(tenon.Error, "within a callback", lib.hooked, lib.run_hook)
        refuses(tenon.Failure, "its own", lib.reasoned, lambda: raised(lib.refusing))

        error, calls = KeyboardInterrupt(), []
        def bad(*args):
            calls.append(args)
            raise error
        for function in lib.first, lib.tidy, lib.large, lib.bag().visit:
            assert raised(function, bad) is error
        assert raised(lib.least, bad, bad) is error and len(calls) == 5 and lib.unclosed() == 0
        def endless(n):
            return lib.summed(endless, 1)
        assert isinstance(raised(endless, 1), RecursionError)
        data = bytearray(b"ab")
        assert isinstance(raised(lib.checksum_after, data, data.clear), BufferError)""")


def test_python_recursion_stops_short_of_the_end_of_the_stack(python):
    python("""
        import sys, threading
        from concurrent.futures import ThreadPoolExecutor
        sys.setrecursionlimit(10 ** 6)
        threading.stack_size(2 << 20)
        bag = lib.bag()
        def parallel(n):
            return lib.summed(parallel, 1)
        def locked(n):
            return bag.visit(locked)
        for error in ThreadPoolExecutor(1).map(raised, [parallel, locked], [1, 1]):
            assert isinstance(error, RecursionError), repr(error)""")


def test_python_keeps_no_reference(python):
    python("""
        import sys
        reply = 10 ** 30
        def wrong(*args):
            return reply
        before = sys.getrefcount(wrong), sys.getrefcount(reply)
        for function in lib.narrow, lib.everything, lib.bag().visit:
            raised(function, wrong)
        assert before == (sys.getrefcount(wrong), sys.getrefcount(reply))""")


def test_a_python_callback_may_wait_for_another_thread(python):
    python("""
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(4) as pool, ThreadPoolExecutor(1) as other:
            def visit(_):
                return lib.bag().visit(lambda n: other.submit(lib.collected).result() or 0)
            assert set(pool.map(visit, range(40))) == {"kept alive"}
            assert set(pool.map(lambda n: lib.summed(abs, n), [50_000] * 8)) == {1250025000}""")


@pytest.mark.unsanitized
def test_greenlets_may_switch_inside_a_callback(python):
    python("""
        import greenlet
        main = greenlet.getcurrent()
        def pause(*args):
            main.switch()
            return 7
        runs = [greenlet.greenlet(run) for run in (
            lambda: lib.summed(pause, 1), lambda: lib.bag().visit(pause),
            lambda: str(raised(lib.reasoned, pause)), lambda: lib.summed(pause, 1))]
        for run in runs:
            run.switch()
        lib.collected()
        assert "another" in str(raised(lib.refusing))
        assert [run.switch() for run in runs] == [7, "kept alive", "its own reason", 7]""")


def test_lua(work, calling):
    work.write("main.lua", f"local lib = require('tenon').load('{calling}')" + r"""
        local function refuses(words, ...)
          local succeeded, message = pcall(...)
          assert(not succeeded and message:find(words, 1, true), message)
        end
        assert(lib.summed(function(i) return i * i, "more" end, 1000) == 333833500)
        assert(lib.twice(setmetatable({}, {__call = function(_, x) return x / 2 end}), 3) == 0.75)
        assert(lib.narrow(function() return "7" end) == 7 and lib.widest(function(n) return n end))
        assert(lib.first(function(n) if n == 3 then return true end end) == 3)
        local seen = {}
        lib.everything(function(on, x, s, b, v)
          seen[#seen + 1] = table.concat({tostring(on), x, s, b, table.unpack(v)}, " ")
          return {}
        end)
        assert(seen[1] == "false 0.5 caf\u{e9} \0\xff -1 2" and seen[2] == "true 2.0  ")
        assert(lib.counted(3) == 3 and lib.counted(3, nil) == 3)
        assert(lib.summed(function(i) return lib.summed(math.abs, i) end, 3) == 10)
        local bag = lib.bag()
        assert(bag:visit(function() lib.collected() return bag:add(2) end) == "kept alive")
        assert(lib.bag_of(math.abs, string.len):add(0) == 1225 + 73)
        assert(coroutine.wrap(lib.summed)(math.abs, 3) == 6)

        refuses("argument 'f' must be a function, not a table", lib.summed, {}, 1)
        refuses("argument 'f' must return an integer, not nil", lib.narrow, function() end)
        refuses("from 0 to 255, not -1", lib.narrow, function() return -1 end)
        refuses("must return an integer, not a string", bag.visit, bag, type)
        refuses("another thread", lib.on_a_thread, print)
        refuses("within a callback", lib.hooked, lib.run_hook)
        refuses("yield across", coroutine.wrap(lib.narrow), coroutine.yield)
        local thrown, calls = {}, 0
        local function bad() calls = calls + 1 error(thrown) end
        for _, call in ipairs({{lib.first}, {lib.tidy}, {lib.large}, {lib.everything},
                               {bag.visit, bag}, {lib.least, bad}}) do
          call[#call + 1] = bad
          assert(select(2, pcall(table.unpack(call))) == thrown)
        end
        assert(calls == 6 and lib.unclosed() == 0)
        local function endless() return lib.summed(endless, 1) end
        refuses("overflow", endless)""")
    work.output("lua5.4", "main.lua", env=HOSTS)


@pytest.mark.node
def test_node(work, calling):
    work.write("main.js", f"const lib = require('tenon').load('{calling}');" + r"""
        const assert = require('node:assert/strict');
        assert.equal(lib.summed((i) => i * i, 1000), 333833500);
        assert.equal(lib.twice((x) => x / 2, 3), 0.75);
        assert.equal(lib.widest((n) => n), true);
        assert.equal(lib.first((n) => n === 3 || undefined), 3);
        assert.equal(lib.narrow(lib.unclosed), 0);
        const seen = [];
        lib.everything((...args) => seen.push(args) && Symbol());
        assert.deepEqual(seen, [
          [false, 0.5, 'caf\u00e9', Buffer.from([0, 255]), new Int16Array([-1, 2])],
          [true, 2, '', Buffer.alloc(0), new Int16Array()]]);
        assert.equal(lib.counted(3, null), 3);
        assert.equal(lib.summed((i) => lib.summed(Math.abs, i), 3), 10);
        const bag = lib.bag();
        assert.equal(bag.visit(() => lib.collected() ?? bag.add(2)), 'kept alive');
        assert.equal(lib.summed.async, undefined);

        const data = new Uint8Array(1 << 20).fill(1);
        const detach = () =>
          new Uint8Array(structuredClone(data.buffer, { transfer: [data.buffer] })).fill(2);
        assert.equal(lib.checksum_after(data, detach), 1 << 20);

        assert.throws(() => lib.summed({}, 1), /TypeError.*'f' must be a function, not an object/);
        assert.throws(() => lib.narrow(() => 256), /RangeError.*must return an integer from 0/);
        assert.throws(() => lib.narrow(async () => 1), /TypeError.*must return an integer, not/);
        assert.throws(() => lib.on_a_thread(console.log), /another thread/);
        const thrown = Symbol();
        const bad = () => { throw thrown; };
        for (const call of [lib.first, lib.tidy, lib.large, (f) => bag.visit(f),
                            (f) => lib.least(f, f)]) {
          assert.throws(() => call(bad), (error) => error === thrown);
        }
        assert.equal(lib.unclosed(), 0);
        const endless = () => lib.summed(endless, 1);
        assert.throws(endless, RangeError);""")
    work.output("node", "main.js", env=HOSTS)


@pytest.mark.node
def test_node_refuses_a_promise_from_a_void_callback(work, calling):
    work.output("node", "-e", f"const lib = require('tenon').load('{calling}');" + """
        const assert = require('node:assert/strict');
        let calls = 0;
        assert.throws(() => lib.everything(async () => calls++), /TypeError.*Promise/);
        assert.equal(calls, 1);""", env=HOSTS)


def test_icon(work, calling):
    done = work.icon(f"""
        import io, lang
        global lib
        procedure square(i); return i * i; end
        procedure is_three(n); if n = 3 then return &yes; end
        procedure show(on, x, s, b, v); write(image(on), " ", x, " ", *s, " ", *b, " ", *v); end
        procedure same(n); return n; end
        procedure collects(n); lib.collected(); return "5"; end
        procedure main()
           lib := Proc.load_all("{calling}")
           write(lib.summed(square, 1000), " ", lib.first(is_three), " ", lib.counted(2))
           write(image(lib.widest(same)), " ", lib.twice(square, 3), " ", lib.bag().visit(collects))
           lib.everything(show)
        end""")
    assert done.stdout.splitlines() == [
        "333833500 3 2", "&yes 81.0 kept alive", "&null 0.5 5 2 2", "&yes 2.0 0 0 0"], done.stderr


@pytest.mark.parametrize("call, says", [
    ("narrow(big)", "argument 'f' must return an integer from 0 to 255"),
    ("narrow(nothing)", "argument 'f' must return an integer"),
    ("narrow(1)", "argument 'f' must be a procedure"),
    ("least(bad, bad)", "Division by zero"),
    ("first(bad)", "Division by zero"),
])
def test_icon_errors(call, says, work, calling):
    done = work.icon(f"""
        import io, lang
        procedure big(); return 256; end
        procedure nothing(); end
        procedure bad(); write("once"); return 1 / 0; end
        procedure main(); Proc.load_all("{calling}").{call}; end""")
    assert says in done.stderr and done.stdout == "once\n" * ("bad" in call)


def test_c(work, calling):
    work.write("main.c", r"""
        #include <stdio.h>
        #include <tenon.h>

        static tenon_value square(tenon_closure *self, const tenon_prototype *prototype,
                                  const tenon_value *args)
        {
            int64_t n = tenon_integer_of(args[0]);

            return n > 3 ? tenon_slot(TENON_RAISED, 0) : tenon_signed_slot(n * n);
        }

        int main(int argc, char **argv)
        {
            tenon_value summed, result;
            tenon_direct call;

            if (!tenon_lookup(tenon_load(argv[1]), "summed", &summed))
                return 1;
            tenon_direct_open(&call, sizeof call, tenon_signature_of(tenon_function_of(summed)));
            for (int n = 3; n <= 4; n++) {
                tenon_value args[] = {tenon_closure_slot(&(tenon_closure){square}),
                                      tenon_signed_slot(n)};

                if (tenon_direct_call(&call, args, 2, &result) == TENON_LAST)
                    printf("%d\n", (int)tenon_integer_of(result));
                else
                    puts(tenon_direct_error(&call, NULL, args, 2)->message);
                tenon_direct_close(&call);
            }
        }""")
    work.output("cc", "main.c", f"-I{SOURCE}/include", f"-I{BUILD}/include", f"-L{BUILD}/lib",
                f"-Wl,-rpath,{BUILD}/lib", "-ltenon", "-o", "main")
    assert work.output("./main", calling) == "14\nsummed: 'f' raised an error\n"


def test_sql_offers_only_a_function_whose_callback_is_optional(calling):
    db = sqlite3.connect(":memory:")
    db.enable_load_extension(True)
    db.load_extension(f"{BUILD}/lib/tenon_sqlite")
    db.execute("select tenon_load(?)", [str(calling)])
    assert db.execute("select counted(2)").fetchall() == [(2,)]
    with pytest.raises(sqlite3.Error, match="no such function"):
        db.execute("select summed(1, 2)")
    with pytest.raises(sqlite3.Error, match="'progress' must be a function, not"):
        db.execute("select counted(1, 'abs')")


def test_inspect_spells_the_prototype(work, calling):
    assert "first(bool(int) is_wanted) -> int32_t" in work.output("tenon", "inspect", calling)
    assert "is_wanted: _t.Callable[[_b.int], _b.bool]" in work.output(
        "tenon", "inspect", "--pyi", calling)
    assert "is_wanted: ((a1: number) => boolean)" in work.output(
        "tenon", "inspect", "--dts", calling)


@pytest.mark.parametrize("flags", [["--checked"], ["-Wall", "-Wextra", "-Werror"]])
def test_other_ways_to_build(flags, work):
    work.plugin(SOURCE_TEXT, *flags)
    assert work.output("lua5.4", "-e", """local lib = require("tenon").load("./lib.so")
        print(lib.checksum_after("ab", print), lib.tidy(os.time) > 0)""",
                       env=HOSTS) == "\n195\ttrue\n"
