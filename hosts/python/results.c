/* Converts the runtime's values for Python. A structure is copied, and the copy has the same
 * sharing and cycles. Whether a string is str or bytes follows what its function declares, never
 * its content. */
#include "hosts/python/host.h"

struct writer {
    tenon_content content;
    int depth;

    /* Copies by identity. The outermost is apart, so that a flat result needs no dict. */
    const void *outermost;
    PyObject *outermost_copy, *copies;
};

PyObject *shared_integers[SHARED_INTEGERS];

bool share_integers(void)
{
    for (int i = 0; i < SHARED_INTEGERS; i++)
        if (!(shared_integers[i] = PyLong_FromLong(LEAST_SHARED_INTEGER + i)))
            return false;
    return true;
}

/* Making one of these runs no Python code. */
static TENON_ALWAYS_INLINE bool is_atom(tenon_value value)
{
    return value.dword >= TENON_REAL;
}

static TENON_ALWAYS_INLINE PyObject *make_atom(tenon_value value, tenon_content content)
{
    if (TENON_LIKELY(value.dword == TENON_INTEGER))
        return make_integer(tenon_integer_of(value));
    if (value.dword >= 0)
        return make_string(value.vword.sptr, value.dword, content);
    if (value.dword == TENON_REAL)
        return PyFloat_FromDouble(tenon_real_of(value));
    return Py_NewRef(value.dword == TENON_YES ? Py_True
                     : tenon_is_false(value)  ? Py_False
                                              : Py_None);
}

static PyObject *make_part(struct writer *writer, tenon_value value);

static TENON_NOINLINE PyObject *make_text(tenon_value text, tenon_content content)
{
    size_t length = (size_t)text.dword;
    const char *bytes = text.vword.sptr;

    if (tenon_type_of(text) != TENON_STRING) {
        if (!check(tenon_to_text(text, &text)))
            return NULL;
        bytes = tenon_bytes_of(text, &length);
    }
    return make_string(bytes, (Py_ssize_t)length, content);
}

/* A cset's members are code points, even when they would all fit in bytes. */
static TENON_NOINLINE PyObject *make_characters(tenon_value cset)
{
    if (!check(tenon_to_text(cset, &cset)))
        return NULL;
    if (tenon_type_of(cset) == TENON_STRING)
        return PyUnicode_DecodeLatin1(cset.vword.sptr, cset.dword, NULL);
    return make_text(cset, TENON_TEXT);
}

static TENON_NOINLINE PyObject *make_large_integer(tenon_value integer)
{
    if (!check(tenon_to_digits(integer, 16, &integer)))
        return NULL;
    return PyObject_CallFunction((PyObject *)&PyLong_Type, "Ni", make_text(integer, TENON_TEXT),
                                 16);
}

/* The list's elements, if it still has as many as its copy. Any Python code may have a plugin
 * change it. */
static TENON_ALWAYS_INLINE const tenon_value *elements_to_copy(tenon_value list, Py_ssize_t size)
{
    size_t count;
    const tenon_value *elements = tenon_list_elements(list, &count);

    if (TENON_LIKELY(count == (size_t)size))
        return elements;
    PyErr_SetString(PyExc_RuntimeError, "a list changed size while it was being returned");
    return NULL;
}

/* The copy's items start as NULL, which no Python code may see. */
static TENON_NOINLINE bool fill_rest(struct writer *writer, tenon_value list, PyObject *copy,
                                     Py_ssize_t from, Py_ssize_t size)
{
    for (Py_ssize_t i = from; i < size; i++)
        PyList_SetItem(copy, i, Py_NewRef(Py_None));
    for (Py_ssize_t i = from; i < size; i++) {
        const tenon_value *elements = elements_to_copy(list, size);
        PyObject *item = elements ? make_part(writer, elements[i]) : NULL;

        if (!item || PyList_SetItem(copy, i, item) != 0)
            return false;
    }
    return elements_to_copy(list, size);
}

/* Returns how many items it has filled before the first that is no atom, or -1 after an error. */
static TENON_ALWAYS_INLINE Py_ssize_t fill_atoms(tenon_value list, PyObject *copy, Py_ssize_t size,
                                                 tenon_content content)
{
    const tenon_value *element = elements_to_copy(list, size);

    if (!element)
        return -1;
    for (Py_ssize_t i = 0; i < size; i++, element++) {
        PyObject *item;

        if (TENON_LIKELY(element->dword == TENON_INTEGER))
            item = make_integer(tenon_integer_of(*element));
        else if (is_atom(*element))
            item = make_atom(*element, content);
        else
            return i;
        if (TENON_UNLIKELY(!item))
            return -1;
        PyList_SetItem(copy, i, item);
    }
    return size;
}

static bool fill_list(struct writer *writer, tenon_value list, PyObject *copy)
{
    Py_ssize_t size = PyList_Size(copy), filled = fill_atoms(list, copy, size, writer->content);

    return filled == size || (filled >= 0 && fill_rest(writer, list, copy, filled, size));
}

/* `member` is NULL for a set. */
static bool add_entry(struct writer *writer, PyObject *copy, PyObject *key,
                      const tenon_value *member)
{
    Py_ssize_t size = PyObject_Size(copy);
    PyObject *value = key && member ? make_part(writer, *member) : NULL;
    bool added =
        member ? value && PyDict_SetItem(copy, key, value) == 0 : key && PySet_Add(copy, key) == 0;

    if (added && PyObject_Size(copy) == size) {
        PyErr_Format(PyExc_ValueError, "two keys of the result are both %R in Python", key);
        added = false;
    }
    Py_XDECREF(key);
    Py_XDECREF(value);
    return added;
}

