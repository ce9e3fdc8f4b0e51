"""Typed functions from Python: buffers, results, handles' roles, aggregates and the GIL."""
import array
import decimal
import errno
import fractions
import gc
import inspect
import mmap
import os
import pathlib
import pickle
import pydoc
import shutil
import struct
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from harness import BUILD, SOURCE, conda, python_host

tenon = python_host()
PYTHONPATH = {"PYTHONPATH": str(BUILD / "lib/python")}


@pytest.fixture
def lib(borrowing):
    library = tenon.load(borrowing)
    library.cleanups_since()
    return library


@pytest.fixture
def types(edges):
    return tenon.load(edges)


def test_results_have_pythons_types(types, lib):
    assert types.negated(False) is True and types.negated(on=True) is False
    assert types.same_bytes("a") == b"a" and types.same_text(pathlib.PurePath("a")) == "a"
    assert (types.ANSWER, types.GREETING) == (42, "hello")
    assert list(lib.each(b"ab")) == [(0, 97), (1, 98)]
    assert list(types.words(shortest=2, s="a bc")) == ["bc"]


def test_quick_calls_give_every_integer_back(types):
    numbers = [*range(-300, 300), 2 ** 30, 2 ** 63 - 1, -2 ** 63] * 3
    assert [types.i64(n) for n in numbers] == numbers


def test_a_result_that_is_kept_never_changes(types):
    """The host gives a new value to a number that nothing else refers to."""
    for function, values in (types.i64, range(2 ** 30 - 500, 2 ** 30 + 500)), (
            types.f64, [n / 7 for n in range(1000)]):
        for every in 1, 2, 3, 5, 8:
            kept = {result: value for at, value in enumerate(values)
                    if (result := function(value)) == value and at % every == 0}
            assert [*kept] == [*kept.values()] == [*values[::every]]


@pytest.mark.parametrize("size", [0, 1, 127, 128, 129, 512, 513, 5000])
def test_a_list_or_tuple_of_any_length_is_packed(types, size):
    items = [(n * 37) % 600 - 300 for n in range(size)]
    for _ in range(20):
        assert types.total(items) == types.total(tuple(items)) == sum(items)
    assert types.dot(items, [0.5] * size) == sum(items) / 2
    assert types.total([*items, True, fractions.Fraction(2)]) == sum(items) + 3
    with pytest.raises(TypeError, match=f"32768 at index {size}"):
        types.total([*items, 2 ** 15])


def test_a_number_of_another_type_is_taken_only_if_it_is_exact(types):
    assert types.f64(2 ** 70) == 2.0 ** 70 and types.i8(True) == 1
    assert types.i8(decimal.Decimal(3)) == 3 and types.f64(fractions.Fraction(1, 4)) == 0.25
    for inexact in (decimal.Decimal("0.1"), fractions.Fraction(1, 3), 1j):
        with pytest.raises(TypeError, match="must be a number, not a"):
            types.f64(inexact)


@pytest.mark.parametrize("name, argument, kind, says", [
    ("i64", 2 ** 70, OverflowError, "'n' must be an int, not one too large"),
    ("f64", 2 ** 70 + 1, OverflowError, "not one too large"),
    ("u8", -1, OverflowError, "an int from 0 to 255, not -1"),
    ("i8", {}, TypeError, "must be an int, not a dict"),
    ("i8", "1", TypeError, 'must be an int, not "1"'),
    ("negated", None, TypeError, "must be a bool, not None"),
    ("size", "\udcff", ValueError, "must be a str, not one with a lone surrogate"),
    ("size", b"\xff", ValueError, "not bytes that are not UTF-8"),
    ("hex", [1], TypeError, "a bytes-like object, not a list"),
    ("total", [1, "x"], TypeError, 'not one that has "x" at index 1'),
    ("total", "ab", TypeError, "an array of int16_t")], ids=ascii)
def test_a_wrong_argument_is_named_in_pythons_words(types, name, argument, kind, says):
    with pytest.raises(kind, match=f"{name}: argument .*{says}") as raised:
        getattr(types, name)(argument)
    assert isinstance(raised.value, tenon.Error)


