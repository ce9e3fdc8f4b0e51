/* `import NAME`, for a package. This library is the package's __init__. */
#include "hosts/python/host.h"

/* The host's state belongs to the process, so a later import gets the same module. */
static PyObject *package;

/* Importing the support module takes longer than all the rest, so its classes wait until asked. */
static PyObject *find_attribute(PyObject *module, PyObject *name)
{
    if (PyUnicode_CompareWithASCIIString(name, "Error") != 0 &&
        PyUnicode_CompareWithASCIIString(name, "Failure") != 0)
        return PyErr_Format(PyExc_AttributeError, "module '%s' has no attribute %R", package_name,
                            name);

    PyObject *class = support() ? PyObject_GetAttr(support(), name) : NULL;

    if (class && PyObject_SetAttr(module, name, class) != 0)
        Py_CLEAR(class);
    return class;
}

static PyObject *create(PyObject *Py_UNUSED(spec), PyModuleDef *Py_UNUSED(definition))
{
    package_name = tenon_package_name;
    if (!is_main_interpreter() || !is_first_python())
        return NULL;
    return package ? Py_NewRef(package) : PyModule_New(package_name);
}

static int fill(PyObject *module)
{
    if (package)
        return 0;
    if (!start_host(module) || (TENON_HAS_HEAP && !watch_process()))
        return -1;

    const tenon_library *library = tenon_package_library();
    PyObject *name = library ? PyUnicode_FromString(package_name) : PyErr_NoMemory();

    if (name && (!TENON_HAS_HEAP || enter())) {
        if (present_library(module, library, name) &&
            PyModule_AddStringConstant(module, "__version__", tenon_package_version) == 0)
            package = Py_NewRef(module);
        if (TENON_HAS_HEAP)
            tenon_leave();
    }
    Py_XDECREF(name);
    return package ? 0 : -1;
}

PyMODINIT_FUNC tenon_package_entry(void)
{
    static PyMethodDef functions[] = {{"__getattr__", find_attribute, METH_O, NULL}, {0}};
    static PyModuleDef_Slot slots[] = {{Py_mod_create, create}, {Py_mod_exec, fill}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = tenon_package_name,
                                     .m_doc = tenon_package_description, .m_methods = functions,
                                     .m_slots = slots};

    return PyModuleDef_Init(&definition);
}