static TENON_NOINLINE bool fill_entries(struct writer *writer, tenon_value value, PyObject *copy)
{
    size_t count = 0;
    tenon_value key, member;
    const tenon_value *names = tenon_field_names_of(value, &count);

    for (size_t i = 0; i < count; i++)
        if (!add_entry(writer, copy, make_text(names[i], TENON_TEXT),
                       &tenon_elements_of(value, &count)[i]))
            return false;
    for (tenon_walk walk = {{0}}; tenon_next_member(value, &walk, &key, &member);)
        if (!add_entry(writer, copy, make_part(writer, key),
                       value.dword == TENON_SET ? NULL : &member))
            return false;
    return true;
}

/* The copy that a structure has already, or else NULL, with an exception set if finding it failed.
 */
static PyObject *find_copy(const struct writer *writer, tenon_value value)
{
    if (tenon_identity_of(value) == writer->outermost)
        return Py_NewRef(writer->outermost_copy);

    PyObject *key = writer->copies ? PyLong_FromVoidPtr((void *)tenon_identity_of(value)) : NULL;
    PyObject *copy = key ? Py_XNewRef(PyDict_GetItemWithError(writer->copies, key)) : NULL;

    Py_XDECREF(key);
    return copy;
}

static bool remember_copy(struct writer *writer, tenon_value value, PyObject *copy)
{
    if (writer->depth == 0) {
        writer->outermost = tenon_identity_of(value);
        writer->outermost_copy = copy;
        return true;
    }
    if (!writer->copies && !(writer->copies = PyDict_New()))
        return false;

    PyObject *key = PyLong_FromVoidPtr((void *)tenon_identity_of(value));
    bool remembered = key && PyDict_SetItem(writer->copies, key, copy) == 0;

    Py_XDECREF(key);
    return remembered;
}

static PyObject *make_container(struct writer *writer, tenon_value value)
{
    PyObject *copy = may_descend(writer->depth) ? find_copy(writer, value) : NULL;

    if (copy || PyErr_Occurred())
        return copy;
    copy = value.dword == TENON_LIST  ? PyList_New((Py_ssize_t)tenon_size_of(value))
           : value.dword == TENON_SET ? PySet_New(NULL)
                                      : PyDict_New();
    if (!copy)
        return NULL;

    bool is_remembered = remember_copy(writer, value, copy);

    writer->depth++;
    if (!is_remembered ||
        !(value.dword == TENON_LIST ? fill_list : fill_entries)(writer, value, copy))
        Py_CLEAR(copy);
    writer->depth--;
    return copy;
}

static PyObject *make_part(struct writer *writer, tenon_value value)
{
    if (is_atom(value))
        return make_atom(value, writer->content);
    switch (tenon_type_of(value)) {
    case TENON_UCS:
        return make_text(value, writer->content);
    case TENON_CSET:
        return make_characters(value);
    case TENON_LARGE_INTEGER:
        return make_large_integer(value);
    case TENON_LIST:
    case TENON_SET:
    case TENON_TABLE:
    case TENON_RECORD:
        return make_container(writer, value);
    case TENON_PROC:
    case TENON_METHP:
    case TENON_CONSTRUCTOR:
    case TENON_CLASS:
        return wrapped_callable(value) ? Py_NewRef(wrapped_callable(value))
                                       : make_function(value, NULL);
    default:
        return make_proxy(value);
    }
}

static TENON_NOINLINE bool fill_outermost_list(tenon_value list, PyObject *copy, Py_ssize_t from,
                                               tenon_content content)
{
    struct writer writer = {.content = content,
                            .depth = 1,
                            .outermost = tenon_identity_of(list),
                            .outermost_copy = copy};
    bool filled = fill_rest(&writer, list, copy, from, PyList_Size(copy));

    Py_XDECREF(writer.copies);
    return filled;
}

PyObject *make_list(tenon_value list, tenon_content content)
{
    size_t count;

    tenon_list_elements(list, &count);

    Py_ssize_t size = (Py_ssize_t)count;
    PyObject *copy = PyList_New(size);
    Py_ssize_t filled = copy ? fill_atoms(list, copy, size, content) : -1;

    if (TENON_UNLIKELY(filled < size) &&
        (filled < 0 || !fill_outermost_list(list, copy, filled, content)))
        Py_CLEAR(copy);
    return copy;
}

static PyObject *make_whole(tenon_value value, tenon_content content)
{
    struct writer writer = {.content = content};
    PyObject *object = make_part(&writer, value);

    Py_XDECREF(writer.copies);
    return object;
}

static TENON_NOINLINE PyObject *make_row(tenon_value value, const tenon_function *function)
{
    PyObject *row = PyTuple_New(function->n_columns);

    for (int i = 0; row && i < function->n_columns; i++) {
        size_t count;
        const tenon_value *elements = tenon_elements_of(value, &count);
        PyObject *item = elements && count == (size_t)function->n_columns
                             ? make_whole(elements[i], function->columns[i].content)
                             : PyErr_Format(PyExc_ValueError,
                                            "%s: a result does not have its %d declared columns",
                                            function->name, function->n_columns);

        if (!item || PyTuple_SetItem(row, i, item) != 0)
            Py_CLEAR(row);
    }
    return row;
}

PyObject *make_any_result(tenon_value value, const tenon_function *function)
{
    if (function && function->n_columns > 0)
        return make_row(value, function);
    return make_whole(value, function ? function->content : TENON_UNDECLARED);
}
