/* Reads Python's objects into the slots of a direct call, borrowing their memory where it can. */
#include "hosts/python/direct.h"

/* An entry takes any unfit slot for one of the wrong type, but these are not. */
static const char too_large[] = "one too large", not_unicode[] = "one with a lone surrogate",
                  not_utf8[] = "bytes that are not UTF-8";

tenon_error_kind kind_of_refusal(const tenon_error *error)
{
    const char *what = error->value.dword == TENON_UNFIT ? error->value.vword.sptr : NULL;

    return what == too_large                         ? TENON_OVERFLOW
           : what == not_unicode || what == not_utf8 ? TENON_WRONG_VALUE
                                                     : error->kind;
}

/* Takes over a reference, which may be NULL. Each argument has room for two loans. */
static PyObject *hold(struct direct_call *call, PyObject *object)
{
    if (object) {
        call->loans[call->n_loans].obj = object;
        call->loans[call->n_loans++].len = -1;
    }
    return object;
}

/* Calls a function of the support module, which may run the program's own code. */
static PyObject *ask(const char *question, PyObject *object)
{
    tenon_parked *parked = tenon_pause();
    PyObject *answer = PyObject_CallMethod(support(), question, "(O)", object);

    tenon_unpause(parked);
    return answer;
}

/* Takes over `words`, which say what came. */
static bool refuse_as(struct direct_call *call, PyObject *words, tenon_value *slot)
{
    Py_ssize_t size;
    const char *text = words ? PyUnicode_AsUTF8AndSize(words, &size) : NULL;
    char *copy = text ? tenon_direct_allocate(&call->record, (size_t)size + 1) : NULL;

    if (copy)
        *slot = tenon_unfit_slot(memcpy(copy, text, (size_t)size + 1));
    else if (text)
        PyErr_NoMemory();
    Py_XDECREF(words);
    return copy != NULL;
}

static bool refuse(struct direct_call *call, PyObject *object, tenon_value *slot)
{
    return refuse_as(call, ask("describe", object), slot);
}

static tenon_value slot_of_integer(PyObject *integer, int kind)
{
    int overflow;
    long long small = PyLong_AsLongLongAndOverflow(integer, &overflow);

    if (!overflow)
        return tenon_signed_slot(small);

    unsigned long long large = PyLong_AsUnsignedLongLong(integer);

    if (!PyErr_Occurred())
        return tenon_unsigned_slot(large);
    PyErr_Clear();

    bool wants_real = kind == TENON_KIND_DOUBLE || kind == TENON_KIND_FLOAT;
    double real = PyLong_AsDouble(integer);
    PyObject *again = PyErr_Occurred() ? NULL : PyLong_FromDouble(real);
    bool fits = again && (kind == TENON_KIND_C_DOUBLE ||
                          (wants_real && PyObject_RichCompareBool(again, integer, Py_EQ) == 1 &&
                           (kind == TENON_KIND_DOUBLE || (float)real == real)));

    Py_XDECREF(again);
    PyErr_Clear();
    return fits ? tenon_real_slot(real) : tenon_unfit_slot(too_large);
}

/* Returns false, with no exception, for anything but a bool, an int or a float. */
static bool read_built_in_number(PyObject *object, int kind, tenon_value *slot)
{
    if (PyBool_Check(object))
        *slot = tenon_boolean_for(kind, object == Py_True);
    else if (PyLong_Check(object))
        *slot = slot_of_integer(object, kind);
    else if (PyFloat_Check(object))
        *slot = tenon_real_slot(PyFloat_AsDouble(object));
    else
        return false;
    return true;
}

bool read_number_slot(struct direct_call *call, PyObject *object, int kind, tenon_value *slot)
{
    if (read_scalar(object, slot) || read_built_in_number(object, kind, slot))
        return true;

    /* Before NumPy 2, its booleans are indexes too. */
    PyObject *number =
        kind != TENON_KIND_BOOL && PyIndex_Check(object) ? PyNumber_Index(object) : NULL;

    if (!number) {
        PyErr_Clear();
        number = ask("as_number", object);
    }

    bool read = number && (read_built_in_number(number, kind, slot) || refuse(call, object, slot));

    Py_XDECREF(number);
    return read;
}

