/* Presents a loaded library as a module: its functions, constants and handle classes. A library of
 * parallel functions needs neither the runtime's lock nor any Python code for that. */
#include "hosts/python/host.h"

static PyObject *present_function(const tenon_library *library, const tenon_function *function,
                                  PyObject *path)
{
    struct callee callee = callee_in(library, function);

    if (!callee.signature)
        return NULL;
    return callee.signature->role == TENON_ROLE_CONSTANT ? call_callee(&callee, NULL, NULL, 0, NULL)
                                                         : make_function(callee, path);
}

/* Takes over `member`. Python finds a name soonest if it is interned. */
static bool add(PyObject *module, PyObject *names, const char *name, PyObject *member)
{
    PyObject *key = member ? PyUnicode_InternFromString(name) : NULL;
    bool added = key && PyDict_SetItem(PyModule_GetDict(module), key, member) == 0 &&
                 PyList_Append(names, key) == 0;

    Py_XDECREF(key);
    Py_XDECREF(member);
    return added;
}

bool present_library(PyObject *module, const tenon_library *library, PyObject *path)
{
    const tenon_contents *contents = tenon_contents_of(library);
    PyObject *names = PyList_New(0), *name = names ? PyModule_GetNameObject(module) : NULL;
    bool is_whole = name != NULL;

    for (size_t i = 0; is_whole && i < contents->n_handles; i++)
        is_whole = present_handle(library, contents->handles[i], name);
    for (size_t i = 0; is_whole && i < contents->n_functions; i++)
        is_whole = add(module, names, contents->functions[i]->name,
                       present_function(library, contents->functions[i], path));
    for (size_t i = 0; is_whole && i < contents->n_handles; i++)
        is_whole = add(module, names, contents->handles[i]->name,
                       Py_NewRef((PyObject *)class_of_handle(contents->handles[i])->type));
    is_whole = is_whole && PyModule_AddObjectRef(module, "__all__", names) == 0;
    Py_XDECREF(names);
    Py_XDECREF(name);
    return is_whole;
}
