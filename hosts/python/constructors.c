/* Calling a handle's class.
 *
 * Python packs the arguments of a class into a tuple, and then calls its __new__ and __init__,
 * which costs more than making the handle. A class with a vectorcall is spared that. The stable ABI
 * has no way to give it one before 3.14, so that is stored in place, where the layout is as
 * expected. */
#include "hosts/python/host.h"

struct plain_type {
    PyVarObject ob_base;
    void *before_offset[4];
    Py_ssize_t vectorcall_offset; /* In its instances. */
    void *before_getset[23];
    PyGetSetDef *getset;
    void *before_init[5];
    initproc init;
    allocfunc alloc;
    newfunc new;
    void *before_vectorcall[10];
    PyObject *(*vectorcall)(struct plain_type *, PyObject *const *, size_t, PyObject *);
};

static const struct constructor *constructor_at(const PyGetSetDef *mark)
{
    return (struct constructor *)((char *)mark - offsetof(struct constructor, mark));
}

static TENON_ALWAYS_INLINE PyObject *construct(const struct constructor *constructor,
                                               PyObject *const *args, Py_ssize_t n_positional,
                                               PyObject *keywords)
{
    PyObject *made =
        constructor->call((PyObject *)&constructor->bound, args, n_positional, keywords);

    if (TENON_LIKELY(made != Py_NotImplemented))
        return made;
    Py_DECREF(made);
    return raise_failure("the constructor failed, and gave no reason");
}

static PyObject *new_instance(PyTypeObject *type, PyObject *positional, PyObject *keywords)
{
    Py_ssize_t n_positional = PyTuple_Size(positional), count = n_positional, at = 0;
    Py_ssize_t total = count + (keywords ? PyDict_Size(keywords) : 0);
    PyObject *few[FEW_ARGUMENTS], *made = NULL;
    PyObject **args = total > FEW_ARGUMENTS ? PyMem_Calloc((size_t)total, sizeof *few) : few;
    PyObject *names = total > count ? PySequence_Tuple(keywords) : NULL;

    if (!args) {
        PyErr_NoMemory();
    } else if (names || total == count) {
        for (Py_ssize_t i = 0; i < n_positional; i++)
            args[i] = PyTuple_GetItem(positional, i);
        while (count < total && PyDict_Next(keywords, &at, NULL, &args[count]))
            count++;
        made = construct(constructor_at(PyType_GetSlot(type, Py_tp_getset)), args, n_positional,
                         names);
    }
    Py_XDECREF(names);
    if (args != few)
        PyMem_Free((void *)args);
    return made;
}

/* For a class whose __new__ or __init__ has been replaced, as a mock may do. */
static TENON_COLD PyObject *call_as_any_class(PyObject *type, PyObject *const *args,
                                              Py_ssize_t n_positional, PyObject *keywords)
{
    Py_ssize_t count = n_positional + (keywords ? PyTuple_Size(keywords) : 0);
    PyObject *list = PyList_New(0);

    for (Py_ssize_t i = 0; list && i < count; i++)
        append(&list, Py_NewRef(args[i]));
    return PyObject_CallMethod(support(), "call_class", "ONO", type, list,
                               keywords ? keywords : Py_None);
}

static PyObject *call_class(struct plain_type *type, PyObject *const *args, size_t count_and_flag,
                            PyObject *keywords)
{
    Py_ssize_t n_positional = (Py_ssize_t)(count_and_flag & PY_SSIZE_T_MAX);

    if (TENON_UNLIKELY(type->new != new_instance ||
                       type->init != ((struct plain_type *)&PyBaseObject_Type)->init))
        return call_as_any_class((PyObject *)type, args, n_positional, keywords);
    return construct(constructor_at(type->getset), args, n_positional, keywords);
}

size_t take_constructor(struct constructor *constructor, const struct callee *callee,
                        PyType_Slot *slots)
{
    constructor->bound.callee = *callee;
    constructor->call = (fast_call *)(void (*)(void))caller_of(callee);
    slots[0] = (PyType_Slot){Py_tp_new, new_instance};
    slots[1] = (PyType_Slot){Py_tp_getset, &constructor->mark};
    return 2;
}

void add_vectorcall(const struct class *class)
{
    struct plain_type *type = (struct plain_type *)class->type;

    if (((struct plain_type *)&PyType_Type)->vectorcall_offset ==
            offsetof(struct plain_type, vectorcall) &&
        type->new == new_instance && type->getset == &class->constructor.mark &&
        type->init == PyType_GetSlot(class->type, Py_tp_init))
        type->vectorcall = call_class;
}
