/* The extension module tenon._native, on which the package builds its interface. */
#include "hosts/python/host.h"

PyObject *support;

/* Wraps a function that needs the runtime's lock. */
#define LOCKED(name)                                                            \
    static PyObject *name##_locked(PyObject *Py_UNUSED(module), PyObject *args) \
    {                                                                           \
        if (!enter())                                                           \
            return NULL;                                                        \
        PyObject *result = name(args);                                          \
        tenon_leave();                                                          \
        return result;                                                          \
    }

static int to_library(PyObject *capsule, void *library)
{
    return (*(void **)library = PyCapsule_GetPointer(capsule, "tenon_library")) != NULL;
}

/* Callbacks and waits use the PyGILState functions, which know no other. Python runs this module's
 * initialiser only for the first interpreter that imports it, so loading asks too. */
static bool is_main_interpreter(void)
{
    if (PyInterpreterState_GetID(PyInterpreterState_Get()) == 0)
        return true;
    PyErr_SetString(PyExc_ImportError, "tenon works only in Python's main interpreter");
    return false;
}

/* open(path) gives (library, its address, its absolute path). */
static PyObject *open_library(PyObject *args)
{
    const char *path;

    if (!is_main_interpreter() || !PyArg_ParseTuple(args, "y", &path))
        return NULL;

    tenon_library *library = tenon_load(path);

    if (!library)
        return raise_latest_error();
    return Py_BuildValue("NNy", PyCapsule_New(library, "tenon_library", NULL),
                         PyLong_FromVoidPtr(library), tenon_contents_of(library)->path);
}

/* contents(library) gives (the names of its functions, the (class, doc) of its handle types). */
static PyObject *list_contents(PyObject *args)
{
    const tenon_library *library;
    const struct callee *methods;

    if (!PyArg_ParseTuple(args, "O&", to_library, &library))
        return NULL;

    const tenon_contents *contents = tenon_contents_of(library);
    PyObject *names = PyList_New(0), *classes = PyList_New(0);

    for (size_t i = 0; names && classes && i < contents->n_functions; i++)
        append(&names, PyUnicode_FromString(contents->functions[i]->name));
    for (size_t i = 0; names && classes && i < contents->n_handles; i++)
        append(&classes,
               Py_BuildValue("Oy",
                             type_of_class(tenon_handle_class(contents->handles[i]), &methods),
                             contents->handles[i]->doc));
    return Py_BuildValue("NN", names, classes);
}

/* lookup(library, path, name) gives a function. */
static PyObject *look_up(PyObject *args)
{
    const tenon_library *library;
    const char *name;
    PyObject *path;
    tenon_value function;

    if (!PyArg_ParseTuple(args, "O&Os", to_library, &library, &path, &name) ||
        !check(tenon_lookup(library, name, &function)))
        return NULL;
    return make_function(function, path);
}

/* bind_class(library, name, variables) gives (the class, a function that makes a blank object). */
static PyObject *bind_class(PyObject *args)
{
    const tenon_library *library;
    const struct callee *methods;
    const char *name;
    PyObject *variables, *result = NULL;
    tenon_value class;

    if (!PyArg_ParseTuple(args, "O&sO!", to_library, &library, &name, &PyTuple_Type, &variables))
        return NULL;

    int count = (int)PyTuple_Size(variables);
    const char **names = PyMem_Calloc((size_t)count + 1, sizeof *names);

    if (!names)
        return PyErr_NoMemory();
    for (int i = 0; i < count && !PyErr_Occurred(); i++)
        PyArg_Parse(PyTuple_GetItem(variables, i), "s", &names[i]);
    if (!PyErr_Occurred() && check(tenon_bind_class(library, name, names, count, &class))) {
        PyTypeObject *type = type_of_class(class, &methods);

        result = type ? Py_BuildValue("ON", type, make_function(class, NULL)) : NULL;
    }
    PyMem_Free((void *)names);
    return result;
}

/* variable(object, name [, value]) gets or sets an instance variable. */
static PyObject *access_variable(PyObject *args)
{
    PyObject *object, *given = NULL;
    const char *name;
    tenon_value value;

    if (!PyArg_ParseTuple(args, "O!s|O", proxy_type, &object, &name, &given))
        return NULL;

    tenon_value *variable = tenon_variable_of(((struct proxy *)object)->value, name);

    if (!variable)
        return PyErr_Format(PyExc_AttributeError, "%R has no variable '%s'", object, name);
    if (!given)
        return make_result(*variable, NULL);
    if (!read_value(given, &value))
        return NULL;
    *variable = value;
    return Py_NewRef(Py_None);
}

LOCKED(open_library)
LOCKED(list_contents)
LOCKED(look_up)
LOCKED(bind_class)
LOCKED(access_variable)

static PyObject *collect(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    if (!may_wait())
        return NULL;
    tenon_collect_garbage();
    return Py_NewRef(Py_None);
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

static void *drop_gil(void)
{
    return Py_IsInitialized() && has_gil() ? PyEval_SaveThread() : NULL;
}

static void retake_gil(void *thread)
{
    PyEval_RestoreThread(thread);
    results_before_signals = 0; /* The wait may have been long. */
}

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type)
{
    return (*type = (PyTypeObject *)PyType_FromSpec(spec)) && PyModule_AddType(module, *type) == 0;
}

PyMODINIT_FUNC PyInit__native(void)
{
    static const tenon_waiting waiting = {drop_gil, retake_gil};
    static PyMethodDef functions[] = {
        {"open", open_library_locked, METH_VARARGS, NULL},
        {"contents", list_contents_locked, METH_VARARGS, NULL},
        {"lookup", look_up_locked, METH_VARARGS, NULL},
        {"bind_class", bind_class_locked, METH_VARARGS, NULL},
        {"variable", access_variable_locked, METH_VARARGS, NULL},
        {"collect", collect, METH_NOARGS, NULL},
        {"watch_collection", watch_collection, METH_VARARGS, NULL},
        {"note_exit", note_exit, METH_NOARGS, NULL},
        {"lock", lock, METH_NOARGS, NULL},
        {"unlock", unlock, METH_NOARGS, NULL},
        {0},
    };
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tenon._native", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module =
        is_main_interpreter() && watch_for_exit() ? PyModule_Create(&definition) : NULL;

    if (!module || !share_integers() || !(support = PyImport_ImportModule("tenon._support")) ||
        !add_type(module, &iterator_spec, &iterator_type) ||
        !(mirror_type = (PyTypeObject *)PyType_FromSpec(&mirror_spec)) ||
        !add_type(module, &binding_spec, &binding_type) ||
        !add_type(module, &proxy_spec, &proxy_type) ||
        PyModule_AddStringConstant(module, "version", tenon_version()) != 0) {
        Py_XDECREF(module);
        return NULL;
    }
    tenon_on_waiting(&waiting);
    return module;
}