/* Asking is slow, and only classes written in Python are known to have masks. */
static bool is_masked(PyObject *object)
{
    return !(PyType_GetFlags(Py_TYPE(object)) & Py_TPFLAGS_IMMUTABLETYPE) &&
           PyObject_HasAttrString(object, "mask");
}

/* NULL, with no exception, if the object has no buffer to lend, or that is not all of its value. */
static Py_buffer *borrow(struct direct_call *call, PyObject *object)
{
    Py_buffer *view = &call->loans[call->n_loans];

    if (!PyObject_CheckBuffer(object) || is_masked(object))
        return NULL;
    if (PyObject_GetBuffer(object, view, PyBUF_FULL_RO) != 0) {
        PyErr_Clear();
        return NULL;
    }

    /* The addresses of objects are nobody's data. */
    if (view->format && strchr(view->format, 'O') && !strchr(view->format, ':')) {
        PyBuffer_Release(view);
        return NULL;
    }
    call->n_loans++;
    return view;
}

static void give_back(struct direct_call *call)
{
    PyBuffer_Release(&call->loans[--call->n_loans]);
}

/* The buffer's bytes in C's order, which are a copy unless they lie that way. */
static void *packed(struct direct_call *call, Py_buffer *view)
{
    if (PyBuffer_IsContiguous(view, 'C'))
        return view->buf ? view->buf : view;

    void *copy = tenon_direct_allocate(&call->record, (size_t)view->len);

    if (!copy)
        return PyErr_NoMemory();
    return PyBuffer_ToContiguous(copy, view, view->len, 'C') == 0 ? copy : NULL;
}

static bool read_span(struct direct_call *call, PyObject *object, int kind, tenon_value *slot)
{
    Py_ssize_t size;
    const char *bytes;

    if (PyUnicode_Check(object)) {
        if ((bytes = PyUnicode_AsUTF8AndSize(object, &size)))
            return *slot = tenon_span_slot((size_t)size, bytes), hold(call, Py_NewRef(object));
        PyErr_Clear();
        if (kind == TENON_KIND_TEXT)
            return *slot = tenon_unfit_slot(not_unicode), true;

        /* Lone surrogates stand for bytes that were not UTF-8, as they do in file names. */
        if (!(object = hold(call, PyUnicode_AsEncodedString(object, "utf-8", "surrogateescape"))))
            return false;
    }

    Py_buffer *view = borrow(call, object);

    /* NumPy's numbers have buffers too. */
    if (view && view->ndim == 0 && PyNumber_Check(object))
        return refuse(call, object, slot);
    if (!view) {
        PyObject *spelt = ask("as_bytes", object);
        bool read = spelt && (spelt == Py_None ? refuse(call, object, slot)
                                               : read_span(call, spelt, kind, slot));

        Py_XDECREF(spelt);
        return read;
    }
    if (!(bytes = packed(call, view)))
        return false;
    *slot = kind != TENON_KIND_TEXT || tenon_is_utf8(bytes, view->len)
                ? tenon_span_slot((size_t)view->len, bytes)
                : tenon_unfit_slot(not_utf8);
    return true;
}

/* The kind of a buffer's elements, or TENON_KIND_OTHER if they are not C's numbers. */
static tenon_kind kind_of_elements(const Py_buffer *view, bool *is_swapped)
{
    const char *code = view->format ? view->format : "B";
    Py_ssize_t size = view->itemsize;

    *is_swapped = false;
    if (code[0] && code[1]) {
        *is_swapped = strchr(PY_LITTLE_ENDIAN ? ">!" : "<", *code);
        if (!strchr("@=<>!", *code++) || code[1])
            return TENON_KIND_OTHER;
    }
    if (*code == 'f' || *code == 'd' || *code == '?')
        return *code == 'f' ? TENON_KIND_FLOAT : *code == 'd' ? TENON_KIND_DOUBLE : TENON_KIND_BOOL;
    if (!*code || size > 8 || !strchr("bhilqnBHILQNc", *code))
        return TENON_KIND_OTHER;
    return (*code >= 'a' && *code != 'c' ? TENON_KIND_INT8 : TENON_KIND_UINT8) +
           __builtin_ctz((unsigned)size);
}

