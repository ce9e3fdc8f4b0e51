"""Elementwise functions as ufuncs, and generators drained into arrays."""
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import dask.array
import numpy
import pytest
from harness import BUILD, python_host

tenon = python_host()
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
TWINS = ["count_parallel", "count_locked"]


@pytest.fixture(scope="module")
def lib(columns):
    return tenon.load(columns)


def test_arrays_broadcast_and_defaults_apply(lib):
    x = numpy.arange(5000.0)
    assert (lib.line(x) == 2 * x).all() and (lib.line(x[::-3], None, 1) == 2 * x[::-3] + 1).all()
    assert (lib.line(offset=x.astype(">i2"), x=3) == x + 6).all()
    assert lib.line(x[:2, None], x[:3]).tolist() == [[0, 0, 0], [0, 1, 2]]
    assert lib.line(x[:0]).shape == (0,) and type(lib.line(1)) is float
    assert numpy.isnan(lib.line(x, 1, x * numpy.nan)).all()
    half, odd = lib.split(numpy.array([3, 2 ** 64 - 2], "u8"), up=True)
    assert (half.tolist(), odd.tolist(), odd.dtype) == ([2, 2 ** 63 - 1], [True, False], bool)


def test_out_and_where_are_numpys(lib):
    n, out = numpy.array([0, 2, 4]), numpy.zeros(3)
    assert lib.inverse(n, where=n > 0, out=out) is out and out.tolist() == [0, .5, .25]
    assert lib.line(out, out=out).tolist() == [0, 1, .5]
    assert lib.line(1, out=out).tolist() == [2, 2, 2]
    with pytest.raises(TypeError, match="'out' of int8 cannot hold every int64"):
        lib.larger(n, 300, out=numpy.zeros(3, "i1"))


def test_the_ufunc_itself_has_numpys_methods(lib):
    larger, n = tenon.ufunc(lib.larger), numpy.arange(9000) * 7919 % 9001
    assert isinstance(larger, numpy.ufunc) and larger is tenon.ufunc(lib.larger)
    assert larger.reduce(n) == n.max() and larger.outer(n[:2], n[:2]).shape == (2, 2)
    assert (larger.accumulate(n) == numpy.maximum.accumulate(n)).all()
    with pytest.raises(OverflowError):
        larger.reduce(n << 30)
    with pytest.raises(TypeError, match="pure parallel"):
        tenon.ufunc(lib.take_cleanups)


@pytest.mark.parametrize("name, last, others", [
    ("line", 2 ** 53 + 1, []), ("add", 256, [0]), ("add", -1, [0]), ("add", 1.5, [0]),
    ("add", 255, [1]), ("larger", 2 ** 31, [0]), ("split", -1, []), ("inverse", -2, []),
    ("inverse", -1, [])])
def test_an_element_raises_what_a_scalar_would(lib, name, last, others):
    function = getattr(lib, name)
    with pytest.raises((tenon.Error, tenon.Failure)) as scalar:
        function(last, *others)
    for many in numpy.array([1] * 5000 + [last]), numpy.full((9000, 4), last)[:, ::3]:
        with pytest.raises(scalar.type) as raised:
            function(many, *others)
        assert str(raised.value) == str(scalar.value)


def test_what_has_no_counterpart_is_refused(lib):
    with pytest.raises(tenon.Failure, match="inverse.*no result"):
        lib.inverse(numpy.arange(3))
    with pytest.raises(OverflowError, match="offset"):
        lib.line(numpy.ones(2), offset=1e39)
    for wrong in numpy.array([1j]), numpy.array(["1"]), numpy.ones(1, numpy.longdouble), [1]:
        with pytest.raises(TypeError):
            lib.line(wrong)
    with pytest.raises(TypeError, match="missing its argument 'b'"):
        lib.add(numpy.ones(2, "u1"))


def test_a_loop_releases_the_gil(lib):
    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(lib.meet, numpy.ones((2, 1000), "i4"))).sum() == 2000


def test_dask_stays_lazy_and_can_send_the_function_away(lib, work):
    lazy = lib.line(dask.array.arange(10, chunks=3), offset=1)
    assert isinstance(lazy, dask.array.Array) and lazy.sum().compute() == 100
    work.write("task", pickle.dumps((lazy, numpy.add)))
    script = "import pickle; print(pickle.load(open('task', 'rb'))[0].sum().compute())"
    assert work.output(sys.executable, "-c", script,
                       env={"PYTHONPATH": str(BUILD / "lib/python")}) == "100.0\n"


def test_numpy_is_not_imported_for_scalars(columns, work):
    script = f"import sys, tenon; tenon.load('{columns}').line(1); print('numpy' in sys.modules)"
    assert work.output(sys.executable, "-c", script,
                       env={"PYTHONPATH": str(BUILD / "lib/python")}) == "False\n"


@pytest.mark.parametrize("name", TWINS)
def test_asarray_drains_a_generator(lib, name):
    for n in 0, 1, 3_000_000:
        drained = numpy.asarray(getattr(lib, name)(n))
        assert drained.dtype == "i8" and numpy.array_equal(drained, numpy.arange(n))
    begun = getattr(lib, name)(3)
    assert next(begun) == 0 and numpy.array(begun, float).tolist() == [1, 2] and list(begun) == []
    assert drained.flags.writeable and lib.line(getattr(lib, name)(2)).tolist() == [0, 2]


def test_an_int_too_large_for_a_c_integer_is_an_overflow(lib):
    with pytest.raises(OverflowError, match="not one too large"):
        lib.inverse(2 ** 80)


@pytest.mark.parametrize("name", TWINS)
def test_draining_raises_what_iterating_would(lib, name):
    lib.take_cleanups()
    with pytest.raises(ValueError, match="offending value: 70000"):
        numpy.asarray(getattr(lib, name)(10 ** 6, 70000))
    with pytest.raises(tenon.Failure, match="worn out"):
        numpy.asarray(getattr(lib, name)(9, 5, True))
    assert lib.take_cleanups() == 2


def test_only_declared_numbers_are_drained(lib):
    assert numpy.asarray(lib.flags(4)).tolist() == [True, False, False, True]
    assert not hasattr(lib.gaps(), "__array__")
    assert not hasattr(lib.each(), "__array__") and hasattr(lib.each(), "__arrow_c_stream__")
    assert not hasattr(lib.undeclared(), "__arrow_c_stream__")


@pytest.mark.unsanitized("it limits the address space")
def test_draining_needs_little_more_address_space_than_the_array(columns, work):
    script = f"""if True:
        import numpy, resource, tenon
        lib = tenon.load('{columns}')
        with open("/proc/self/statm") as sizes:
            most = int(sizes.read().split()[0]) * resource.getpagesize() + (300 << 20)
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
        print(numpy.asarray(lib.count_parallel(10 ** 7))[-1])"""
    assert work.output(sys.executable, "-c", script,
                       env={"PYTHONPATH": str(BUILD / "lib/python")}) == "9999999\n"
