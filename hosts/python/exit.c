/* The end of Python. Its last finalisers must not wait for the runtime's lock: by then any other
 * thread that asks for the GIL is stopped for good, and a daemon thread may have the lock. */
#include "hosts/python/host.h"

/* Set by an atexit function, a little before other threads are stopped. */
bool python_is_exiting;

/* A program may start Python again, but the objects that this module keeps died with the first. */
static atomic_bool has_finished;

static void note_finish(PyObject *Py_UNUSED(capsule))
{
    has_finished = true;
}

bool python_is_running(void)
{
    return Py_IsInitialized() && !has_finished;
}

bool is_first_python(void)
{
    if (has_finished)
        PyErr_Format(PyExc_ImportError, "%s cannot be imported again after Py_FinalizeEx()",
                     package_name);
    return !has_finished;
}

/* The interpreter's dictionary goes as it finishes. Py_AtExit() has too few slots for packages. */
bool watch_for_exit(void)
{
    PyObject *watch = is_first_python() ? PyCapsule_New(&has_finished, NULL, NULL) : NULL;
    bool is_kept = watch && PyDict_SetItem(PyInterpreterState_GetDict(PyInterpreterState_Get()),
                                           watch, Py_None) == 0;

    if (is_kept)
        PyCapsule_SetDestructor(watch, note_finish);
    Py_XDECREF(watch);
    return is_kept;
}

/* Once it has the lock it keeps it, or a thread that is waiting would take it to its grave. */
bool claim_runtime(void)
{
    static bool claimed;

    if (claimed || Py_IsInitialized())
        return true;
    if ((claimed = tenon_try_enter()))
        Py_AtExit(tenon_leave);
    else
        PyErr_SetString(PyExc_RuntimeError,
                        "Python is exiting, and has stopped a daemon thread inside a plugin");
    return claimed;
}