def test_a_failure_with_an_errno_is_that_oserror_too(types):
    with pytest.raises(FileNotFoundError) as raised:
        types.missing()
    for failure in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert isinstance(failure, tenon.Failure) and failure.errno == errno.ENOENT
        assert failure.reason.startswith("No such file")


def test_buffers_are_borrowed(lib):
    import numpy
    for buffer in (b"abcdefgh", bytearray(8), mmap.mmap(-1, 8), array.array("d", [1]),
                   memoryview(bytes(24))[8:], numpy.zeros((2, 3))):
        place = numpy.frombuffer(buffer, "u1").ctypes.data
        assert lib.address(buffer) == lib.address_of(buffer) == place


def test_elements_are_converted_and_never_reinterpreted(types):
    import numpy
    numbers = numpy.arange(12, dtype="i2")
    unaligned = numpy.frombuffer(b"x" + numbers.tobytes(), "i2", offset=1)
    for same in (numbers[::-1], numbers.astype(">i2"), numbers.reshape(3, 4).T, unaligned,
                 *map(numbers.astype, ("u1", "i8", "f2", "f8", "O")), range(12), list(numbers),
                 array.array("B", range(12)), numpy.ma.array(numbers), numbers.data.cast("B")):
        assert types.total(same) == 66
    assert list(types.doubled(numbers.reshape(3, 4)[:2, ::2].T)) == [0, 8, 4, 12]
    assert types.hex(numbers[:4:2]) == numbers[:4:2].tobytes().hex()
    for unfit in (numbers / 2, numbers * 1j, numbers.astype("M8[ns]"), numbers[0],
                  numpy.ma.masked_equal(numbers, 3), numpy.array([40000])):
        with pytest.raises(TypeError, match="must be an array of int16_t"):
            types.total(unfit)


def test_an_array_is_written_in_place_or_refused(lib):
    import numpy
    square = numpy.ones((2, 2))
    lib.scale(square, by=3)
    for unfit in (square.T, square[:, 0], square.astype("f4"), square.astype(">f8"), [1.0],
                  bytes(8), numpy.frombuffer(bytearray(9), offset=1), square.data.toreadonly()):
        with pytest.raises(TypeError, match="written in place"):
            lib.scale(unfit)
    assert square.tolist() == [[3, 3], [3, 3]]


@pytest.mark.parametrize("size", [0, 3, 1000])
def test_an_array_result_is_a_sequence_and_a_typed_buffer(lib, size):
    import numpy
    ramp = lib.ramp(size)
    view = numpy.asarray(ramp)
    assert view.dtype == "int64" and numpy.shares_memory(view, numpy.asarray(ramp)) == (size > 0)
    assert ramp.tolist() == list(ramp) == list(range(size)) and len(ramp) == size
    assert pickle.loads(pickle.dumps(ramp)) == ramp and f"Array of {size}" in repr(ramp)
    assert size == 0 or ramp[-1] == size - 1


@pytest.mark.parametrize("room, size", [(9, 1), (10 ** 6, 0), (10 ** 6, 10 ** 5), (10 ** 5,) * 2])
def test_bytes_may_be_shorter_than_their_room(lib, room, size):
    assert {lib.filled(room, size)} == {b"x" * size}


@pytest.mark.unsanitized("it holds freed memory back")
@pytest.mark.parametrize("call", ["filled(2 * 10 ** 8, 10 ** 8)", "ramp(10 ** 8 // 8)"])
@pytest.mark.posix
def test_a_large_result_is_held_once(borrowing, work, call):
    grown = work.output(sys.executable, "-c", f"""if True:
        import re, tenon
        lib = tenon.load("{borrowing}")
        peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
        before = peak()
        result = lib.{call}
        print(peak() - before)""", env=PYTHONPATH)
    assert 90 < int(grown) / 1000 < 105


@pytest.mark.parametrize("parallel", [True, False])
@pytest.mark.parametrize("ending", [list, lambda results: results.close(), None])
def test_a_generator_holds_its_buffer_until_it_ends(lib, parallel, ending):
    def start(buffer):
        return lib.each(buffer) if parallel else lib.each_through(buffer, abs)

    growing, mapped, view = bytearray(b"abc"), mmap.mmap(-1, 3), memoryview(bytearray(3))
    for buffer, change in ((growing, growing.clear), (mapped, mapped.close), (view, view.release)):
        results = start(buffer)
        for _ in range(2):
            with pytest.raises(BufferError):
                change()
            next(results)
        if ending:
            ending(results)
        else:
            del results
        change()
    assert lib.cleanups_since() == ord("c")

    results = start(bytes(range(200)) * 5000)
    gc.collect()
    assert next(results) in (0, (0, 0))


