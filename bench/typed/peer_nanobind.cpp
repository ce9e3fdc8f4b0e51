// The functions of lib.r with nanobind. Its make_iterator() ends each loop with a C++ exception, so
// the generator has Python's own slots instead.
#include <cmath>
#include <cstdint>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

namespace nb = nanobind;

using Floats = nb::ndarray<const float, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

struct Count {
    int64_t at, last;
};

struct Total {
    int64_t sum = 0;
};

static PyObject *next_of(PyObject *self)
{
    Count *count = nb::inst_ptr<Count>(self);

    return count->at < count->last ? PyLong_FromLongLong(++count->at) : nullptr;
}

static double dot(const Floats &a, const Floats &b)
{
    double sum = 0;

    if (a.size() != b.size())
        throw nb::value_error("the lengths differ");
    for (size_t i = 0, n = a.size(); i < n; i++)
        sum += a.data()[i] * b.data()[i];
    return sum;
}

NB_MODULE(peer_nanobind, module)
{
    static PyType_Slot slots[] = {
        {Py_tp_iter, (void *)PyObject_SelfIter}, {Py_tp_iternext, (void *)next_of}, {}};

    nb::class_<Count>(module, "Count", nb::type_slots(slots));
    nb::class_<Total>(module, "Total").def(nb::init<>()).def("add", [](Total &self, int64_t n) {
        return self.sum += n;
    });
    module.def("add", [](int64_t a, int64_t b) { return a + b; });
    module.def("hypotenuse", [](double a, double b) { return std::sqrt(a * a + b * b); });
    module.def("count_to", [](int64_t n) { return Count{0, n}; });
    module.def("dot", dot);
}
