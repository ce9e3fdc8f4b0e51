"""mixture.py SPECIMEN EXTENSION SEED: threads take seeded random steps, and check each result.

A watchdog prints every thread's stack, and ends the process, if that deadlocks.
"""
import contextlib
import faulthandler
import gc
import os
import random
import signal
import sqlite3
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import tenon

THREADS, STEPS, WATCHDOG_SECONDS = 6, 150, 240
specimen, extension, seed = sys.argv[1:]
lib = tenon.load(specimen)
shared_tallies = [lib.tally() for _ in range(4)]
shared_iterators = [lib.span(1, 9) for _ in range(4)]

# SQLite cannot be used in a child that was forked while another thread had one of its mutexes.
# So a query takes one of these, and a fork takes both.
sqlite_locks = [threading.Lock(), threading.Lock()]


def connect():
    db = sqlite3.connect(":memory:")
    db.enable_load_extension(True)
    db.load_extension(extension)
    db.execute("select tenon_load(?, 't_')", [specimen]).fetchall()
    return db


def call(chance, depth):
    text = "x" * chance.randrange(9000)
    assert lib.same([text, [text]]) == [text, [text]]


def query(chance, depth):
    count = chance.randrange(1, 300)
    with chance.choice(sqlite_locks), contextlib.closing(connect()) as db:
        total, = db.execute("select sum(t_same(value)) from t_span(1, ?)", [count]).fetchone()
        assert total == count * (count + 1) // 2
        db.execute("select * from t_span(1, 9)").fetchone()


def call_back(chance, depth):
    text = str(chance.random()) * 99
    assert lib.apply(lambda given: step(chance, depth + 1) or given, text) == text


def generate(chance, depth):
    def results(count):
        for i in range(count):
            step(chance, depth + 1)
            yield str(i) * 50
    assert list(lib.results_of(results, 2)) == ["0" * 50, "1" * 50]
    assert next(lib.results_of(results, 2)) == "0" * 50


def wait_for_a_thread(chance, depth):
    with ThreadPoolExecutor(1) as pool:
        assert lib.apply(lambda: pool.submit(step, chance, depth + 1).result() or 1) == 1


def transact(chance, depth):
    db = tenon.load("sqlite").open(":memory:")
    db.define("twice", lambda x: step(chance, depth + 1) or db and 2 * x)
    assert db.transaction(lambda db: db.rows("select twice(21)")) == [[42]]


def close(chance, depth):
    place = chance.randrange(len(shared_tallies))
    try:
        shared_tallies[place].add(1)
        next(shared_iterators[place], None)
    except ValueError as error:
        assert error.number in (205, 219)
    if chance.random() < 0.5:
        shared_tallies[place].close()
        shared_iterators[place].close()
    shared_tallies[place], shared_iterators[place] = lib.tally(), lib.span(1, 9)


def leave_a_cycle(chance, depth):
    cycle = [lib.tally(), lib.span(1, 9)]
    next(cycle[1])
    cycle.append(lib.ballast(cycle.copy))


def collect(chance, depth):
    chance.choice([gc.collect, tenon.collect, tenon.collect])()


def fork(chance, depth):
    if chance.random() < 0.2:
        with sqlite_locks[0], sqlite_locks[1]:
            child = os.fork()
        if child == 0:
            try:
                signal.alarm(WATCHDOG_SECONDS)
                tenon.collect()
                os._exit(lib.apply(lambda: lib.tally(6).add(1)))
            finally:
                os._exit(1)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


SIMPLE = [call, query, close, leave_a_cycle, collect, fork]
NESTING = [call_back, generate, wait_for_a_thread, transact]


def step(chance, depth):
    chance.choice(SIMPLE + NESTING * (depth < 2))(chance, depth)


def work(number):
    chance = random.Random(f"{seed} {number}")
    barrier.wait()
    for _ in range(STEPS):
        step(chance, 0)


warnings.simplefilter("ignore", DeprecationWarning)  # Python's own, about forking with threads.
faulthandler.dump_traceback_later(WATCHDOG_SECONDS, exit=True)
sys.setswitchinterval(1e-4)
barrier = threading.Barrier(THREADS)
with ThreadPoolExecutor(THREADS) as workers:
    list(workers.map(work, range(THREADS)))
shared_tallies.clear()
shared_iterators.clear()
for _ in range(3):
    gc.collect()
    tenon.collect()
assert lib.unfinished() == 0
print("all cleaned up")
