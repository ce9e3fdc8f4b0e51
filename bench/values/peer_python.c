/* The workloads of lib.r as a hand-written CPython extension, using its fastest conventions. */
#include <Python.h>

static PyObject *mean(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count)
{
    if (count != 2)
        return PyErr_Format(PyExc_TypeError, "mean takes 2 arguments");
    double x = PyFloat_AsDouble(args[0]), y = PyFloat_AsDouble(args[1]);
    return (x == -1 || y == -1) && PyErr_Occurred() ? NULL : PyFloat_FromDouble((x + y) / 2);
}

/* Like split(), it is given only ASCII. */
static PyObject *shout(PyObject *Py_UNUSED(module), PyObject *text)
{
    Py_ssize_t length;
    const char *s = PyUnicode_AsUTF8AndSize(text, &length);
    PyObject *loud = s ? PyUnicode_New(length, 127) : NULL;
    char *bytes = loud ? PyUnicode_DATA(loud) : NULL;
    for (Py_ssize_t i = 0; bytes && i < length; i++)
        bytes[i] = (char)(s[i] >= 'a' && s[i] <= 'z' ? s[i] - 'a' + 'A' : s[i]);
    return loud;
}

static PyObject *split(PyObject *Py_UNUSED(module), PyObject *text)
{
    Py_ssize_t length;
    const char *s = PyUnicode_AsUTF8AndSize(text, &length);
    PyObject *parts = s ? PyList_New(0) : NULL;
    for (Py_ssize_t start = 0, i = 0; parts && i < length; i++) {
        if (s[i] == ' ') {
            PyObject *part = PyUnicode_Substring(text, start, i);
            if (!part || PyList_Append(parts, part) != 0)
                Py_CLEAR(parts);
            Py_XDECREF(part);
            start = i + 1;
        }
    }
    return parts;
}

static PyObject *sum_arguments(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count)
{
    long sum = 0;
    for (Py_ssize_t i = 0; i < count; i++)
        sum += PyLong_AsLong(args[i]);
    return PyErr_Occurred() ? NULL : PyLong_FromLong(sum);
}

static PyObject *sum_list(PyObject *module, PyObject *list)
{
    if (!PyList_Check(list))
        return PyErr_Format(PyExc_TypeError, "list expected");
    return sum_arguments(module, PySequence_Fast_ITEMS(list), PyList_GET_SIZE(list));
}

static PyObject *sum_values(PyObject *Py_UNUSED(module), PyObject *dict)
{
    PyObject *value;
    long sum = 0;
    if (!PyDict_Check(dict))
        return PyErr_Format(PyExc_TypeError, "dict expected");
    for (Py_ssize_t position = 0; PyDict_Next(dict, &position, NULL, &value);)
        sum += PyLong_AsLong(value);
    return PyErr_Occurred() ? NULL : PyLong_FromLong(sum);
}

PyMODINIT_FUNC PyInit_peer_python(void)
{
    static PyMethodDef functions[] = {
        {"mean", (PyCFunction)(void (*)(void))mean, METH_FASTCALL, NULL},
        {"shout", shout, METH_O, NULL},
        {"split", split, METH_O, NULL},
        {"sum_list", sum_list, METH_O, NULL},
        {"sum_arguments", (PyCFunction)(void (*)(void))sum_arguments, METH_FASTCALL, NULL},
        {"sum_values", sum_values, METH_O, NULL},
        {0}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "peer_python", .m_size = -1,
                                 .m_methods = functions};
    return PyModule_Create(&module);
}
