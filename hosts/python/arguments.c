/* Converts Python objects for the runtime. A container is copied, and the copy has the same sharing
 * and cycles. */
#include "hosts/python/host.h"

struct reader {
    int depth;

    /* The outermost container is apart, so that a flat argument needs no more than this. */
    PyObject *outermost;
    tenon_value outermost_copy;

    /* From the address of each other container met to (its index in `copies`, itself). Holding the
     * container stops another from taking its address. */
    PyObject *seen;
    tenon_value copies; /* A list. */
};

static bool read_part(struct reader *reader, PyObject *object, tenon_value *out);

static bool read_integer(PyObject *integer, tenon_value *out)
{
    int overflow;

    *out = tenon_from_integer(PyLong_AsLongLongAndOverflow(integer, &overflow));
    if (!overflow)
        return true;

    /* Hexadecimal takes linear time, and Python sets no limit on its length. */
    Py_ssize_t length;
    PyObject *text =
        PyObject_CallMethod((PyObject *)&PyLong_Type, "__format__", "Os", integer, "x");
    const char *digits = text ? PyUnicode_AsUTF8AndSize(text, &length) : NULL;
    bool read = digits && check(tenon_from_digits(digits, (size_t)length, 16, out));

    Py_XDECREF(text);
    return read;
}

static bool read_buffer(PyObject *object, tenon_value *out)
{
    Py_buffer view;

    if (PyObject_GetBuffer(object, &view, PyBUF_SIMPLE) != 0)
        return false;

    bool read = check(tenon_from_bytes(view.buf, (size_t)view.len, out));

    PyBuffer_Release(&view);
    return read;
}

/* Reads a temporary, which may be NULL, and drops it. */
static bool read_and_drop(struct reader *reader, PyObject *temporary, tenon_value *out)
{
    bool read = temporary && read_part(reader, temporary, out);

    Py_XDECREF(temporary);
    return read;
}

static bool read_text(PyObject *text, bool as_ucs, tenon_value *out)
{
    Py_ssize_t length;
    const char *utf8 = PyUnicode_AsUTF8AndSize(text, &length);

    if (utf8)
        return check((as_ucs ? tenon_from_utf8 : tenon_from_bytes)(utf8, (size_t)length, out));

    /* Lone surrogates stand for bytes that were not UTF-8, as they do in file names. */
    PyErr_Clear();

    PyObject *bytes = PyUnicode_AsEncodedString(text, "utf-8", "surrogateescape");
    bool read = bytes && read_buffer(bytes, out);

    Py_XDECREF(bytes);
    return read;
}

static bool read_item(struct reader *reader, PyObject *item, tenon_value *out)
{
    return read_scalar(item, out) || read_and_drop(reader, Py_NewRef(item), out);
}

/* Each fill_ function returns how many items the copy should have, unless it sets an exception. */

/* Reading an item may run code that changes the list, so its size is then asked for again. */
static size_t fill_from_list(struct reader *reader, PyObject *list, tenon_value copy)
{
    Py_ssize_t count = 0, size = PyList_Size(list);
    tenon_value element;

    for (; count < size; count++) {
        PyObject *item = PyList_GetItem(list, count);

        if (!read_scalar(item, &element)) {
            if (!read_and_drop(reader, Py_NewRef(item), &element))
                break;
            size = PyList_Size(list);
        }
        if (!check(tenon_add(copy, element)))
            break;
    }
    return (size_t)count;
}

static size_t fill_from_dict(struct reader *reader, PyObject *dict, tenon_value copy)
{
    Py_ssize_t position = 0, size = PyDict_Size(dict);
    PyObject *key, *member;
    tenon_value entry[2];

    for (bool read = true; read && PyDict_Next(dict, &position, &key, &member);) {
        Py_INCREF(member);
        read = read_item(reader, key, &entry[0]) && read_item(reader, member, &entry[1]) &&
               check(tenon_store(copy, entry[0], entry[1]));
        Py_DECREF(member);
        if (read && PyDict_Size(dict) != size) {
            PyErr_SetString(PyExc_RuntimeError, "dictionary changed size during iteration");
            read = false;
        }
    }
    return (size_t)size;
}

/* Any other container, such as a subclass with its own order. */
static size_t fill_by_iterating(struct reader *reader, PyObject *container, tenon_value copy)
{
    PyObject *items = PyObject_GetIter(container), *item;
    tenon_value key, value;
    size_t count = 0;

    for (bool read = true; read && items && (item = PyIter_Next(items)); count++) {
        read = read_item(reader, item, &key) &&
               (copy.dword == TENON_TABLE
                    ? read_and_drop(reader, PyObject_GetItem(container, item), &value) &&
                          check(tenon_store(copy, key, value))
                    : check(tenon_add(copy, key)));
        Py_DECREF(item);
    }
    Py_XDECREF(items);
    return count;
}

static bool fill(struct reader *reader, PyObject *container, tenon_value copy)
{
    size_t count = PyList_CheckExact(container)   ? fill_from_list(reader, container, copy)
                   : PyDict_CheckExact(container) ? fill_from_dict(reader, container, copy)
                                                  : fill_by_iterating(reader, container, copy);

    if (!PyErr_Occurred() && tenon_size_of(copy) != count)
        PyErr_SetString(PyExc_ValueError, "two keys are the same to a plugin, as 'a' and b'a' are");
    return !PyErr_Occurred();
}

