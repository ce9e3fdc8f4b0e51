"""Python's GIL and the runtime's lock together. Each test is a process, so a deadlock times out."""
import sys

import pytest
from harness import BUILD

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
        return work.output(sys.executable, "script.py", timeout=60,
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
        db.execute("select t_ticket() from t_span(1, 2)").fetchall()

with ThreadPoolExecutor(8) as pool:
    list(pool.map(work, range(8)))
print(tally.add(0), lib.ticket())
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


@pytest.mark.parametrize("target, printed", [
    ("lambda: lib.apply(block)", "Python is exiting"), ("block", "2")], ids=["inside", "outside"])
def test_a_finaliser_at_exit_never_waits_for_a_daemon_thread(python, target, printed):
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
""").startswith(printed)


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
