/* tenon.Array: a result of type T[], which owns its memory and lends it as a typed buffer. As a
 * sequence it leaves most work to a memoryview. */
#include "hosts/python/direct.h"

struct array {
    PyObject ob_base;
    void *data;
    Py_ssize_t count, item_size;
    tenon_kind element;
    char code[2];
};

PyTypeObject *array_type;

/* In the order of the kinds. NumPy's own int64 is a long wherever that is wide enough. */
static const char *const codes = sizeof(long) == 8 ? "?bhilBHILfd" : "?bhiqBHIQfd";

PyObject *make_array(tenon_kind element, void *data, size_t size)
{
    struct array *array = PyObject_New(struct array, array_type);

    if (!array) {
        free(data);
        return NULL;
    }
    array->data = data;
    array->element = element;
    array->item_size = (Py_ssize_t)tenon_size_of_kind(element);
    array->count = (Py_ssize_t)size / array->item_size;
    array->code[0] = codes[element - TENON_KIND_BOOL];
    array->code[1] = '\0';
    return (PyObject *)array;
}

static int lend(struct array *array, Py_buffer *view, int flags)
{
    if (PyBuffer_FillInfo(view, (PyObject *)array, array->data, array->count * array->item_size,
                          false, flags) != 0)
        return -1;
    view->itemsize = array->item_size; /* Which `strides` points at. */
    if (view->format)
        view->format = array->code;
    if (view->shape)
        view->shape = &array->count;
    return 0;
}

static Py_ssize_t length(struct array *array)
{
    return array->count;
}

/* Takes over `args`, the tuple for that method of a memoryview of the array. */
static PyObject *through_view(PyObject *array, const char *method, PyObject *args)
{
    PyObject *view = args ? PyMemoryView_FromObject(array) : NULL;
    PyObject *result = view ? PyObject_CallMethod(view, method, "O", args) : NULL;

    Py_XDECREF(view);
    Py_XDECREF(args);
    return result;
}

static PyObject *item(struct array *array, Py_ssize_t index)
{
    if (index < 0 || index >= array->count)
        return PyErr_Format(PyExc_IndexError, "index out of range");

    tenon_value number =
        tenon_unpack(array->element, (char *)array->data + index * array->item_size);

    if (number.dword == TENON_UNSIGNED)
        return PyLong_FromUnsignedLongLong((uint64_t)number.vword.integer);
    return make_value(number, TENON_UNDECLARED);
}

static PyObject *subscript(PyObject *array, PyObject *key)
{
    intptr_t index;

    if (PyLong_CheckExact(key) && read_word(key, &index))
        return PySequence_GetItem(array, index);
    return through_view(array, "__getitem__", PyTuple_Pack(1, key));
}

static PyObject *iterate(PyObject *array)
{
    return through_view(array, "__iter__", PyTuple_New(0));
}

static PyObject *to_list(PyObject *array, PyObject *Py_UNUSED(args))
{
    return through_view(array, "tolist", PyTuple_New(0));
}

static PyObject *compare(PyObject *array, PyObject *other, int operation)
{
    if (operation != Py_EQ && operation != Py_NE)
        return Py_NewRef(Py_NotImplemented);
    return through_view(array, operation == Py_EQ ? "__eq__" : "__ne__", PyTuple_Pack(1, other));
}

static PyObject *represent(struct array *array)
{
    return PyObject_CallMethod(support(), "represent_array", "O", array);
}

static PyObject *type_code(struct array *array, void *Py_UNUSED(closure))
{
    return PyUnicode_FromString(array->code);
}

static PyObject *reduce(struct array *array, PyObject *Py_UNUSED(args))
{
    return Py_BuildValue("O(sy#)", array_type, array->code, array->data,
                         array->count * array->item_size);
}

static PyObject *construct(PyTypeObject *Py_UNUSED(type), PyObject *args, PyObject *keywords)
{
    const char *bytes;
    Py_ssize_t size;
    int code;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "Cy#:Array", (char *[]){"", "", NULL}, &code,
                                     &bytes, &size))
        return NULL;

    const char *found = code > 0 && code < 128 ? strchr(codes, code) : NULL;
    tenon_kind element = found ? TENON_KIND_BOOL + (int)(found - codes) : TENON_KIND_ANY;

    if (!found || (size_t)size % tenon_size_of_kind(element) != 0)
        return PyErr_Format(PyExc_ValueError, "%zd bytes are not an array of type '%c'", size,
                            code);

    void *data = malloc((size_t)size + 1);

    return data ? make_array(element, memcpy(data, bytes, (size_t)size), (size_t)size)
                : PyErr_NoMemory();
}

static void deallocate(struct array *array)
{
    free(array->data);
    PyObject_Free(array);
    Py_DECREF((PyObject *)array_type);
}

static PyMethodDef methods[] = {
    {"tolist", to_list, METH_NOARGS, "tolist($self, /)\n--\n\nThe elements, as a list."},
    {"__reduce__", (PyCFunction)reduce, METH_NOARGS, NULL},
    {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, NULL},
    {0},
};

static PyGetSetDef properties[] = {
    {"typecode", (getter)type_code, NULL, "The type of an element, as in the struct module.", NULL},
    {0},
};

PyType_Spec array_spec = {
    .name = "Array",
    .basicsize = sizeof(struct array),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE,
    .slots = (PyType_Slot[]){{Py_tp_doc, "Array(typecode, data, /)\n--\n\n"
                                         "Packed numbers, which NumPy takes with no copy."},
                             {Py_tp_new, construct},
                             {Py_bf_getbuffer, lend},
                             {Py_sq_length, length},
                             {Py_sq_item, item},
                             {Py_mp_subscript, subscript},
                             {Py_tp_iter, iterate},
                             {Py_tp_richcompare, compare},
                             {Py_tp_repr, represent},
                             {Py_tp_methods, methods},
                             {Py_tp_getset, properties},
                             {Py_tp_dealloc, deallocate},
                             {0}},
};
