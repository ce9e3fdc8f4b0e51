/* Callable values as built-in functions, which are what the interpreter calls fastest. A binding is
 * the function's __self__, and holds all that the function needs. */
#include "hosts/python/host.h"

struct binding {
    struct bound_callee bound;
    tenon_ref *ref;
    PyMethodDef definition;
    PyObject *docstring; /* What `definition` points into. */
    PyObject *path;      /* Of its library, or NULL for a function that a call returned. */
};

PyTypeObject *binding_type;

PyObject *make_function(struct callee callee, PyObject *path)
{
    struct binding *binding =
        PyErr_Occurred() ? NULL : (struct binding *)PyType_GenericAlloc(binding_type, 0);
    const tenon_function *function = callee.function;
    PyObject *made = NULL;

    if (!binding)
        return NULL;
    binding->bound.callee = callee;
    binding->path = Py_XNewRef(path);
    binding->definition = (PyMethodDef){function ? function->name : "callable", caller_of(&callee),
                                        METH_FASTCALL | METH_KEYWORDS, NULL};
    if (function && (binding->docstring = make_docstring(function->name, callee.signature, false)))
        binding->definition.ml_doc = PyUnicode_AsUTF8AndSize(binding->docstring, NULL);
    if (!PyErr_Occurred() &&
        (callee.library || check((binding->ref = tenon_ref_new(callee.value)) != NULL)))
        made = PyCFunction_NewEx(&binding->definition, (PyObject *)binding, NULL);
    Py_DECREF((PyObject *)binding);
    return made;
}

bool read_function(PyObject *object, tenon_value *out)
{
    PyObject *binding = PyCFunction_Check(object) ? PyCFunction_GetSelf(object) : NULL;

    if (!binding || Py_TYPE(binding) != binding_type)
        return false;

    struct callee *callee = &((struct binding *)binding)->bound.callee;

    if (callee->value.dword == TENON_NULL &&
        !check(tenon_lookup(callee->library, callee->function->name, &callee->value)))
        return false;
    *out = callee->value;
    return true;
}

/* Python pickles a built-in function as getattr(__self__, name), so this stands for the library. */
static PyObject *reduce(struct binding *binding, PyObject *Py_UNUSED(args))
{
    if (!binding->path)
        return PyErr_Format(PyExc_TypeError, "cannot pickle %s, which is not a library's own",
                            binding->definition.ml_name);
    return PyObject_CallMethod(support(), "reduce_library", "O", binding->path);
}

static void deallocate(struct binding *binding)
{
    tenon_ref_drop(binding->ref);
    Py_XDECREF(binding->docstring);
    Py_XDECREF(binding->path);
    PyObject_Free(binding);
    Py_DECREF((PyObject *)binding_type);
}

static PyMethodDef methods[] = {{"__reduce__", (PyCFunction)reduce, METH_NOARGS, NULL},
                                {"elementwise", describe_elementwise, METH_NOARGS, NULL},
                                {0}};

PyType_Spec binding_spec = {
    .name = "Plugin",
    .basicsize = sizeof(struct binding),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE,
    .slots = (PyType_Slot[]){{Py_tp_methods, methods}, {Py_tp_dealloc, deallocate}, {0}},
};
