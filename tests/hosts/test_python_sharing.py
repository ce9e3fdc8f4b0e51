"""Python's host shares short strs and fills dropped rows again. No program may be able to tell."""
import gc
import sys
import sysconfig
import tracemalloc

import pytest
from harness import python_host

tenon = python_host()
SHARES = not sysconfig.get_config_var("Py_GIL_DISABLED")


@pytest.fixture(scope="module")
def lib(module_work):
    return tenon.load(module_work.plugin("""
        function pair(int64_t i, bytes b[n]) returns (i int64_t, t text) pure parallel
            body { return row(i, string(n, b)); }
        end
        function repeated(bytes b[n], int times) returns text pure parallel
            body { while (times--) suspend string(n, b); fail; }
        end
        function rows(int64_t n) returns (i int64_t, x double, t text, b bytes) pure parallel
            body {
                for (int64_t i = 0; i < n; i++)
                    if (i % 3)
                        suspend row(i * 5000, i / 2.0, string(i % 7, "abcdefg"), string(1, "z"));
                    else
                        suspend row(i * 5000, nulldesc, nulldesc, string(0, ""));
                fail;
            }
        end"""))


def expected(n):
    return [(i * 5000, i / 2, "abcdefg"[:i % 7], b"z") if i % 3 else (i * 5000, None, None, b"")
            for i in range(n)]


def test_texts_that_differ_in_one_byte_or_in_size_stay_apart(lib):
    for size in range(20):
        plain = b"\0" * size
        for at in range(size):
            for byte in b"a", b"\xff":
                for text in plain, plain[:at] + byte + plain[at + 1:], plain[1:]:
                    decoded = text.decode(errors="surrogateescape")
                    assert list(lib.repeated(text, 20)) == [decoded] * 20


def test_a_recurring_text_is_shared_even_after_many_that_did_not_recur(lib):
    for i in range(1000):
        assert list(lib.repeated(b"once %d" % i, 1)) == [f"once {i}"]
    *_, one, other = lib.repeated("café".encode(), 10000)
    assert one == "café" and (one is other) == SHARES
    one += "s"
    assert list(lib.repeated("café".encode(), 2)) == [other, "café"]


@pytest.mark.parametrize("every", [1, 2, 3, 7])
def test_a_row_that_is_kept_never_changes(lib, every):
    kept = [row for i, row in enumerate(lib.rows(1000)) if i % every == 0]
    parts = [x for i, x, _, _ in lib.rows(1000) if i % every == 0]
    assert kept == expected(1000)[::every]
    assert parts == [x for i, x, _, _ in expected(1000) if i % every == 0]
    assert list(zip(lib.rows(99), lib.rows(99))) == list(zip(expected(99), expected(99)))


def test_a_row_has_its_own_hash(lib):
    assert list(map(hash, lib.rows(1000))) == list(map(hash, expected(1000)))


def test_a_large_row_is_released_as_soon_as_it_is_dropped(lib):
    text = b"x" * 1_000_000
    tracemalloc.start()
    try:
        sizes = [len(lib.pair(1, each)[1]) for each in (b"a", b"b", text)]
        assert sizes == [1, 1, len(text)] and tracemalloc.get_traced_memory()[0] < len(text) / 2
    finally:
        tracemalloc.stop()


def test_a_collection_in_the_middle_of_a_step_may_use_the_generator(lib):
    def step(phase, _):
        try:
            taken.append(next(generator, None))
        except ValueError as error:
            assert sys.version_info < (3, 12) and "already running" in str(error)

    taken, generator, thresholds = [], lib.rows(20000), gc.get_threshold()
    gc.callbacks.append(step)
    gc.set_threshold(5)
    try:
        for row in generator:
            taken.append(row)
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(step)
    assert sorted(filter(None, taken)) == expected(20000)
