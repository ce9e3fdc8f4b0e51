import numpy

from libc.stdint cimport int64_t


def poly(const double[::1] x):
    result = numpy.empty(x.shape[0])
    cdef double[::1] out = result
    cdef Py_ssize_t i
    with nogil:
        for i in range(x.shape[0]):
            out[i] = x[i] * x[i] + 1
    return result


def collatz(const int64_t[::1] starts):
    result = numpy.empty(starts.shape[0], numpy.int64)
    cdef int64_t[::1] out = result
    cdef int64_t n, steps
    cdef Py_ssize_t i
    with nogil:
        for i in range(starts.shape[0]):
            n, steps = starts[i], 0
            while n > 1:
                n = 3 * n + 1 if n & 1 else n >> 1
                steps += 1
            out[i] = steps
    return result


def count_to(int64_t n):
    cdef int64_t i
    for i in range(1, n + 1):
        yield i