/* A buffer calls its bytes unsigned, whether it is an array of such numbers or has no type. */
static int has_no_type(PyObject *object, const Py_buffer *view)
{
    if (PyBytes_Check(object) || PyByteArray_Check(object))
        return true;
    if (view->format && strcmp(view->format, "B") != 0 && strcmp(view->format, "c") != 0)
        return false;

    PyObject *answer = ask("has_no_type", object);
    int is_so = answer ? answer == Py_True : -1;

    Py_XDECREF(answer);
    return is_so;
}

static enum lending lend_array(struct direct_call *call, const tenon_declared *type,
                               PyObject *object, bool may_be_bytes, tenon_value *slot)
{
    Py_buffer *view = borrow(call, object);
    tenon_array array = {0};

    if (!view)
        return NOT_LENT;
    array.element = kind_of_elements(view, &array.is_swapped);

    int is_bytes = array.element == TENON_KIND_UINT8 && type->element != TENON_KIND_UINT8
                       ? has_no_type(object, view)
                       : false;

    if (is_bytes < 0)
        return LENDING_FAILED;
    if (array.element == TENON_KIND_OTHER || view->ndim == 0 ||
        (!may_be_bytes && (is_bytes || view->ndim > 1)))
        return give_back(call), NOT_LENT;
    array.count = (size_t)(view->len / view->itemsize);
    array.is_writable = !view->readonly;
    array.stride = view->itemsize;
    if (is_bytes)
        array.element = TENON_KIND_ANY;
    if (view->ndim == 1 && view->strides && !view->suboffsets && !is_bytes) {
        array.data = view->buf;
        array.stride = view->strides[0];
    } else if (type->qualifiers & TENON_WRITTEN && !PyBuffer_IsContiguous(view, 'C')) {
        *slot = tenon_unfit_slot("one that is not contiguous");
        return LENT;
    } else if (!(array.data = packed(call, view))) {
        return LENDING_FAILED;
    }
    *slot = tenon_direct_array(&call->record, type, &array);
    return LENT;
}

enum lending lend_numbers(struct direct_call *call, int position, PyObject *object,
                          tenon_kind element)
{
    tenon_declared type = {.kind = TENON_KIND_ARRAY, .element = (uint8_t)element};

    return lend_array(call, &type, object, false, &call->slots[position]);
}

static TENON_ALWAYS_INLINE bool pack_as(int kind, PyObject *const *items, size_t count,
                                        char *elements)
{
    for (size_t i = 0; i < count; i++) {
        tenon_value number;

        if (TENON_UNLIKELY(!read_scalar(items[i], &number) || !tenon_fit_number(kind, &number)))
            return false;
        tenon_pack(kind, number, elements + i * tenon_size_of_kind(kind));
    }
    return true;
}

/* The usual kinds get a loop each, with no choice in it. */
bool pack_scalars(int kind, PyObject *const *items, size_t count, char *elements)
{
    switch (kind) {
    case TENON_KIND_INT32:
        return pack_as(TENON_KIND_INT32, items, count, elements);
    case TENON_KIND_INT64:
        return pack_as(TENON_KIND_INT64, items, count, elements);
    case TENON_KIND_FLOAT:
        return pack_as(TENON_KIND_FLOAT, items, count, elements);
    case TENON_KIND_DOUBLE:
        return pack_as(TENON_KIND_DOUBLE, items, count, elements);
    default:
        return pack_as(kind, items, count, elements);
    }
}

/* `items` is a tuple, which no code can change meanwhile. */
static bool pack_items(struct direct_call *call, int kind, PyObject *items, tenon_value *slot)
{
    size_t count = (size_t)PyTuple_Size(items), size = tenon_size_of_kind(kind);
    char *elements = tenon_direct_allocate(&call->record, count * size);

    if (!elements)
        return PyErr_NoMemory();
    for (size_t i = 0; i < count; i++) {
        PyObject *item = PyTuple_GetItem(items, (Py_ssize_t)i);
        tenon_value number;

        if (!read_scalar(item, &number) && !read_number_slot(call, item, kind, &number))
            return false;
        if (!tenon_fit_number(kind, &number))
            return refuse_as(call, PyObject_CallMethod(support(), "describe_item", "On", item, i),
                             slot);
        tenon_pack(kind, number, elements + i * size);
    }
    *slot = tenon_span_slot(count * size, elements);
    return true;
}

