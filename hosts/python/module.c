/* The extension module tenon._native, on which the package builds its interface. */
#include "hosts/python/host.h"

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

/* open(path) gives (library, its address, its absolute path). Python runs this module's initialiser
 * only for the first interpreter that imports it, so this too asks which one it is in. */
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

/* present(module, library, path) fills the module. */
static PyObject *present(PyObject *args)
{
    const tenon_library *library;
    PyObject *module, *path;

    return PyArg_ParseTuple(args, "O!O&O", &PyModule_Type, &module, to_library, &library, &path) &&
                   present_library(module, library, path)
               ? Py_NewRef(Py_None)
               : NULL;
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
    return make_function(callee_of(function), path);
}

/* bind_class(library, name, variables) gives (the class, a function that makes a blank object). */
static PyObject *bind_class(PyObject *args)
{
    const tenon_library *library;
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
        const struct class *made = class_of(class);

        result =
            made ? Py_BuildValue("ON", made->type, make_function(callee_of(class), NULL)) : NULL;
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
LOCKED(present)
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

/* The support module needs this one, so it cannot be done as this one is imported. */
static PyObject *start_watching(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    static bool is_watching;

    return (is_watching = is_watching || watch_process()) ? Py_NewRef(Py_None) : NULL;
}

/* The interpreter caches a name's place only in a plain module that has no __getattr__. In any
 * other, finding a function would take half as long as calling it. */
static getattrofunc find_in_module;

static PyObject *find_member(PyObject *module, PyObject *name)
{
    PyObject *member = glance_at(PyModule_GetDict(module), name);

    return TENON_LIKELY(member) ? Py_NewRef(member) : find_in_module(module, name);
}

static bool add_module_type(PyObject *module)
{
    static PyType_Slot slots[] = {{Py_tp_getattro, find_member}, {0}};
    static PyType_Spec spec = {"tenon._native.Module", .flags = Py_TPFLAGS_BASETYPE,
                               .slots = slots};
    PyObject *type = PyType_FromSpecWithBases(&spec, (PyObject *)&PyModule_Type);
    bool is_added = PyModule_AddObjectRef(module, "Module", type) == 0;

    find_in_module = (getattrofunc)PyType_GetSlot(&PyModule_Type, Py_tp_getattro);
    Py_XDECREF(type);
    return is_added;
}

PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef functions[] = {
        {"open", open_library_locked, METH_VARARGS, NULL},
        {"present", present_locked, METH_VARARGS, NULL},
        {"lookup", look_up_locked, METH_VARARGS, NULL},
        {"bind_class", bind_class_locked, METH_VARARGS, NULL},
        {"variable", access_variable_locked, METH_VARARGS, NULL},
        {"watch_process", start_watching, METH_NOARGS, NULL},
        {"collect", collect, METH_NOARGS, NULL},
        {0},
    };
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tenon._native", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);

#ifdef Py_GIL_DISABLED
    if (module)
        PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    if (module && !(is_main_interpreter() && watch_for_exit() && start_host(module) &&
                    add_module_type(module) &&
                    PyModule_AddStringConstant(module, "version", tenon_version()) == 0))
        Py_CLEAR(module);
    return module;
}
