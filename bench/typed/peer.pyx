include "scalars.pyx"


def add(int64_t a, int64_t b, /):
    return a + b


def count_to(int64_t n):
    cdef int64_t i
    for i in range(1, n + 1):
        yield i


def dot(const float[::1] a, const float[::1] b, /):
    cdef double total = 0
    cdef Py_ssize_t i
    if a.shape[0] != b.shape[0]:
        raise ValueError("the lengths differ")
    for i in range(a.shape[0]):
        total += a[i] * b[i]
    return total
