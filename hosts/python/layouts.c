/* Finds out how this Python lays out its objects. layouts.h says why. */
#include "hosts/python/host.h"

struct layouts layouts;

/* A later Python might add something that samples cannot show, such as a cached hash. */
static bool is_known_python(void)
{
    return Py_Version < 0x03100000;
}

/* Whether that int has the tag of a short one just when it should, and then its digit too. */
static bool is_as_expected(long long n, uintptr_t tag_bits, uintptr_t short_tag)
{
    struct short_int *sample = (struct short_int *)PyLong_FromLongLong(n);
    bool is_short = n > 0 && n < DIGIT_LIMIT;
    bool is_so = sample && ((sample->tag & tag_bits) == short_tag) == is_short &&
                 (!is_short || sample->digit == n);

    Py_XDECREF((PyObject *)sample);
    return is_so;
}

static void study_integers(const struct short_int *shared, const struct short_int *unshared)
{
    static const long long samples[] = {
        0, 1, -1, 1000, -1000, DIGIT_LIMIT - 1, DIGIT_LIMIT, -DIGIT_LIMIT, LLONG_MAX, LLONG_MIN};
    uintptr_t tag_bits = ~(shared->tag ^ unshared->tag), short_tag = shared->tag & tag_bits;

    for (size_t i = 0; i < Py_ARRAY_LENGTH(samples); i++)
        if (!is_as_expected(samples[i], tag_bits, short_tag))
            return;
    layouts.tag_bits = tag_bits;
    layouts.short_tag = short_tag;
    layouts.least_unshared = Py_Version < 0x030F0000 ? 257 : 1025;
}

static void study_sequences(PyObject *item)
{
    enum { HEADER = sizeof(PyVarObject) / sizeof(PyObject *) };
    PyObject *tuple = PyTuple_Pack(2, item, Py_None), *list = tuple ? PySequence_List(tuple) : NULL;

    /* From 3.14 on, a tuple has its hash before its items. */
    for (size_t words = HEADER; list && words <= HEADER + 1; words++)
        if (((PyObject **)tuple)[words] == item)
            layouts.tuple_header = words * sizeof(PyObject *);
    layouts.knows_lists = list && ((struct plain_list *)list)->items[0] == item;
    Py_XDECREF(tuple);
    Py_XDECREF(list);
}

static void study_strings(void)
{
    struct plain_str *ascii = (struct plain_str *)PyUnicode_FromString("tenon"),
                     *latin = (struct plain_str *)PyUnicode_FromString("ten\xc3\xb3n");
    const char *bytes = ascii && latin ? PyUnicode_AsUTF8AndSize((PyObject *)ascii, NULL) : NULL;
    size_t header = (uintptr_t)bytes - (uintptr_t)ascii;

    if (bytes && header <= 2 * sizeof *ascii && ascii->length == 5 &&
        (ascii->state & STORAGE_BITS) == INLINE_ASCII &&
        (latin->state & STORAGE_BITS) != INLINE_ASCII)
        layouts.ascii_header = header;
    Py_XDECREF((PyObject *)ascii);
    Py_XDECREF((PyObject *)latin);
}

/* Whether a dict of two entries, less its "a", reads the same in place as it does by calls. */
static bool is_dict_as_expected(PyObject *sample)
{
    if (!sample || PyDict_DelItemString(sample, "a") != 0 ||
        ((struct plain_dict *)sample)->size != 1 || ((struct plain_dict *)sample)->values_apart ||
        ((struct plain_dict *)sample)->storage->n_entries != 2)
        return false;

    struct entries walk = entries_of(sample, 0);
    Py_ssize_t position = 0;
    PyObject *key, *value, *true_key, *true_value;

    return next_entry(&walk, &key, &value) &&
           PyDict_Next(sample, &position, &true_key, &true_value) && key == true_key &&
           value == true_value && walk.position == position;
}

static void study_dicts(void)
{
    PyObject *named = Py_BuildValue("{sisi}", "a", 1, "b", 2),
             *mixed = named ? Py_BuildValue("{siii}", "a", 1, 2, 3) : NULL;

    layouts.knows_dicts = true; /* The samples are read as any other will be. */
    layouts.knows_dicts = is_dict_as_expected(named) && is_dict_as_expected(mixed);
    Py_XDECREF(named);
    Py_XDECREF(mixed);
}

bool study_layouts(void)
{
    layouts.short_tag = 1; /* With no bits to compare, no int is short. */
    layouts.least_unshared = DIGIT_LIMIT;
    for (int i = 0; i < SHARED_INTEGERS; i++)
        if (!(layouts.shared[i] = PyLong_FromLong(LEAST_SHARED_INTEGER + i)))
            return false;

    PyObject *integer = PyLong_FromLong(DIGIT_LIMIT / 2), *real = PyFloat_FromDouble(0.1);

    if (!integer || !real)
        return false;
    if (is_known_python()) {
        study_integers((struct short_int *)layouts.shared[1 - LEAST_SHARED_INTEGER],
                       (struct short_int *)integer);
        layouts.knows_floats = ((struct plain_float *)real)->value == 0.1;
        study_sequences(real);
        study_strings();
        if (TENON_HAS_HEAP && HAS_GIL)
            study_dicts();
    }

    /* The samples keep their first references, so they are never taken for free. */
    for (int i = 0; i < RECENT; i++) {
        layouts.integers[i] = Py_NewRef(integer);
        layouts.reals[i] = Py_NewRef(real);
    }
    return !PyErr_Occurred();
}

/* In 3.11, making the exception may start a collection, whose finalisers could do anything. */
bool borrow_any_text(PyObject *text, tenon_value *out)
{
    bool was_collecting = Py_Version < 0x030C0000 && PyGC_Disable();
    Py_ssize_t size;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &size);

    if (bytes)
        *out = tenon_slot(size, (intptr_t)bytes);
    else
        PyErr_Clear();
    if (was_collecting)
        PyGC_Enable();
    return bytes != NULL;
}

/* What is there has another owner, so dropping it runs no code. */
static PyObject *keep_in(PyObject **place, PyObject *number)
{
    if (number) {
        Py_DECREF(*place);
        *place = Py_NewRef(number);
    }
    return number;
}

PyObject *replace_integer(PyObject **place, long n)
{
    return keep_in(place, PyLong_FromLong(n));
}

PyObject *replace_real(PyObject **place, double x)
{
    return layouts.knows_floats ? keep_in(place, PyFloat_FromDouble(x)) : PyFloat_FromDouble(x);
}
