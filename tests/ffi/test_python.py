"""A host gets the FFI with no code of its own for it."""
import errno
import os

import pytest
from harness import python_host

pytestmark = pytest.mark.posix


@pytest.fixture
def ffi():
    return python_host().load("ffi")


def test_a_callbacks_exception_comes_out_of_c_as_itself(ffi):
    qsort = ffi.load(None, "void qsort(void *, size_t, size_t, int (*)(const int *, const int *))")
    numbers = ffi.array("int", [3, 1, 2])
    with pytest.raises(KeyError, match="mine"):
        qsort(numbers, 3, 4, lambda a, b: {}["mine"])
    qsort(numbers, 3, 4, lambda a, b: a.get() - b.get())
    assert numbers.get() == [1, 2, 3]


def test_a_prototype_names_the_parameters_and_is_the_doc(ffi):
    ldexp = ffi.load("libm.so.6", "extern double ldexp(double x,\n  int exp); // scales")
    assert ldexp(exp=3, x=0.5) == 4
    assert ldexp.__doc__ == "double ldexp(double x, int exp)"


def test_the_prototype_chooses_between_the_posix_and_gnu_functions(ffi):
    posix = ffi.load(None, "int strerror_r(int number, char *text, size_t size)")
    gnu = ffi.load(None, "char *strerror_r(int number, char *text, size_t size)")
    text = ffi.array("char", 100)
    assert posix(errno.ENOENT, text, 100) == 0
    assert text.string() == gnu(errno.ENOENT, text, 100) == os.strerror(errno.ENOENT)

    path = ffi.array("char", [*b"/usr/lib/", 0])
    assert ffi.load("libc.so.6", "char *basename(const char *path)")("/usr/lib/") == ""
    assert ffi.load("libc.so.6", "char *basename(char *path)")(path) == "lib"
