"""A callback that suspends is finished, or is an error. It is never left half done in silence."""
import pytest
from harness import BUILD, PYTHON

CALLERS = """
#begdef Caller(name, call)
function name(f)
    body {
        struct descrip result;
        int status = call(&f, 0, NULL, &result);
        if (status == Error)
            runerr(0);
        if (status == Failed)
            fail;
        return result;
    }
end
#enddef

Caller(one, call_value)
Caller(whole, call_to_end)

function endless() body { for (;;) suspend C_integer 7; } end
"""
SECOND_RESULT = "gave a second result"


@pytest.fixture
def callers(work):
    work.plugin(CALLERS, name="callers")
    return work


def test_python(callers):
    callers.write("script.py", f"""
import tenon, warnings
lib = tenon.load("./callers.so")
steps = []
def once():
    yield 1
    steps.append("finished")
def twice():
    try:
        yield from (1, 2)
    finally:
        steps.append("closed")
def gives_up():
    yield 1
    raise tenon.Failure("half way")
def fails():
    raise tenon.Failure()
async def coroutine(): return 1
async def asynchronous(): yield 1
def refusal(call, callback):
    try:
        call(callback)
    except Exception as error:
        return repr(error)

assert lib.one(once) == 1 and steps == ["finished"]
assert {SECOND_RESULT!r} in refusal(lib.one, twice) and steps == ["finished", "closed"]
assert lib.one(lib.endless) == 7
assert [lib.whole(f) for f in (lambda: 5, once, twice, lambda: iter([]), fails)] == [
    5, [1], [1, 2], [], None]
warnings.simplefilter("ignore")
for call in lib.one, lib.whole:
    assert "half way" in refusal(call, gives_up)
    assert "coroutine" in refusal(call, coroutine)
    assert "async_generator" in refusal(call, asynchronous)

ffi = tenon.load("ffi")
qsort = ffi.load(None, "void qsort(void *, size_t, size_t, int (*)(void))")
assert {SECOND_RESULT!r} in refusal(lambda f: qsort(ffi.buffer(2), 2, 1, f), twice)
print("ok")
""")
    assert callers.output(PYTHON, "script.py",
                          env={"PYTHONPATH": str(BUILD / "lib/python")}) == "ok\n"


def test_lua(callers):
    callers.write("script.lua", """
local lib = require("tenon").load("./callers.so")
local function work() coroutine.yield(1) return 2 end
print(lib.one(function() coroutine.yield(1) print("finished") end))
print(table.unpack(lib.whole(work)))
print(lib.whole(function() coroutine.yield() return nil, "half way" end))
local db = require("tenon").load("sqlite").open(":memory:")
local rows = lib.whole(function() return db:rows("values (1), (2)") end)
print(#rows, rows[2][1], #lib.whole(function() return db:rows("select 1 where 0") end))
print(pcall(lib.one, work))
""")
    printed = callers.output("lua5.4", "script.lua", env={"LUA_CPATH": f"{BUILD}/lib/lua/?.so"})
    assert printed.startswith("finished\n1\n1\t2\nnil\thalf way\n2\t2\t0\nfalse\t")
    assert SECOND_RESULT in printed


def test_icon_is_abandoned_after_one_result_as_its_own_expressions_would_leave_it(callers):
    callers.write("main.icn", """
import io, lang
procedure once(); suspend 1; write("finished"); end
procedure twice(); suspend 1 | 2; end
procedure main()
    write(Proc.load("./callers.so", "one")(once))
    every write(!Proc.load("./callers.so", "whole")(twice))
    write(Proc.load("./callers.so", "one")(twice))
end
""")
    assert callers.output("tenon", "run", "main.icn") == "1\n1\n2\n1\n"
