/* Starts the host, before it presents any library. */
#include "hosts/python/host.h"

const char *package_name = "tenon";

#ifdef Py_GIL_DISABLED
PyMutex shared_mutex;
#endif

PyObject *support(void)
{
    static SHARED(PyObject *) module;

    if (!module) {
        PyObject *name = PyUnicode_FromFormat("%s._support", package_name);

        module = name ? PyImport_Import(name) : NULL;
        Py_XDECREF(name);
    }
    return module;
}

/* Callbacks and waits use the PyGILState functions, which know no other. */
bool is_main_interpreter(void)
{
    if (PyInterpreterState_GetID(PyInterpreterState_Get()) == 0)
        return true;
    PyErr_Format(PyExc_ImportError, "%s works only in Python's main interpreter", package_name);
    return false;
}

static void *drop_gil(void)
{
    return Py_IsInitialized() && has_gil() ? PyEval_SaveThread() : NULL;
}

static void retake_gil(void *thread)
{
    PyEval_RestoreThread(thread);
    if (HAS_GIL)
        results_before_signals = 0; /* The wait may have been long. */
}

static PyObject *note_exit(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    python_is_exiting = true;
    return Py_NewRef(Py_None);
}

static PyObject *lock(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    return enter() ? Py_NewRef(Py_None) : NULL;
}

static PyObject *unlock(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    tenon_leave();
    return Py_NewRef(Py_None);
}

bool watch_process(void)
{
    static PyMethodDef hooks[] = {
        {"note_exit", note_exit, METH_NOARGS, NULL},
        {"watch_collection", watch_collection, METH_VARARGS, NULL},
        {"lock", lock, METH_NOARGS, NULL},
        {"unlock", unlock, METH_NOARGS, NULL},
    };
    PyObject *done = support() ? PyObject_CallMethod(support(), "watch_process", "NNNN",
                                                     PyCFunction_New(&hooks[0], NULL),
                                                     PyCFunction_New(&hooks[1], NULL),
                                                     PyCFunction_New(&hooks[2], NULL),
                                                     PyCFunction_New(&hooks[3], NULL))
                               : NULL;

    Py_XDECREF(done);
    return done != NULL;
}

/* `base` may be NULL. */
static bool add_type(PyObject *module, PyType_Spec spec, PyTypeObject *base, PyTypeObject **type)
{
    PyObject *name = PyUnicode_FromFormat("%s.%s", package_name, spec.name);

    *type = name && (spec.name = PyUnicode_AsUTF8AndSize(name, NULL))
                ? (PyTypeObject *)PyType_FromSpecWithBases(&spec, (PyObject *)base)
                : NULL;
    Py_XDECREF(name);
    return *type && (!module || PyModule_AddType(module, *type) == 0);
}

/* Takes over `members`, which may be NULL. */
static PyObject *add_exception(PyObject *module, const char *name, PyObject *members)
{
    PyObject *class =
        PyObject_CallFunction((PyObject *)&PyType_Type, "s(O)N", name, PyExc_Exception, members);

    return class && PyModule_AddObjectRef(module, name, class) == 0 ? class : NULL;
}

/* These are not the support module's, since importing that takes longer than all the rest. It finds
 * them by a name that a package's own functions do not hide. */
static bool add_exceptions(PyObject *module)
{
    static const char about_error[] =
        "A run-time error in a plugin. Where a built-in exception fits, it is one of those too.";
    static const char about_failure[] =
        "A function failed, and gave a reason. A callback fails by raising this.";
    PyObject *error = add_exception(module, "Error",
                                    Py_BuildValue("{sssssO}", "__module__", package_name, "__doc__",
                                                  about_error, "number", Py_None));
    PyObject *reason =
        error ? PyObject_CallFunction((PyObject *)&PyProperty_Type, "O", &PyUnicode_Type) : NULL;
    PyObject *failure = add_exception(module, "Failure",
                                      Py_BuildValue("{sssssN}", "__module__", package_name,
                                                    "__doc__", about_failure, "reason", reason));
    PyObject *both = Py_BuildValue("NN", error, failure);
    bool is_added = PyModule_AddObjectRef(module, "_tenon_exceptions", both) == 0;

    Py_XDECREF(both);
    return is_added;
}

bool start_host(PyObject *module)
{
    static const tenon_waiting waiting = {drop_gil, retake_gil};

    if (!study_layouts() || !start_registry() || (TENON_HAS_HEAP && !(in_transit = PyDict_New())) ||
        !add_type(module, iterator_spec, NULL, &iterator_type) ||
        !add_type(NULL, direct_iterator_spec, iterator_type, &direct_iterator_type) ||
        !add_type(module, array_spec, NULL, &array_type) ||
        (TENON_HAS_HEAP && !add_type(NULL, mirror_spec, NULL, &mirror_type)) ||
        !add_type(NULL, binding_spec, NULL, &binding_type) ||
        !add_type(module, proxy_spec, NULL, &proxy_type) || !add_exceptions(module))
        return false;
    tenon_on_waiting(&waiting);
    return true;
}
