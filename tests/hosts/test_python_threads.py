"""Python's GIL and the runtime's lock together. Each test is a process, so a deadlock times out."""
from pathlib import Path

import pytest
from harness import BUILD, PYTHON

WAITER = """
static volatile int raised;

function raise_flag() body { raised = 1; fail; } end

function await_flag()
    body {
        unlocked { while (!raised) usleep(1000); }
        return yesdesc;
    }
end
"""


@pytest.fixture
def python(work, specimen):
    def run(script):
        work.write("script.py", f"import tenon\nlib = tenon.load({str(specimen)!r})\n{script}")
        return work.output(PYTHON, "script.py", timeout=60,
                           env={"PYTHONPATH": str(BUILD / "lib/python")})
    return run


def test_other_threads_run_during_an_unlocked_region(work, python):
    work.plugin(WAITER, name="waiter")
    assert python("""
import threading
waiter = tenon.load("./waiter.so")
threading.Timer(0.02, waiter.raise_flag).start()
print(waiter.await_flag())
""") == "True\n"


def test_each_thread_gets_the_exception_of_its_own_callback(work, python):
    work.plugin("""
        static int arrived;
        function both(f)
            body {
                struct descrip result;
                call_value(&f, 0, NULL, &result);
                __atomic_add_fetch(&arrived, 1, __ATOMIC_SEQ_CST);
                unlocked { while (__atomic_load_n(&arrived, __ATOMIC_SEQ_CST) < 2) usleep(1000); }
                runerr(0);
            }
        end
    """, name="meeting")
    assert python("""
from concurrent.futures import ThreadPoolExecutor
both = tenon.load("./meeting.so").both
with ThreadPoolExecutor(2) as pool:
    calls = [pool.submit(both, f) for f in (lambda: 1 / 0, lambda: {}[1])]
    print(*(type(call.exception()) for call in calls))
""") == "<class 'ZeroDivisionError'> <class 'KeyError'>\n"


def test_an_exception_comes_out_whole_from_a_callback_on_a_thread_of_cs(python):
    assert python("""
ffi = tenon.load("ffi")
create = ffi.load(None, "int pthread_create(size_t *, void *, void *(*)(void *), void *)")
join = ffi.load(None, "int pthread_join(size_t, void *)")
thread = ffi.cell("size_t")
try:
    create(thread, None, ffi.callback("void *(*)(void *)", lambda _: {}["far"]), None)
    join(thread.get(), None)
except KeyError as error:
    print(error)
""") == "'far'\n"


def test_a_fatal_error_in_a_cleanup_still_lets_go_of_the_handles(work, python):
    work.plugin("""
        static int cleaned;
        handle Log { int lines; } cleanup { cleaned++; } end
        function new_log() returns Log parallel body { Log it = new Log; return handle(it); } end
        function Log_add(Log self) returns int parallel body { return ++self->lines; } end
        function Log_flush(Log self) body { fail; } cleanup { ffatalerr("disk full"); } end
        function Log_tail(Log self) body { suspend onedesc; fail; }
            cleanup { ffatalerr("disk full"); }
        end
        function cleanups() returns int body { return cleaned; } end
    """, name="logs")
    assert python("""
from concurrent.futures import ThreadPoolExecutor
logs = tenon.load("./logs.so")
with logs.new_log() as log, ThreadPoolExecutor(1) as pool:
    for use in log.flush, lambda: list(log.tail()):
        try:
            use()
        except tenon.Error as error:
            print("disk full" in str(error), pool.submit(log.add).result())
print(logs.cleanups())
""") == "True 1\nTrue 2\n1\n"


def test_threads_share_plugins_and_handles_with_the_sqlite_host(python, specimen):
    assert python(f"""
import sqlite3, time
from concurrent.futures import ThreadPoolExecutor
tally = lib.tally()

def slow_one(text):
    time.sleep(0)  # Gives up the GIL while this thread has the runtime.
    return len(text) // 5000

def work(_):
    db = sqlite3.connect(":memory:")
    db.enable_load_extension(True)
    db.load_extension({str(BUILD / "lib/tenon_sqlite")!r})
    db.execute("select tenon_load(?, 't_')", [lib.__file__])
    for _ in range(200):
        tally.add(lib.apply(slow_one, "x" * 5000))
        db.execute("select t_serial() from t_span(1, 2)").fetchall()

with ThreadPoolExecutor(8) as pool:
    list(pool.map(work, range(8)))
print(tally.add(0), lib.serial())
""") == "1600 3201\n"


def test_a_deep_value_does_not_overflow_a_small_stack(python):
    assert python("""
import threading
def copy(function, argument):
    function(argument)
    print("survived")
deep = lib.nest(1000)
threading.stack_size(64 << 10)
for call in (lib.same, deep), (lib.nest, 1000):
    thread = threading.Thread(target=copy, args=call)
    thread.start()
    thread.join()
""") == "survived\n" * 2


def test_python_exits_while_a_daemon_thread_is_in_a_callback(python):
    assert python("""
import threading, time
numbers = lib.span(1, 9)
next(numbers)
inside = threading.Event()
threading.Thread(target=lib.apply, args=[lambda: inside.set() or time.sleep(99)],
                 daemon=True).start()
print(inside.wait())
""") == "True\n"


