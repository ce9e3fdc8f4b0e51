/* Converts Python objects for the runtime. Within this file, false with no exception set means that
 * the runtime's latest error says why. */
#include "hosts/python/host.h"

static bool read_part(struct copier *copier, PyObject *object, tenon_kind kind, tenon_value *out);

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
    bool read = digits && tenon_from_digits(digits, (size_t)length, 16, out);

    Py_XDECREF(text);
    return read;
}

static bool read_buffer(PyObject *object, tenon_kind kind, tenon_value *out)
{
    Py_buffer view;

    if (PyObject_GetBuffer(object, &view, PyBUF_SIMPLE) != 0)
        return false;

    bool read = tenon_bytes_for(kind, view.buf, (size_t)view.len, out);

    PyBuffer_Release(&view);
    return read;
}

static bool read_text(PyObject *text, tenon_kind kind, tenon_value *out)
{
    tenon_value utf8;

    if (borrow_text(text, &utf8))
        return tenon_text_for(kind, utf8.vword.sptr, (size_t)utf8.dword, out);

    /* Lone surrogates stand for bytes that were not UTF-8, as they do in file names. */
    PyObject *bytes = PyUnicode_AsEncodedString(text, "utf-8", "surrogateescape");
    bool read = bytes && read_buffer(bytes, TENON_KIND_STRING, out);

    Py_XDECREF(bytes);
    return read;
}

/* Any other object passes as the built-in value that it stands for, if there is one. */
static bool read_simplified(struct copier *copier, PyObject *object, tenon_kind kind,
                            tenon_value *out)
{
    PyObject *simple;
    const char *refusal;
    tenon_parked *parked = tenon_pause();
    PyObject *answer = PyObject_CallMethod(support(), "simplify", "(O)", object);

    tenon_unpause(parked);

    bool read = answer && PyArg_ParseTuple(answer, "Oz", &simple, &refusal) &&
                (refusal ? tenon_refuse_value(refusal) : read_part(copier, simple, kind, out));

    Py_XDECREF(answer);
    return read;
}

static bool read_container(struct copier *copier, PyObject *container, tenon_type type,
                           tenon_value *out)
{
    if (copier->outermost && tenon_copied_in(&copier->pairs, container, out))
        return true;

    Py_ssize_t size = PyObject_Size(container);

    return size >= 0 && keep(copier, container) &&
           tenon_copy_in(&copier->pairs, container, type, (size_t)size, out);
}

static bool read_part(struct copier *copier, PyObject *object, tenon_kind kind, tenon_value *out)
{
    /* Each of the tests for a subclass is a call, so the usual types come first. */
    if (PyUnicode_CheckExact(object))
        return read_text(object, kind, out);
    if (PyList_CheckExact(object) || PyTuple_CheckExact(object))
        return read_container(copier, object, TENON_LIST, out);
    if (PyDict_CheckExact(object))
        return read_container(copier, object, TENON_TABLE, out);
    if (PyBytes_CheckExact(object))
        return read_buffer(object, kind, out);
    if (is_proxy(object))
        return hold_as_value((struct proxy *)object) && read_proxy(object, out);
    if (read_scalar(object, out))
        return true;

    if (PyBool_Check(object)) {
        *out = tenon_boolean_for(kind, object == Py_True);
    } else if (PyLong_Check(object)) {
        return read_integer(object, out);
    } else if (PyUnicode_Check(object)) {
        return read_text(object, kind, out);
    } else if (PyFloat_Check(object)) {
        *out = tenon_from_real(PyFloat_AsDouble(object));
    } else if (PyBytes_Check(object) || PyByteArray_Check(object) || PyMemoryView_Check(object)) {
        return read_buffer(object, kind, out);
    } else if (PyList_Check(object) || PyTuple_Check(object)) {
        return read_container(copier, object, TENON_LIST, out);
    } else if (PyDict_Check(object) || PyAnySet_Check(object)) {
        return read_container(copier, object, PyDict_Check(object) ? TENON_TABLE : TENON_SET, out);
    } else if (PyCallable_Check(object)) {
        return read_function(object, out) || (!PyErr_Occurred() && wrap_callable(object, out));
    } else {
        return read_simplified(copier, object, kind, out);
    }
    return true;
}

/* Takes over `item`, which may be NULL. */
static bool put_and_drop(struct copier *copier, PyObject *item)
{
    tenon_value part;
    bool put =
        item && read_part(copier, item, TENON_KIND_ANY, &part) && tenon_put(&copier->pairs, &part);

    Py_XDECREF(item);
    return put;
}

static TENON_ALWAYS_INLINE bool put(struct copier *copier, PyObject *item)
{
    tenon_value part;

    return read_scalar(item, &part) ? tenon_put(&copier->pairs, &part)
                                    : put_and_drop(copier, Py_NewRef(item));
}

/* How many plain parts are given to the runtime at a time. */
enum { PLAIN_RUN = 256 };

/* These read a part for that, or return false. They run no Python code. Keys that are plain differ
 * in a table if they do in a dict: so not a real, as a NaN is not even itself, nor False. */
static TENON_ALWAYS_INLINE bool read_plain_key(PyObject *object, tenon_value *out)
{
    if (TENON_LIKELY(PyUnicode_CheckExact(object)))
        return borrow_text(object, out);
    return !PyFloat_CheckExact(object) && read_scalar(object, out);
}

static TENON_ALWAYS_INLINE bool read_plain_part(PyObject *object, tenon_value *out)
{
    if (PyUnicode_CheckExact(object))
        return borrow_text(object, out);
    if (TENON_LIKELY(read_scalar(object, out)))
        return true;
    *out = object == Py_True ? tenon_yes() : tenon_false();
    return PyBool_Check(object);
}