@pytest.mark.parametrize("code, values", [("?", [True, False]), ("b", [-128, 127]),
                                          ("I", [0, 2 ** 32 - 1]), ("f", [0.5, -2.0])])
def test_an_array_is_indexed_from_either_end(code, values):
    made = tenon.Array(code, struct.pack(f"2{code}", *values))
    assert repr([made[0], made[1], made[-2], made[-1]]) == repr(values * 2)
    for index in 2, -3, 2 ** 70:
        with pytest.raises(IndexError):
            made[index]


def test_a_typed_function_is_a_callback_and_takes_one(lib, types):
    assert list(lib.each_through(b"\1\2", types.i8)) == [1, 2]
    assert list(lib.each_through(b"\1\2", lib.upto)) == [0, 0, 1]
    results = lib.each_through(b"a", lambda _: next(results))
    with pytest.raises(ValueError, match="already running"):
        next(results)


@pytest.mark.exact
def test_a_cycle_through_a_typed_generator_is_collected(lib):
    class Owner:
        def same(self, n):
            return n

    owner = Owner()
    owner.results = lib.each_through(b"\1\2", owner.same)
    next(owner.results)
    alive = weakref.ref(owner)
    del owner
    gc.collect(), gc.collect()
    assert lib.cleanups_since() == 2 and alive() is None


def test_a_handle_feels_native(lib):
    squares = lib.Squares(count=4)
    assert (len(squares), list(squares), squares.last) == (4, [0, 1, 4, 9], 9)
    assert (squares[1], squares[-1], 4 in squares, next(reversed(squares))) == (1, 9, True, 9)
    for index in (4, -5, 256, 2 ** 70):
        with pytest.raises(IndexError):
            squares[index]
    with pytest.raises(AttributeError):
        squares.last = 1
    assert {squares, squares.grow(by=2), squares.old_style(), squares.grow()} == {squares}
    with squares:
        assert len(squares) == 7
    with pytest.raises(ValueError, match="closed"):
        len(squares)


def test_a_missing_key_is_not_a_null_member(lib):
    lengths = lib.Lengths()
    assert (lengths["a"], lengths[""], "" in lengths, "long" in lengths) == (1, None, True, False)
    with pytest.raises(KeyError, match="long"):
        lengths["long"]


def test_a_counted_handle_is_cleaned_up_as_it_is_dropped(lib):
    for _ in range(1000):
        results = iter(lib.Squares())
        assert (next(results), lib.cleanups_since()) == (0, 0)
        del results
        assert lib.cleanups_since() == 1


def test_a_handle_of_another_class_is_refused_after_quick_calls(types, lib):
    for n in range(100):
        assert types.Box_opened(types.box(n)) == n
    for _ in range(2):
        with pytest.raises(TypeError, match="Box"):
            types.Box_opened(lib.Squares())


@pytest.mark.unsanitized("it holds freed memory back")
@pytest.mark.posix
@pytest.mark.parametrize("drop, count", [("lib.hoard(1)", 1_000_000),
                                         ("cycle = [lib.hoard(1 << 20)]; cycle += [cycle]", 1000)])
def test_dropped_handles_of_a_megabyte_take_flat_memory(borrowing, work, drop, count):
    script = f"""if True:
        import resource, tenon
        lib = tenon.load({str(borrowing)!r})
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        for _ in range({count}):
            {drop}
        print(*(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))"""
    assert int(work.output(sys.executable, "-c", script, env=PYTHONPATH)) < 150 << 10


