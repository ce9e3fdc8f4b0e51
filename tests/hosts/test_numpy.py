"""NumPy's values, as arguments from Python."""
import numpy
import pytest
from harness import python_host

tenon = python_host()


def test_numpy_values_pass_as_what_they_hold(specimen):
    lib = tenon.load(specimen)
    fields = numpy.array([(1, 2.5), (3, 4.5)], "i1,f8")
    sent = [numpy.False_, numpy.uint64(2 ** 64 - 1), numpy.float32(.5), numpy.longdouble(.25),
            numpy.arange(4).reshape(2, 2).T, fields["f1"], numpy.array(7), numpy.array([1], ">i4")]
    assert repr(lib.same(sent)) == repr(
        [False, 2 ** 64 - 1, .5, .25, [[0, 2], [1, 3]], [2.5, 4.5], 7, [1]])
    assert [lib.toggle(numpy.False_), lib.toggle(numpy.True_)] == ["off", "on"]
    assert lib.plus(numpy.True_, numpy.False_) == 1


@pytest.mark.parametrize("value", [
    numpy.complex64(1j), numpy.array([1j]), numpy.datetime64(1, "ns"), numpy.array([1], "m8[ns]")])
def test_a_value_with_no_counterpart_is_refused(specimen, value):
    with pytest.raises(TypeError, match="same: argument 'x': cannot pass"):
        tenon.load(specimen).same(value)
