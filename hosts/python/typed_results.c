/* Makes Python's objects from the slots that a direct call gives. A large result is not copied:
 * bytes are written straight into their object, and an array takes over its memory. */
#include "hosts/python/direct.h"

/* Copying less than this is quicker than getting the GIL back in the middle of a call. */
enum { LARGE_BYTES = 1 << 16 };

static void *allocate_bytes(tenon_direct *Py_UNUSED(record), size_t size, void **owner)
{
    if (size < LARGE_BYTES)
        return NULL;

    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
    char *data = bytes ? PyBytes_AsString(bytes) : NULL;

    if (!data || (uintptr_t)data % 16 != 0) {
        Py_CLEAR(bytes);
        PyErr_Clear();
    }
    PyGILState_Release(gil);
    *owner = bytes;
    return bytes ? data : NULL;
}

static void release_bytes(tenon_direct *Py_UNUSED(record), void *bytes)
{
    PyGILState_STATE gil = PyGILState_Ensure();

    Py_DECREF((PyObject *)bytes);
    PyGILState_Release(gil);
}

const tenon_allocator bytes_allocator = {allocate_bytes, release_bytes};

/* The stable ABI has no way to shorten a bytes object that nothing else has seen. */
static PyObject *shorten(PyObject *bytes, Py_ssize_t size)
{
    char *data = PyBytes_AsString(bytes);

    if (size == PyBytes_Size(bytes))
        return bytes;
    data[size] = '\0';
    Py_SET_SIZE((PyVarObject *)bytes, size);

    PyObject *smaller = PyObject_Realloc(bytes, (size_t)(data - (char *)bytes + size + 1));

    return smaller ? smaller : bytes;
}

static PyObject *make_bytes(tenon_direct *record, tenon_value span)
{
    bool is_bytes = false;
    void *taken = record->allocator && span.dword >= LARGE_BYTES
                      ? tenon_direct_take(record, span, &is_bytes)
                      : NULL;
    PyObject *bytes = is_bytes ? shorten(taken, span.dword)
                               : PyBytes_FromStringAndSize(span.vword.sptr, span.dword);

    if (!is_bytes)
        free(taken);
    return bytes;
}

/* `taken` is the span's own memory, or NULL. */
static PyObject *make_elements(tenon_kind element, tenon_value span, void *taken)
{
    size_t size = (size_t)span.dword;
    void *data = realloc(taken, size + 1);

    if (!data && !(data = taken))
        return PyErr_NoMemory();
    return make_array(element, taken || !size ? data : memcpy(data, span.vword.sptr, size), size);
}

PyObject *copy_slot(const tenon_declared *type, tenon_value slot)
{
    if (slot.dword == TENON_UNSIGNED)
        return PyLong_FromUnsignedLongLong((uint64_t)slot.vword.integer);
    if (slot.dword < 0)
        return make_value(slot, TENON_UNDECLARED);
    return type->kind == TENON_KIND_ARRAY
               ? make_elements(type->element, slot, NULL)
               : make_string(slot.vword.sptr, slot.dword,
                             type->kind == TENON_KIND_TEXT ? TENON_TEXT : TENON_BYTES);
}

/* Columns may share their memory, so only a lone result is taken. */
static void *take_lone(tenon_direct *record, tenon_value span)
{
    return record->signature->function->n_columns == 0
               ? tenon_direct_take(record, span, &(bool){false})
               : NULL;
}

static TENON_NOINLINE PyObject *make_other(tenon_direct *record, const tenon_declared *type,
                                           tenon_content content, tenon_value slot)
{
    if (slot.dword == TENON_UNSIGNED)
        return copy_slot(type, slot);
    if (slot.dword == TENON_HANDLE && record->signature->parallel)
        return make_counted_proxy(class_of_handle(tenon_counted_type(tenon_body_of(slot))), record,
                                  tenon_body_of(slot));
    if (slot.dword < 0)
        return make_value(slot, content);
    switch (type->kind) {
    case TENON_KIND_BYTES:
        return make_bytes(record, slot);
    case TENON_KIND_ARRAY:
        return make_elements(type->element, slot, take_lone(record, slot));
    default:
        return record->signature->parallel ? make_string(slot.vword.sptr, slot.dword, content)
                                           : make_value(slot, content);
    }
}

/* `column` is 0 for a lone result. */
static TENON_ALWAYS_INLINE PyObject *make_one(struct typed *typed, tenon_direct *record, int column,
                                              tenon_value slot)
{
    const tenon_function *function = typed->signature->function;
    const tenon_declared *type = &typed->results[column];

    if (slot.dword >= 0 && type->kind == TENON_KIND_TEXT)
        return make_recurring_str(slot.vword.sptr, slot.dword,
                                  &typed->recurrences[(unsigned)column % FEW_ARGUMENTS]);
    if (slot.dword == TENON_INTEGER)
        return make_integer(tenon_integer_of(slot));
    if (slot.dword == TENON_REAL)
        return make_real(tenon_real_of(slot));
    if (tenon_is_absent(slot))
        return Py_NewRef(Py_None);
    return make_other(record, type,
                      typed->n_columns ? function->columns[column].content : function->content,
                      slot);
}

/* Rows. One that nothing else refers to is filled again, as zip()'s is. Only small rows of atoms
 * are kept for that, so that nobody can tell when their items are released. */

enum { LARGEST_KEPT = 4096 };

bool gives_atoms(const struct typed *typed)
{
    for (int i = 0; i < Py_MAX(typed->n_columns, 1); i++) {
        int kind = typed->results[i].kind;

        if (!tenon_is_number_kind(kind) && kind != TENON_KIND_TEXT && kind != TENON_KIND_BYTES)
            return false;
    }
    return true;
}

/* Gives a tuple with no items. */
static TENON_ALWAYS_INLINE PyObject *empty_row(struct typed *typed)
{
    PyObject *row = spare_row(typed);

    if (row) {
        for (int i = 0; i < typed->n_columns; i++)
            Py_CLEAR(items_of_tuple(row)[i]);
        forget_hash_of_tuple(row);
        return Py_NewRef(row);
    }
    if ((row = PyTuple_New(typed->n_columns)) && HAS_GIL && typed->gives_atoms &&
        layouts.tuple_header) {
        PyObject_GC_UnTrack(row);
        Py_XDECREF(typed->rows[1]);
        typed->rows[1] = typed->rows[0];
        typed->rows[0] = Py_NewRef(row);
    }
    return row;
}

static TENON_NOINLINE PyObject *make_row(struct typed *typed, tenon_direct *record,
                                         const tenon_value *results)
{
    PyObject *row = empty_row(typed);
    intptr_t largest = 0;

    for (int i = 0; row && i < typed->n_columns; i++) {
        PyObject *item = make_one(typed, record, i, results[i]);

        largest = Py_MAX(largest, results[i].dword);
        if (TENON_UNLIKELY(!item))
            Py_CLEAR(row);
        else if (TENON_LIKELY(layouts.tuple_header))
            items_of_tuple(row)[i] = item;
        else
            PyTuple_SetItem(row, i, item);
    }
    if (TENON_UNLIKELY(largest > LARGEST_KEPT)) {
        Py_CLEAR(typed->rows[0]);
        Py_CLEAR(typed->rows[1]);
    }
    return row;
}

PyObject *make_any_results(struct typed *typed, tenon_direct *record, const tenon_value *results)
{
    return typed->n_columns > 0 ? make_row(typed, record, results)
                                : make_one(typed, record, 0, *results);
}
