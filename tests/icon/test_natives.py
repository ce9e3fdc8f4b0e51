"""The machine and native code: cleanups on every way out, and calls in both directions."""
from pathlib import Path

import caps
import pytest

NAMES = ("counted, open_now, closed_so_far, announced, apply, swallow, interleave, descriptor, "
         "give_up, lend_text")
LOADS = "; ".join(f'{name} := Proc.load("./lib.so", "{name}")' for name in NAMES.split(", "))
PRELUDE = f"import io, lang, exception\nglobal {NAMES}\n"


@pytest.fixture(scope="module")
def run(module_work):
    module_work.plugin((Path(__file__).parent / "natives.r").read_text())

    def run(statements, declarations="", **options):
        main = f"procedure main()\nlocal x, c\n{LOADS}\n{statements}\nend\n"
        return module_work.icon(f"{PRELUDE}{declarations}\n{main}", **options)

    return run


@pytest.fixture(params=[{}, {"TENON_GC_STRESS": "1"}], ids=["plain", "stressed"])
def lines(run, request):
    def lines(statements, declarations=""):
        done = run(statements, declarations, env=request.param)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return lines


HELPERS = """
procedure returns() return counted(5) > 1 end
procedure returns_from_loop() every counted(5) do return end
procedure fails() every counted(5) do fail end
procedure suspends() suspend counted(5) end
procedure suspends_twice() suspend suspends() end
procedure nothing() return end
class Maker() public new() every counted(5) do return end end
"""

WAYS_OUT = [
    "every counted(3)",
    "counted(5)",
    "counted(5) > 2",
    "counted(5) & nothing()",
    "x := [counted(5)]",
    "every counted(5) \\ 1",
    "every counted(5) \\ 2",
    "every counted(5) do break",
    "every 1 do { counted(5) & next }",
    "repeat { counted(5) & break }",
    "every 1 do every counted(5) do break next",
    "every counted(5) do every 1 do break break",
    "(repeat break counted(5)) > 1",
    "if counted(5) > 1 then nothing()",
    "while counted(5) > 1 do break",
    "until counted(5) > 1",
    "not (counted(5) > 1)",
    "case counted(5) > 1 of { 1: 1 }",
    "case 2 of { counted(5): 1 }",
    "\"abc\" ? move(counted(5) > 1)",
    "(&fail | counted(5)) > 1",
    "(counted ! [5]) > 1",
    "returns()",
    "returns_from_loop()",
    "fails()",
    "suspends()",
    "suspends() > 1",
    "every suspends_twice() \\ 2",
    "Maker()",
    "apply(suspends)",
    "apply(counted, 5)",
    "interleave(suspends, nothing)",
    "{ &handler := &current; @create counted(5) / 0 }",
    "{ &handler := &current; @create suspends_twice() / 0 }",
]


def test_an_abandoned_generator_is_closed_once_before_the_next_statement(lines):
    report = 'write(open_now(), " ", closed_so_far())'
    program = "\n".join(f"{way}\n{report}" for way in WAYS_OUT)
    wanted = [f"0 {i + 1}" for i in range(len(WAYS_OUT))]
    assert dict(zip(WAYS_OUT, lines(program, HELPERS))) == dict(zip(WAYS_OUT, wanted))


def test_only_the_abandoned_generators_are_closed(lines):
    assert lines("""
        every counted(2) do { counted(5) > 1; writes(open_now()) }
        if counted(5) > 1 then writes(open_now())
        every counted(2) & (counted(9) \\ 2) do writes(open_now())
        write()""") == ["1102222"]


def test_a_dropped_coexpression_is_closed_by_collection(lines):
    [left] = lines("every 1 to 50 do @create counted(5)\ncollect()\nwrite(open_now())")
    assert int(left) <= 2  # The C stack may still have a stale pointer to the newest.


def test_dropped_coexpressions_do_not_use_up_descriptors(run):
    done = run('every 1 to 20000 do @create descriptor()\nwrite("done")',
               preexec_fn=caps.descriptors(256))
    assert (done.stdout, done.stderr) == ("done\n", "")


@pytest.mark.parametrize("ending, status", [
    ("return", 0), ("exit(3)", 3), ("1 / 0", 1), ("give_up()", 1), ("@create exit(4)", 4),
    ("apply(exit, 5)", 5)])
