/* `import NAME`, for a package. This library is the package's __init__.
 *
 * One with no heap is filled when it is first used. It then gives up the __getattr__ that noticed,
 * since the interpreter is slower to find any name in a module that has one. */
#include "hosts/python/host.h"

/* The host's state belongs to the process, so a later import gets the same module. */
static PyObject *package;

static PyObject *find_attribute(PyObject *module, PyObject *name);
static PyObject *list_attributes(PyObject *module, PyObject *args);

static PyMethodDef hooks[] = {{"__getattr__", find_attribute, METH_O, NULL},
                              {"__dir__", list_attributes, METH_NOARGS, NULL},
                              {0}};

static bool fill(PyObject *module)
{
    static bool has_started;
    const tenon_library *library = tenon_package_library();
    PyObject *name = library ? PyUnicode_FromString(package_name) : PyErr_NoMemory();

    /* With no finaliser to run, no other thread can come between. Two may do all the rest. */
    bool was_collecting = PyGC_Disable();

    has_started = has_started || (name && start_host(module));
    if (was_collecting)
        PyGC_Enable();

    bool is_filled = name && has_started && (!TENON_HAS_HEAP || (watch_process() && enter()));

    if (is_filled) {
        is_filled = present_library(module, library, name);
        if (TENON_HAS_HEAP)
            tenon_leave();
    }
    Py_XDECREF(name);
    return is_filled;
}

/* What the program has already put in the module stays. */
static bool fill_late(PyObject *module)
{
    PyObject *members = PyModule_GetDict(module), *before = PyDict_Copy(members);
    bool is_filled = before && fill(module) && PyDict_Update(members, before) == 0;

    /* They are never freed, since Python 3.11 is calling one with no reference of its own. */
    for (const PyMethodDef *hook = hooks; is_filled && hook->ml_name; hook++)
        if (Py_XNewRef(PyDict_GetItemString(members, hook->ml_name)))
            PyDict_DelItemString(members, hook->ml_name);
    Py_XDECREF(before);
    return is_filled;
}

/* Importing asks for names such as __file__, and the plugin has none of those. */
static PyObject *find_attribute(PyObject *module, PyObject *name)
{
    const char *spelling = PyUnicode_AsUTF8AndSize(name, NULL);
    size_t length = spelling ? strlen(spelling) : 0;

    if (!spelling)
        return NULL;
    if (length > 4 && !strncmp(spelling, "__", 2) && !strcmp(spelling + length - 2, "__") &&
        strcmp(spelling, "__all__") != 0)
        return PyErr_Format(PyExc_AttributeError, "module '%s' has no attribute %R", package_name,
                            name);
    return fill_late(module) ? PyObject_GetAttr(module, name) : NULL;
}

static PyObject *list_attributes(PyObject *module, PyObject *Py_UNUSED(args))
{
    return fill_late(module) ? PyObject_Dir(module) : NULL;
}

static PyObject *create(PyObject *Py_UNUSED(spec), PyModuleDef *Py_UNUSED(definition))
{
    package_name = tenon_package_name;
    if (!is_main_interpreter() || !is_first_python())
        return NULL;
    return package ? Py_NewRef(package) : PyModule_New(package_name);
}

static int execute(PyObject *module)
{
    if (!package && watch_for_exit() &&
        PyModule_AddStringConstant(module, "__version__", tenon_package_version) == 0 &&
        (TENON_HAS_HEAP ? fill(module) : PyModule_AddFunctions(module, hooks) == 0))
        package = Py_NewRef(module);
    return package ? 0 : -1;
}

PyMODINIT_FUNC tenon_package_entry(void)
{
    static PyModuleDef_Slot slots[] = {{Py_mod_create, create}, {Py_mod_exec, execute}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = tenon_package_name,
                                     .m_doc = tenon_package_description, .m_slots = slots};

    return PyModuleDef_Init(&definition);
}
