/* The workloads of lib.r as a hand-written CPython extension, using its fastest conventions. */
#include <Python.h>

/* Takes over `number`, which may be NULL with an error set. */
static int add_to(long *sum, PyObject *number)
{
    long n = number ? PyLong_AsLong(number) : 0;
    Py_XDECREF(number);
    *sum += n;
    return number && (n != -1 || !PyErr_Occurred());
}

static PyObject *sum_calls(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t argc)
{
    long n = argc == 2 ? PyLong_AsLong(args[1]) : 0, sum = 0;
    for (long i = 1, going = 1; going && i <= n; i++) {
        PyObject *argument = PyLong_FromLong(i);
        going = argument && add_to(&sum, PyObject_CallOneArg(args[0], argument));
        Py_XDECREF(argument);
    }
    return PyErr_Occurred() ? NULL : PyLong_FromLong(sum);
}

static PyObject *sum_results(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t argc)
{
    PyObject *results = argc == 2 ? PyObject_CallOneArg(args[0], args[1]) : NULL;
    long sum = 0;
    while (results && add_to(&sum, PyIter_Next(results)))
        continue;
    Py_XDECREF(results);
    return PyErr_Occurred() ? NULL : PyLong_FromLong(sum);
}

typedef struct {
    PyObject ob_base;
    long total;
} Box;

static long cleanups;

static void clean_up(PyObject *box)
{
    cleanups++;
    PyObject_Free(box);
}

static PyObject *add(Box *box, PyObject *n)
{
    return add_to(&box->total, Py_NewRef(n)) ? PyLong_FromLong(box->total) : NULL;
}

static PyMethodDef box_methods[] = {{"add", (PyCFunction)add, METH_O, NULL}, {0}};
static PyTypeObject box_type = {PyVarObject_HEAD_INIT(NULL, 0).tp_name = "Box",
                                .tp_basicsize = sizeof(Box), .tp_dealloc = clean_up,
                                .tp_methods = box_methods};

static PyObject *box(PyObject *Py_UNUSED(module), PyObject *n)
{
    long total = 0;
    Box *made = add_to(&total, Py_NewRef(n)) ? PyObject_New(Box, &box_type) : NULL;
    if (made)
        made->total = total;
    return (PyObject *)made;
}

static PyObject *total(PyObject *Py_UNUSED(module), PyObject *box)
{
    if (!Py_IS_TYPE(box, &box_type))
        return PyErr_Format(PyExc_TypeError, "Box expected");
    return PyLong_FromLong(((Box *)box)->total);
}

PyMODINIT_FUNC PyInit_peer_python(void)
{
    static PyMethodDef functions[] = {
        {"sum_calls", (PyCFunction)(void (*)(void))sum_calls, METH_FASTCALL, NULL},
        {"sum_results", (PyCFunction)(void (*)(void))sum_results, METH_FASTCALL, NULL},
        {"box", box, METH_O, NULL},
        {"total", total, METH_O, NULL},
        {0}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "peer_python", .m_size = -1,
                                 .m_methods = functions};
    return PyType_Ready(&box_type) ? NULL : PyModule_Create(&module);
}
