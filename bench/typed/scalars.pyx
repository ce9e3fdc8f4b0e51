cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int64_t


def hypotenuse(double a, double b, /):
    return sqrt(a * a + b * b)


@cython.final
@cython.freelist(16)
cdef class Total:
    cdef int64_t sum

    def add(self, int64_t n):
        self.sum += n
        return self.sum
