/* What the host knows about things that last as long as the process, by their addresses. */
#include "hosts/python/host.h"

struct entry {
    const void *key;
    void *value;
};

static PyObject *entries;
static SHARED(const struct entry *) recent[64];

bool start_registry(void)
{
    return (entries = PyDict_New());
}

static TENON_NOINLINE const struct entry *find(const void *key)
{
    PyObject *number = PyLong_FromVoidPtr((void *)key);
    PyObject *found = number ? PyDict_GetItemWithError(entries, number) : NULL;

    Py_XDECREF(number);
    return found ? PyLong_AsVoidPtr(found) : NULL;
}

void *recall(const void *key)
{
    size_t place = (uintptr_t)key / 16 % Py_ARRAY_LENGTH(recent);
    const struct entry *entry = recent[place];

    if (TENON_UNLIKELY(!entry || entry->key != key) && (entry = find(key)))
        recent[place] = entry;
    return entry ? entry->value : NULL;
}

void *remember(const void *key, void *value)
{
    struct entry *entry = malloc(sizeof *entry);

    if (!entry)
        return PyErr_NoMemory();
    *entry = (struct entry){key, value};

    PyObject *first = PyObject_CallMethod(
        entries, "setdefault", "NN", PyLong_FromVoidPtr((void *)key), PyLong_FromVoidPtr(entry));

    Py_XDECREF(first);
    return first ? recall(key) : NULL;
}
