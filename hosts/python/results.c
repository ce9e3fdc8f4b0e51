/* Converts the runtime's values for Python. Whether a string is str or bytes follows what its
 * function declares, or else whether it is a blob, and never its content. */
#include "hosts/python/host.h"

/* Making one of these runs no Python code. */
static TENON_ALWAYS_INLINE bool is_atom(tenon_value value)
{
    return value.dword >= TENON_REAL;
}

static TENON_ALWAYS_INLINE PyObject *make_atom(tenon_value value, tenon_content content)
{
    if (TENON_LIKELY(value.dword == TENON_INTEGER))
        return make_lasting_integer(tenon_integer_of(value));
    if (value.dword >= 0)
        return make_string(value.vword.sptr, value.dword, tenon_content_of(value, content));
    if (value.dword == TENON_REAL)
        return PyFloat_FromDouble(tenon_real_of(value));
    return Py_NewRef(value.dword == TENON_YES ? Py_True
                     : tenon_is_false(value)  ? Py_False
                                              : Py_None);
}

static PyObject *make_text(tenon_value value, tenon_content content)
{
    size_t length;
    const char *bytes = tenon_spelling_of(value, &length);

    return bytes ? make_string(bytes, (Py_ssize_t)length, content) : raise_latest_error();
}

static PyObject *make_large_integer(tenon_value integer)
{
    if (!check(tenon_to_digits(integer, 16, &integer)))
        return NULL;
    return PyObject_CallFunction((PyObject *)&PyLong_Type, "Ni", make_text(integer, TENON_TEXT),
                                 16);
}

static PyObject *make_container(struct copier *copier, tenon_value structure)
{
    PyObject *copy = tenon_copied_out(&copier->pairs, structure);

    if (copy)
        return Py_NewRef(copy);
    copy = structure.dword == TENON_LIST  ? PyList_New(0)
           : structure.dword == TENON_SET ? PySet_New(NULL)
                                          : PyDict_New();
    if (copy && !(keep(copier, copy) && check(tenon_copy_out(&copier->pairs, structure, copy))))
        Py_CLEAR(copy);
    return copy;
}

static PyObject *make_part(struct copier *copier, tenon_value value, tenon_content content)
{
    if (is_atom(value))
        return make_atom(value, content);
    if (tenon_is_structure(value))
        return make_container(copier, value);
    if (value.dword == TENON_UCS || value.dword == TENON_CSET)
        return make_text(value, value.dword == TENON_UCS ? content : TENON_TEXT);
    if (value.dword == TENON_LARGE_INTEGER)
        return make_large_integer(value);
    if (!tenon_is_function(value))
        return make_proxy(value);
    return wrapped_callable(value) ? Py_NewRef(wrapped_callable(value))
                                   : make_function(callee_of(value), NULL);
}

static bool add_element(struct copier *copier, PyObject *list, tenon_value element,
                        tenon_content content)
{
    PyObject *item = make_part(copier, element, content);
    bool added = item && PyList_Append(list, item) == 0;

    Py_XDECREF(item);
    return added;
}

static bool add_entry(struct copier *copier, PyObject *copy, const tenon_value entry[2],
                      tenon_content content)
{
    intptr_t type = copier->pairs.structure.dword;
    Py_ssize_t size = PyObject_Size(copy);
    PyObject *key = make_part(copier, entry[0], type == TENON_RECORD ? TENON_TEXT : content);
    PyObject *value = key ? make_part(copier, entry[1], content) : NULL;
    bool added =
        value && (type == TENON_SET ? PySet_Add(copy, key) : PyDict_SetItem(copy, key, value)) == 0;

    if (added && PyObject_Size(copy) == size)
        added = PyErr_Format(PyExc_ValueError, "two keys of the result are both %R in Python", key);
    Py_XDECREF(key);
    Py_XDECREF(value);
    return added;
}

static TENON_NOINLINE PyObject *make_whole(tenon_value value, tenon_content content)
{
    struct copier copier;
    tenon_value entry[2];

    begin_copy(&copier);

    PyObject *whole = make_part(&copier, value, content), *copy;

    while (whole && (copy = tenon_next_container(&copier.pairs)))
        for (tenon_walk walk = {{0}};
             whole && tenon_next_part(copier.pairs.structure, &walk, &entry[0], &entry[1]);)
            if (!(PyList_CheckExact(copy) ? add_element(&copier, copy, entry[1], content)
                                          : add_entry(&copier, copy, entry, content)))
                Py_CLEAR(whole);
    end_copy(&copier);
    return whole;
}

/* The usual list has only atoms, so no Python code can see its copy before that is full. */
PyObject *make_list(tenon_value list, tenon_content content)
{
    if (!TENON_HAS_HEAP)
        return raise_latest_error();

    size_t size, count, made = 0;

    tenon_list_elements(list, &size);

    /* This may collect, and a finaliser may have a plugin change the list. */
    PyObject *copy = PyList_New((Py_ssize_t)size), *item = copy;
    const tenon_value *element = tenon_list_elements(list, &count);

    if (TENON_UNLIKELY(!copy))
        return NULL;
    if (TENON_LIKELY(count == size)) {
        while (made < size && is_atom(*element) && (item = make_atom(*element++, content)))
            PyList_SetItem(copy, (Py_ssize_t)made++, item);
        if (TENON_LIKELY(made == size))
            return copy;
    }
    Py_DECREF(copy);
    return item ? make_whole(list, content) : NULL;
}

PyObject *make_value(tenon_value value, tenon_content content)
{
    return !TENON_HAS_HEAP || is_atom(value) ? make_atom(value, content)
                                             : make_whole(value, content);
}

static PyObject *make_row(tenon_value value, const tenon_function *function)
{
    PyObject *row = PyTuple_New(function->n_columns);

    for (int i = 0; row && i < function->n_columns; i++) {
        const tenon_value *columns = tenon_columns_of(function, value);
        tenon_content content = function->columns[i].content;
        PyObject *item = columns ? make_value(columns[i], content) : raise_latest_error();

        if (!item || PyTuple_SetItem(row, i, item) != 0)
            Py_CLEAR(row);
    }
    return row;
}

PyObject *make_any_result(tenon_value value, const tenon_function *function)
{
    if (!TENON_HAS_HEAP)
        return raise_latest_error();

    tenon_content content = function ? function->content : TENON_UNDECLARED;

    if (!function || function->n_columns == 0)
        return make_value(value, content);

    /* An atom comes without the lock, and its error needs it. */
    if (!enter())
        return NULL;

    PyObject *row = make_row(value, function);

    tenon_leave();
    return row;
}