def test_an_aggregate_takes_iterables_and_arrays(lib):
    import numpy
    for column in ([1, 2, 6], iter((1, 2, 6)), numpy.array([1, 0, 2, 0, 6])[::2], b"\1\2\6"):
        assert lib.mean(column) == 3
    for make in (list, numpy.array):
        assert lib.mean(make([1, 4]), weight=make([2, 1])) == lib.mean(make([1, 3]), 5) == 2
        assert lib.mean(make([])) is None
        with pytest.raises(ValueError, match="'x' and 'weight' must have the same length"):
            lib.mean(make([1]), make([1, 2]))
    assert lib.gathered(x for x in ("a", [1])) == ["a", [1]]
    for wrong in (1, [1, "x"], [None]):
        with pytest.raises(TypeError, match="mean"):
            lib.mean(wrong)
    with pytest.raises(ZeroDivisionError):
        lib.mean(1 / x for x in (1, 0))


def test_help_shows_the_types(lib, types):
    assert "dot(a: Array[float], b: Array[float]) -> float" in pydoc.render_doc(types.dot)
    assert "(s: str, shortest: int = 1) -> Generator[str]" in types.words.__doc__
    assert str(inspect.signature(types.truth)) == "(on=True)"
    assert str(inspect.signature(lib.Squares)) == "(count=3)"
    assert lib.Squares.last.__doc__ == "int: The greatest."


@pytest.mark.posix
def test_a_call_that_blocks_after_many_quick_ones_lets_other_threads_run(lib):
    reading, writing = os.pipe()
    os.write(writing, b"a" * 1000)
    threading.Timer(0.1, os.write, (writing, b"b")).start()
    assert bytes(lib.receive(reading) for _ in range(1001)).endswith(b"ab")
    os.close(reading), os.close(writing)


@pytest.mark.parametrize("tries", [60_000, -60_000])
def test_a_pure_call_that_is_larger_than_the_quick_ones_releases_the_gil(lib, tries):
    flag = bytearray(1)
    assert not any(lib.await_flag(flag, 0) for _ in range(1000))
    threading.Timer(0.05, flag.__setitem__, (0, 1)).start()
    assert lib.await_flag(flag, tries)


def test_threads_that_share_an_iterator_get_each_result_once(lib):
    with ThreadPoolExecutor(4) as pool:
        for results, count in ((lib.upto(200, nap=20), 200), (lib.upto(50_000), 50_000),
                               (lib.each_through(bytes(range(200)), abs), 200)):
            assert sorted(sum(pool.map(list, [results] * 4), [])) == list(range(count))


@pytest.mark.newest
def test_a_free_threaded_python_keeps_its_gil_off(borrowing, specimen, work):
    said = work.output(conda("free-threaded") / "bin/python", SOURCE / "tests/hosts/unbound.py",
                       borrowing, specimen, env=PYTHONPATH)
    assert said.strip() == "GIL: False"


@pytest.mark.newest
def test_a_free_threaded_python_with_no_build_for_it_is_refused_cleanly(work):
    shutil.copytree(BUILD / "lib/python/tenon", work.path / "tenon",
                    ignore=shutil.ignore_patterns("*.cpython-*"))
    done = work.run(conda("free-threaded") / "bin/python", "-c", "import tenon")
    assert done.returncode == 1 and "ImportError: tenon needs" in done.stderr


def test_a_class_takes_its_arguments_alike_however_it_is_called(lib):
    for make in (lib.Squares, lambda *args, **named: type.__call__(lib.Squares, *args, **named)):
        for _ in range(20):  # The first calls are timed, and take another path.
            assert [len(made) for made in (make(), make(5), make(count=6))] == [3, 5, 6]
        with pytest.raises(TypeError, match="unexpected keyword argument 'size'"):
            make(size=1)
        with pytest.raises(TypeError, match="at most 1"):
            make(1, 2)


def test_a_class_calls_an_init_or_a_new_that_is_put_on_it(lib, borrowing, work):
    with mock.patch.object(lib.Squares, "__init__", return_value=None) as init:
        assert (len(lib.Squares(4)), len(lib.Squares(count=5))) == (4, 5)
    assert init.call_args_list == [mock.call(4), mock.call(count=5)]
    assert len(lib.Squares(2)) == 2
    assert work.output(sys.executable, "-c", f"""if True:
        import tenon
        Squares = tenon.load({str(borrowing)!r}).Squares
        Squares.__new__ = lambda cls, *args, **named: (args, named)
        print(Squares(1, 2, x=3))""", env=PYTHONPATH) == "((1, 2), {'x': 3})\n"
