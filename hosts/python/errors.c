/* Turns the runtime's errors into exceptions, and a callback's exceptions into errors. */
#include "hosts/python/host.h"

const tenon_wording wording = {"None",   "True",     "False",  "a bool",
                               "an int", "a number", "a str",  "a callable",
                               "a list", "a set",    "a dict", "a bytes-like object"};

PyObject *in_transit;

/* A new reference, or NULL. A plugin may hand an error from one thread to another. */
static PyObject *take_in_transit(const void *origin)
{
    PyObject *entries = PyDict_Items(in_transit), *found = NULL;

    for (Py_ssize_t i = 0; entries && !found && i < PyList_Size(entries); i++) {
        PyObject *entry = PyList_GetItem(entries, i);

        if (PyTuple_GetItem(entry, 1) == origin) {
            found = Py_NewRef((PyObject *)origin);
            PyDict_DelItem(in_transit, PyTuple_GetItem(entry, 0));
        }
    }
    Py_XDECREF(entries);
    PyErr_Clear();
    return found;
}

static PyObject *raise_instance(PyObject *exception)
{
    if (exception) {
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
        Py_DECREF(exception);
    }
    return NULL;
}

static PyObject *decode_message(const char *message)
{
    return PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "backslashreplace");
}

PyObject *raise_error(const tenon_error *error)
{
    int number = error->number, kind = (int)error->kind;
    const void *origin = error->origin;

    /* What follows may run any code, and the error would not outlast that. */
    PyObject *message = decode_message(error->message);
    PyObject *own_exception = TENON_HAS_HEAP && origin && message ? take_in_transit(origin) : NULL;

    if (own_exception) {
        Py_DECREF(message);
        return raise_instance(own_exception);
    }
    return raise_instance(PyObject_CallMethod(support(), "error", "Nii", message, number, kind));
}

PyObject *raise_latest_error(void)
{
    return raise_error(tenon_last_error());
}

PyObject *raise_failure(const char *reason)
{
    int number = tenon_errno_of(reason);
    PyObject *text = decode_message(reason);

    return raise_instance(PyObject_CallMethod(support(), "failure", "Ni", text, number));
}

static PyObject *take_exception(void)
{
    PyObject *type, *exception, *traceback;

    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback)
        PyException_SetTraceback(exception, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return exception;
}

PyObject *raise_stray_stop(void)
{
    PyObject *cause = take_exception();

    return raise_instance(PyObject_CallMethod(support(), "stray_stop", "(N)", cause));
}

tenon_status report_exception(void)
{
    const char *text = "A callback raised an exception";
    int is_failure = false;
    tenon_parked *parked = tenon_pause();
    PyObject *exception = take_exception();
    PyObject *summary = PyObject_CallMethod(support(), "summarize", "(O)", exception);

    /* Past the recursion limit even that fails, but the exception itself still gets through. */
    if (!summary || !PyArg_ParseTuple(summary, "py", &is_failure, &text))
        PyErr_Clear();

    /* Dropping an exception can run any code, so it comes before the outcome is recorded. */
    PyObject *thread = PyLong_FromUnsignedLong(PyThread_get_thread_ident());

    if (!thread || PyDict_SetItem(in_transit, thread, is_failure ? Py_None : exception) != 0)
        PyErr_Clear();
    Py_XDECREF(thread);
    Py_DECREF(exception);
    tenon_unpause(parked);

    tenon_status status =
        is_failure ? tenon_callback_failure(text) : tenon_callback_error(text, exception);

    Py_XDECREF(summary);
    return status;
}
