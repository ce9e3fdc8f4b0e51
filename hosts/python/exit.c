/* The end of Python. Its last finalisers must not wait for the runtime's lock: by then any other
 * thread that asks for the GIL is stopped for good, and a daemon thread may have the lock. */
#include "hosts/python/host.h"

/* Set by an atexit function, a little before other threads are stopped. */
bool python_is_exiting;

/* A program may start Python again, but the objects that this module keeps died with the first. */
static atomic_bool has_finished;

static void note_finish(void)
{
    has_finished = true;
}

bool python_is_running(void)
{
    return Py_IsInitialized() && !has_finished;
}

bool watch_for_exit(void)
{
    if (has_finished)
        PyErr_SetString(PyExc_ImportError, "tenon cannot be imported again after Py_FinalizeEx()");
    else if (Py_AtExit(note_finish) != 0)
        PyErr_SetString(PyExc_ImportError, "tenon needs a Py_AtExit() slot, and none is left");
    return !PyErr_Occurred();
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