static bool make_empty(PyObject *container, tenon_type type, tenon_value *out)
{
    Py_ssize_t size = PyObject_Size(container);

    return size >= 0 && check(tenon_new_structure(type, (size_t)size, out));
}

/* Finds the copy of a container, or makes an empty one and sets `*is_new`. */
static bool find_copy(struct reader *reader, PyObject *container, tenon_type type, bool *is_new,
                      tenon_value *out)
{
    *is_new = !reader->outermost;
    if (*is_new && !make_empty(reader->outermost = container, type, &reader->outermost_copy))
        return false;
    if (container == reader->outermost) {
        tenon_copy(out, &reader->outermost_copy);
        return true;
    }
    if (!reader->seen && !(check(tenon_new_structure(TENON_LIST, 0, &reader->copies)) &&
                           (reader->seen = PyDict_New())))
        return false;

    size_t count;
    const tenon_value *copies = tenon_elements_of(reader->copies, &count);
    PyObject *address = PyLong_FromVoidPtr(container);
    PyObject *entry = address ? PyDict_GetItemWithError(reader->seen, address) : NULL;

    *is_new = !entry;
    if (entry) {
        *out = copies[PyLong_AsSize_t(PyTuple_GetItem(entry, 0))];
    } else if (!PyErr_Occurred() && make_empty(container, type, out) &&
               check(tenon_add(reader->copies, *out)) &&
               (entry = Py_BuildValue("nO", (Py_ssize_t)count, container))) {
        PyDict_SetItem(reader->seen, address, entry);
        Py_DECREF(entry);
    }
    Py_XDECREF(address);
    return !PyErr_Occurred();
}

static bool read_container(struct reader *reader, PyObject *container, tenon_type type,
                           tenon_value *out)
{
    bool is_new, read;

    if (!find_copy(reader, container, type, &is_new, out))
        return false;
    if (!is_new)
        return true;
    if (!may_descend(reader->depth))
        return false;
    reader->depth++;
    read = fill(reader, container, *out);
    reader->depth--;
    return read;
}

static bool read_part(struct reader *reader, PyObject *object, tenon_value *out)
{
    /* Each of the tests for a subclass is a call, so the usual types come first. */
    if (PyUnicode_CheckExact(object))
        return read_text(object, false, out);
    if (PyList_CheckExact(object) || PyTuple_CheckExact(object))
        return read_container(reader, object, TENON_LIST, out);
    if (PyDict_CheckExact(object))
        return read_container(reader, object, TENON_TABLE, out);
    if (PyBytes_CheckExact(object))
        return read_buffer(object, out);
    if (read_proxy(object, out))
        return true;

    if (object == Py_None || PyBool_Check(object)) {
        *out = object == Py_None ? tenon_null() : object == Py_True ? tenon_yes() : tenon_false();
    } else if (PyLong_Check(object)) {
        return read_integer(object, out);
    } else if (PyUnicode_Check(object)) {
        return read_text(object, false, out);
    } else if (PyFloat_Check(object)) {
        *out = tenon_from_real(PyFloat_AsDouble(object));
    } else if (PyBytes_Check(object) || PyByteArray_Check(object) || PyMemoryView_Check(object)) {
        return read_buffer(object, out);
    } else if (PyList_Check(object) || PyTuple_Check(object)) {
        return read_container(reader, object, TENON_LIST, out);
    } else if (PyDict_Check(object) || PyAnySet_Check(object)) {
        return read_container(reader, object, PyDict_Check(object) ? TENON_TABLE : TENON_SET, out);
    } else if (PyCallable_Check(object)) {
        return read_function(object, out) || wrap_callable(object, out);
    } else {
        return read_and_drop(reader, PyObject_CallMethod(support, "simplify", "(O)", object), out);
    }
    return true;
}

static bool converts_to(const tenon_parameter *parameter, const char *kind)
{
    return parameter && parameter->conversion && strstr(parameter->conversion, kind);
}

enum preference preference_of(const tenon_parameter *parameter)
{
    if (converts_to(parameter, "ucs") || converts_to(parameter, "cset"))
        return PREFERS_CHARACTERS;
    if (converts_to(parameter, "integer") || converts_to(parameter, "real") ||
        converts_to(parameter, "double") || converts_to(parameter, "numeric"))
        return PREFERS_NUMBER;
    return PREFERS_NOTHING;
}

bool read_any_value(PyObject *object, enum preference preference, tenon_value *out)
{
    /* Where the function can tell characters from bytes, a str is characters. */
    if (PyUnicode_CheckExact(object) ||
        (preference == PREFERS_CHARACTERS && PyUnicode_Check(object)))
        return read_text(object, preference == PREFERS_CHARACTERS, out);
    if (preference == PREFERS_NUMBER && PyBool_Check(object))
        return read_integer(object, out);

    struct reader reader = {0};
    bool read = read_part(&reader, object, out);

    Py_XDECREF(reader.seen);
    return read;
}