static bool read_array(struct direct_call *call, const tenon_declared *type, PyObject *object,
                       tenon_value *slot)
{
    PyObject *const *scalars = type->qualifiers & TENON_WRITTEN ? NULL : items_of(object);

    if (scalars) {
        size_t count = (size_t)Py_SIZE(object), size = count * tenon_size_of_kind(type->element);
        char *elements = tenon_direct_allocate(&call->record, size);

        if (!elements)
            return PyErr_NoMemory();
        if (pack_scalars(type->element, scalars, count, elements))
            return *slot = tenon_span_slot(size, elements), true;
    }

    enum lending lending = lend_array(call, type, object, true, slot);

    if (lending != NOT_LENT)
        return lending == LENT;
    if (type->qualifiers & TENON_WRITTEN)
        return refuse(call, object, slot);

    PyObject *items = PyList_CheckExact(object) || PyTuple_CheckExact(object)
                          ? PySequence_Tuple(object)
                          : ask("as_elements", object);
    bool read = items && (items == Py_None       ? refuse(call, object, slot)
                          : PyTuple_Check(items) ? pack_items(call, type->element, items, slot)
                                                 : read_array(call, type, items, slot));

    Py_XDECREF(items);
    return read;
}

static bool keep_value(struct direct_call *call, int position, tenon_value value)
{
    tenon_value list;

    call->slots[position] = value;
    if (call->seen)
        call->seen[position] = value;
    if (call->seen || (value.dword < 0 && value.dword >= TENON_REAL))
        return true;
    return check((call->kept || (tenon_new_structure(TENON_LIST, 4, &list) &&
                                 (call->kept = tenon_ref_new(list)))) &&
                 tenon_add(tenon_ref_value(call->kept), value));
}

/* A parameter of a parallel function that has one of Icon's conversions, which the entry makes. */
static bool read_convertible(struct direct_call *call, PyObject *object, int kind,
                             tenon_value *slot)
{
    if (PyUnicode_Check(object) || PyBytes_Check(object) || PyByteArray_Check(object))
        return read_span(call, object, kind, slot);
    if (!read_number_slot(call, object, kind, slot))
        return false;
    if (slot->dword != TENON_UNFIT ||
        (slot->vword.sptr == too_large && kind != TENON_KIND_C_STRING))
        return true;
    return read_span(call, object, kind, slot);
}

bool read_slot(struct direct_call *call, int position, PyObject *object)
{
    const tenon_signature *signature = call->typed->signature;
    int kind = tenon_kind_at(signature, position);
    tenon_value *slot = &call->slots[position], value;

    if (read_scalar(object, slot))
        return true;
    if (tenon_is_number_kind(kind))
        return read_number_slot(call, object, kind, slot);
    if (kind == TENON_KIND_ARRAY)
        return read_array(call, &signature->parameters[position], object, slot);
    if (tenon_is_span_kind(kind))
        return read_span(call, object, kind, slot);
    if (tenon_prototype_at(signature, position))
        return PyCallable_Check(object) ? lend_callable(call, object, slot)
                                        : refuse(call, object, slot);
    if (kind == TENON_KIND_HANDLE && !is_proxy(object))
        return refuse(call, object, slot);
    if (!signature->parallel)
        return read_argument(object, signature, position, &value) &&
               keep_value(call, position, value);
    if (kind == TENON_KIND_HANDLE)
        return *slot = ((struct proxy *)object)->value, hold(call, Py_NewRef(object));
    if (kind != TENON_KIND_ANY)
        return read_convertible(call, object, kind, slot);
    *slot = tenon_null(); /* A surplus one, which the entry only counts. */
    return true;
}

bool read_slots(struct direct_call *call, PyObject *self, PyObject *const *args)
{
    int first = self != NULL;

    for (int i = 0; i < call->argc; i++)
        if (!read_slot(call, i, i < first ? self : args[i - first]))
            return false;
    return true;
}
