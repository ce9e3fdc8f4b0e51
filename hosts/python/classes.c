/* Makes the Python class of each of the runtime's classes.
 *
 * Methods are method descriptors, which the interpreter calls without making a bound method. Their
 * C function is told nothing but `self`, so there is one for each place in a class's array of
 * methods. What is made here lasts as long as the process, as the runtime's classes do. */
#include "hosts/python/host.h"

#define DEFINE(place)                                                                             \
    static PyObject *call_method_##place(PyObject *self, PyObject *const *args, Py_ssize_t count, \
                                         PyObject *keywords)                                      \
    {                                                                                             \
        return call_method((struct proxy *)self, args, count, keywords, 0##place);                \
    }
#define LIST(place) (PyCFunction)(void (*)(void)) call_method_##place,

/* Places are numbered in octal. */
#define EIGHT(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3) DO(n##4) DO(n##5) DO(n##6) DO(n##7)
#define EVERY_PLACE(DO) EIGHT(DO, 0) EIGHT(DO, 1) EIGHT(DO, 2) EIGHT(DO, 3)

EVERY_PLACE(DEFINE)

static const PyCFunction method_callers[] = {EVERY_PLACE(LIST)};

enum { PLACES = sizeof method_callers / sizeof *method_callers };

struct class_record {
    const void *class;
    PyTypeObject *type;
    struct callee methods[PLACES];
    PyMethodDef definitions[PLACES];
};

static PyObject *make_method(struct class_record *record, size_t place, PyObject *name,
                             tenon_value method)
{
    if (place >= PLACES)
        return PyObject_CallMethod(support, "as_method", "N", make_function(method, NULL));

    const tenon_function *function = tenon_function_of(method);
    const char *spelling = PyUnicode_AsUTF8AndSize(Py_NewRef(name), NULL);
    PyObject *docstring = spelling ? make_docstring(spelling, function, true) : NULL;
    const char *doc = docstring ? PyUnicode_AsUTF8AndSize(docstring, NULL) : NULL;

    record->methods[place] = callee_of(method);
    record->definitions[place] =
        (PyMethodDef){spelling, method_callers[place], METH_FASTCALL | METH_KEYWORDS, doc};
    return doc ? PyDescr_NewMethod(record->type, &record->definitions[place]) : NULL;
}

static bool define_type(struct class_record *record, tenon_value class)
{
    tenon_value name, method;
    size_t position = 0;

    record->class = tenon_identity_of(class);
    record->type = (PyTypeObject *)PyObject_CallMethod(support, "new_class", "ON", proxy_type,
                                                       make_result(tenon_class_name(class), NULL));
    for (size_t place = 0; !PyErr_Occurred() && tenon_next_method(class, &position, &name, &method);
         place++) {
        PyObject *key = make_result(name, NULL);
        PyObject *value = key ? make_method(record, place, key, method) : NULL;

        if (value)
            Py_XDECREF(PyObject_CallMethod(support, "add_method", "OON", record->type, key, value));
        Py_XDECREF(key);
    }
    return !PyErr_Occurred();
}

/* Returns a capsule of the class's record. */
static PyObject *define_class(tenon_value class)
{
    struct class_record *record = PyMem_Calloc(1, sizeof *record);

    if (!record)
        return PyErr_NoMemory();

    /* If this fails the record is lost, since descriptors that point into it may still be about. */
    return define_type(record, class) ? PyCapsule_New(record, NULL, NULL) : NULL;
}

static const struct class_record *find_record(tenon_value class)
{
    static PyObject *records;

    if (!records && !(records = PyDict_New()))
        return NULL;

    PyObject *key = PyLong_FromVoidPtr((void *)tenon_identity_of(class));
    PyObject *capsule = key ? PyDict_GetItemWithError(records, key) : NULL;

    if (!capsule && !PyErr_Occurred() && (capsule = define_class(class))) {
        PyDict_SetItem(records, key, capsule);
        Py_DECREF(capsule);
    }
    Py_XDECREF(key);
    return PyErr_Occurred() ? NULL : PyCapsule_GetPointer(capsule, NULL);
}

PyTypeObject *type_of_class(tenon_value class, const struct callee **methods)
{
    static const struct class_record *recent[16];

    *methods = NULL;
    if (class.dword != TENON_CLASS)
        return proxy_type;

    const void *identity = tenon_identity_of(class);
    const struct class_record **entry = &recent[(uintptr_t)identity / 16 % Py_ARRAY_LENGTH(recent)];
    const struct class_record *record =
        *entry && (*entry)->class == identity ? *entry : find_record(class);

    if (!record)
        return NULL;
    *entry = record;
    *methods = record->methods;
    return record->type;
}