@pytest.mark.parametrize("target", ["lambda: lib.apply(block)", "block"], ids=["inside", "outside"])
def test_a_finaliser_at_exit_never_waits_for_a_daemon_thread(python, target):
    assert python(f"""
import os, threading, time
class Last:
    def __del__(self, plus=lib.plus, write=os.write):
        try:
            write(1, str(plus(1)).encode())
        except RuntimeError as error:
            write(1, str(error).encode())
time.last = Last()
inside = threading.Event()
block = lambda: inside.set() or time.sleep(99)
threading.Thread(target={target}, daemon=True).start()
inside.wait()
""") == "2"


def test_a_subinterpreter_is_refused(python):
    assert "main interpreter" in python("""
import _testcapi
_testcapi.run_in_subinterp('''
try:
    import tenon
    tenon.load("zlib")
except ImportError as error:
    print(error, flush=True)
''')
""")


def test_functions_run_on_a_dask_cluster(python):
    assert python("""
from distributed import Client
if __name__ == "__main__":
    with Client(n_workers=1, processes=True, host="127.0.0.1", dashboard_address=None) as client:
        print(client.gather(client.map(lib.plus, range(4), b=10)))
""") == "[10, 11, 12, 13]\n"


def test_a_callback_may_wait_for_threads_and_processes_that_call_plugins(python):
    assert python("""
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
def spread(kind):
    with kind(2) as pool:
        yield sum(pool.map(lib.plus, range(10)))
if __name__ == "__main__":
    for kind in ThreadPoolExecutor, ProcessPoolExecutor:
        print(lib.apply(lambda: spread(kind)))
""") == "55\n55\n"


def test_a_callback_may_wait_for_a_thread_that_frees_an_iterator(python):
    assert python("""
import gc, threading
cycle = [lib.span(1, 9)]
next(cycle[0])
cycle.append(cycle)
def work():
    global cycle
    del cycle
    thread = threading.Thread(target=gc.collect)
    thread.start()
    thread.join()
    return lib.unfinished()
print(lib.apply(work))
""") == "0\n"


def test_a_finaliser_does_not_wait_for_a_thread_that_has_the_lock(work, python):
    work.plugin("""
function hog(C_integer started, C_integer finish)
    body {
        char byte = 0;
        return C_integer write(started, &byte, 1) + read(finish, &byte, 1);
    }
end
""", name="hog")
    assert python(f"""
import os, sqlite3, threading
(has_started, start), (finish, may_finish) = os.pipe(), os.pipe()
db = sqlite3.connect(":memory:", check_same_thread=False)
db.enable_load_extension(True)
db.load_extension({str(BUILD / "lib/tenon_sqlite")!r})
db.execute("select tenon_load('./hog.so')")
held = [lib.tally(), lib.span(1, 9)]
next(held[1])
thread = threading.Thread(target=db.execute, args=("select hog(?, ?)", (start, finish)))
thread.start()
os.read(has_started, 1)
del held
os.write(may_finish, b"x")
thread.join()
print(lib.unfinished())
""") == "0\n"


@pytest.mark.unsanitized("greenlet copies stacks, with their red zones")
def test_greenlets_switch_inside_callbacks(python):
    assert python("""
import greenlet
ffi, words = tenon.load("ffi"), tenon.load("regex").compile(r"\\w+")
qsort = ffi.load(None, "void qsort(void *, size_t, size_t, int (*)(const char *, const char *))")
def switching(function):
    def callback(*args):
        greenlet.getcurrent().parent.switch()
        tenon.collect()
        lib.same("?" * 3000)
        return function(*args)
    return callback
def job(n):
    text = " ".join(chr(97 + n) * 2000 for _ in range(3 + n))
    for _ in range(20):
        assert words.replace(text, switching(str.upper)) == text.upper()
        assert lib.apply(switching(len), text) == len(text)
        qsort(ffi.buffer("tenon" * n), 5 * n, 1, switching(lambda a, b: ord(a[0]) - ord(b[0])))
    print("right")
jobs = [greenlet.greenlet(job) for _ in range(3)]
while not all(job.dead for job in jobs):
    for n, each in enumerate(jobs):
        each.switch(n + 1)
""") == "right\n" * 3


def test_threads_share_a_connection_beside_one_that_calls_the_plugin(python):
    assert python(f"""
import sqlite3, threading
db = sqlite3.connect(":memory:", check_same_thread=False)
db.enable_load_extension(True)
db.load_extension({str(BUILD / "lib/tenon_sqlite")!r})
db.execute("select tenon_load(?, 't_')", [lib.__file__]).fetchall()
sums = set()
def query(i):
    for _ in range(200):
        rows = db.execute(f"select sum(t_same(value)), {{i}} from t_span(1, ?)", [200]).fetchall()
        sums.add(rows[0][0])
threads = [threading.Thread(target=query, args=[i]) for i in range(2)]
for thread in threads:
    thread.start()
while any(thread.is_alive() for thread in threads):
    lib.same(1)
print(sums)
""") == "{20100}\n"


@pytest.mark.parametrize("seed", range(3))
def test_a_seeded_mixture_of_everything(work, specimen, seed):
    assert work.output(PYTHON, Path(__file__).with_name("mixture.py"), specimen,
                       BUILD / "lib/tenon_sqlite", str(seed), timeout=300,
                       env={"PYTHONPATH": str(BUILD / "lib/python")}) == "all cleaned up\n"


def test_a_deep_argument_is_refused_on_a_small_stack(python):
    assert python("""
import contextlib, threading
deep = []
for _ in range(990):
    deep = [deep]
def refuse():
    with contextlib.suppress(RecursionError, TypeError):
        tenon.load("zlib").crc32(deep)
    print("survived")
threading.stack_size(80 << 10)
threading.Thread(target=refuse).start()
""") == "survived\n"
