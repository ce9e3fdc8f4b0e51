/* Hands a function's entry in the manifest to the Python code that words its docstring. The text is
 * passed as bytes, since nothing obliges a source file to be UTF-8. */
#include "hosts/python/host.h"

PyObject *make_docstring(const char *name, const tenon_function *function, bool is_method)
{
    PyObject *parameters = PyList_New(0);

    for (int i = 0; parameters && i < function->n_parameters; i++) {
        const tenon_parameter *parameter = &function->parameters[i];

        append(&parameters, Py_BuildValue("yy", parameter->name, parameter->default_text));
    }
    return PyObject_CallMethod(support, "docstring", "yyNii", name, function->doc, parameters,
                               (int)(function->flags & TENON_VARARGS), is_method);
}