/* Each of the next two reads a run of them, and gives how many parts that is. */
static TENON_NOINLINE size_t read_plain_items(PyObject *const *items, Py_ssize_t size,
                                              tenon_value *parts)
{
    size_t count = 0, most = (size_t)Py_MIN(size, PLAIN_RUN);

    while (count < most && read_plain_part(items[count], &parts[count]))
        count++;
    return count;
}

/* `position` is PyDict_Next()'s, and follows them. */
static TENON_NOINLINE size_t read_plain_entries(PyObject *dict, Py_ssize_t *position,
                                                tenon_value *parts)
{
    struct entries walk = entries_of(dict, *position);
    tenon_value *part = parts;
    PyObject *key, *value;

    for (; part < parts + PLAIN_RUN && next_entry(&walk, &key, &value) &&
           read_plain_key(key, part) && read_plain_part(value, part + 1);
         part += 2)
        *position = walk.position;
    return (size_t)(part - parts);
}

/* Puts the plain parts that a list, tuple or dict starts with. Gives the position after them, or
 * else -1. */
static Py_ssize_t put_plain_parts(struct copier *copier, PyObject *container)
{
    PyObject *const *items = items_of(container);
    tenon_value parts[PLAIN_RUN];
    Py_ssize_t position = 0;

    for (size_t count = PLAIN_RUN; count == PLAIN_RUN && (items || PyDict_CheckExact(container));) {
        count = items ? read_plain_items(items + position, Py_SIZE(container) - position, parts)
                      : read_plain_entries(container, &position, parts);
        position += items ? (Py_ssize_t)count : 0;
        if (!tenon_put_plain(&copier->pairs, parts, count))
            return -1;
    }
    return position;
}

/* Reading any other item may run code that changes the list. */
static bool put_sequence(struct copier *copier, PyObject *sequence)
{
    Py_ssize_t at = put_plain_parts(copier, sequence);

    for (bool is_list = PyList_CheckExact(sequence); at >= 0 && at < Py_SIZE(sequence); at++)
        if (!put(copier, is_list ? PyList_GetItem(sequence, at) : PyTuple_GetItem(sequence, at)))
            return false;
    return at >= 0;
}

static bool put_dict(struct copier *copier, PyObject *dict)
{
    Py_ssize_t size = PyDict_Size(dict), position = put_plain_parts(copier, dict);
    PyObject *key, *value;
    bool is_put = position >= 0;

    while (is_put && PyDict_Next(dict, &position, &key, &value)) {
        Py_INCREF(value);
        is_put = put(copier, key) && put(copier, value);
        Py_DECREF(value);
        if (is_put && PyDict_Size(dict) != size)
            return PyErr_Format(PyExc_RuntimeError, "dictionary changed size during iteration");
    }
    return is_put;
}

/* Any other container, such as a subclass with its own order, or one that another thread may be
 * changing, since there is no GIL. */
static bool put_by_iterating(struct copier *copier, PyObject *container)
{
    PyObject *items = PyObject_GetIter(container), *item;
    bool is_put = items != NULL;

    while (is_put && (item = PyIter_Next(items))) {
        is_put = put(copier, item) && (copier->pairs.structure.dword != TENON_TABLE ||
                                       put_and_drop(copier, PyObject_GetItem(container, item)));
        Py_DECREF(item);
    }
    Py_XDECREF(items);
    return is_put && !PyErr_Occurred();
}

static TENON_NOINLINE bool read_whole(PyObject *object, tenon_kind kind, tenon_value *out)
{
    struct copier copier;

    begin_copy(&copier);

    bool read = read_part(&copier, object, kind, out);

    while (read && (object = tenon_next_container(&copier.pairs)))
        read = (PyTuple_CheckExact(object) || (HAS_GIL && PyList_CheckExact(object))
                    ? put_sequence(&copier, object)
                : HAS_GIL && PyDict_CheckExact(object) ? put_dict(&copier, object)
                                                       : put_by_iterating(&copier, object)) &&
               tenon_flush(&copier.pairs);
    end_copy(&copier);
    return read;
}

/* The usual container is one run of plain parts, and needs no copier. Gives false for any
 * other, or if memory runs out, which read_whole() then finds too. */
static TENON_NOINLINE bool read_flat(PyObject *object, tenon_value *out)
{
    PyObject *const *items = items_of(object);
    bool is_dict = HAS_GIL && PyDict_CheckExact(object);
    Py_ssize_t size = is_dict ? 2 * size_of_dict(object) : items ? Py_SIZE(object) : PY_SSIZE_T_MAX;
    tenon_value parts[PLAIN_RUN];

    return size <= PLAIN_RUN &&
           (is_dict ? read_plain_entries(object, &(Py_ssize_t){0}, parts)
                    : read_plain_items(items, size, parts)) == (size_t)size &&
           tenon_from_plain(is_dict ? TENON_TABLE : TENON_LIST, parts, (size_t)size, out);
}

bool read_argument(PyObject *object, const tenon_signature *signature, Py_ssize_t position,
                   tenon_value *out)
{
    if (!TENON_HAS_HEAP)
        return check(false);

    tenon_kind kind = tenon_kind_at(signature, position);

    if (PyUnicode_CheckExact(object) ? read_text(object, kind, out)
                                     : read_flat(object, out) || read_whole(object, kind, out))
        return true;
    if (!PyErr_Occurred()) {
        tenon_blame_argument(signature, position);
        raise_latest_error();
    }
    return false;
}