def test_every_end_of_the_program_closes_what_is_suspended(run, ending, status):
    done = run(f'c := create announced("waiting"); @c\nevery announced("running") do {ending}')
    assert (done.returncode, done.stdout) == (status, "running\nwaiting\n")


def test_callbacks_take_every_kind_of_callable(lines):
    assert lines("""
        write(apply(add, 1, 2), apply(Box(5).plus, 1), apply(Box, 7).v, apply(pair, 8).a)
        write(apply(Box) | "failed", apply(apply, apply, add, 2, 2), apply(level))
        every writes(interleave(letters, digits)); write(open_now())""", """
        record pair(a, b)
        class Box()
           public v
           public plus(n) return v + n end
           public new(x) return v := \\x end
        end
        procedure add(a, b) return a + b end
        procedure level() return &level end
        procedure letters() suspend !"abc" || repl("!", 1) end
        procedure digits() suspend counted(9) end""") == ["3678", "failed42", "a!1b!2c!30"]


def test_a_callback_may_switch_coexpressions(lines):
    assert lines("""
        c := create 1 to 3
        write(apply(take, c), apply(take, c))
        c := create apply(give)
        write(@c, @c, @c, open_now())""", """
        procedure take(c) return @c end
        procedure give() coact("a"); coact("b"); return "c" end""") == ["12", "abc0"]


def test_a_callback_is_abandoned_when_an_older_one_returns(lines):
    assert lines("""
        c := create apply(give)
        every 1 to 3 do write(apply(take, ^c), open_now())""", """
        procedure take(c) return @c end
        procedure give() counted(5) & coact("a") end""") == ["a0"] * 3


def test_an_error_in_a_callback_goes_to_its_caller_and_then_to_the_handler(lines):
    assert lines("""
        write(swallow(broken), open_now())
        &handler := &current
        @create apply(apply, broken)
        write(&errornumber, open_now())""", """
        procedure broken() return counted(5) / 0 end""") == ["10", "2010"]


def test_a_throw_out_of_a_callback_unwinds_the_native_call(lines):
    assert lines("""
        every 1 to 20 do try{apply(apply, raise)}
        write(thrown, open_now())""", """
        procedure raise() counted(5) & throw("up") end""") == ["up0"]


def test_a_traceback_runs_through_native_calls(run):
    done = run("swallow(other)\napply(broken, 4)", """
        procedure other() return 2 / 0 end
        procedure broken(n) return n / 0 end""")
    assert [line.split(" from")[0] for line in done.stderr.splitlines()[-4:]] == [
        "   main()", "   apply(procedure broken,4)", "   broken(4)", "   {4 / 0}"]


@pytest.mark.parametrize("limit", [500, 10 ** 9])
@pytest.mark.parametrize("step", ["return apply(loop)", "suspend interleave(loop, loop)"])
def test_runaway_recursion_through_native_code_is_a_depth_error(run, limit, step):
    done = run(f"&maxlevel := {limit}\nloop()", f"procedure loop() {step} end")
    assert done.returncode == 1
    assert "Invocation level too deep" in done.stderr
    assert "calls omitted" in done.stderr


def test_runaway_recursion_is_a_depth_error(run):
    done = run("loop()", "procedure loop() loop() end")
    assert done.returncode == 1
    assert "Invocation level too deep" in done.stderr
    assert "   ... 400 calls omitted\n" in done.stderr


def test_many_live_coexpressions_take_little_memory(run):
    done = run("""
        x := []
        every 1 to 100000 do { put(x, c := create twice(*x)); @c }
        c := 0
        every c +:= @!x
        write(c)
        write(Files.file_to_string("/proc/self/status") ?
              (tab(find("VmHWM")), tab(upto(&digits)), tab(many(&digits))))""", """
        procedure twice(n) suspend n | n end""")
    total, kilobytes = map(int, done.stdout.split())
    assert total == sum(range(100001))
    assert kilobytes < 200 * 1024


def test_a_callback_may_keep_a_string_that_came_from_c_memory(lines):
    """Only a procedure's later calls take the quick way in."""
    keeper = "global kept\nprocedure keep(s) return put(kept, s) end"
    assert lines("kept := []; every 1 to 3 do lend_text(keep); every write(!kept)",
                 keeper) == ["lent"] * 3
