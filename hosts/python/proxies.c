/* The base of the Python classes whose instances are used by reference: handles and objects, above
 * all. Two proxies of one value are equal. */
#include "hosts/python/host.h"

PyTypeObject *proxy_type;

void collect_if_short(void)
{
    if (tenon_host_should_collect() && PyGC_Collect() > 0)
        tenon_collect_garbage();
}

PyObject *make_proxy(tenon_value value)
{
    collect_if_short();

    const struct callee *methods;
    PyTypeObject *type = type_of_class(tenon_class_of(value), &methods);
    struct proxy *proxy = type ? (struct proxy *)PyType_GenericAlloc(type, 0) : NULL;

    if (!proxy)
        return NULL;
    list_holder(&proxy->holder);
    proxy->value = value;
    proxy->methods = methods;
    if (!check((proxy->ref = tenon_ref_new(value)) != NULL))
        Py_CLEAR(proxy);
    return (PyObject *)proxy;
}

void empty_proxy(struct proxy *proxy)
{
    tenon_ref *ref = proxy->ref;

    proxy->ref = NULL;
    proxy->value.dword = TENON_NULL;
    tenon_ref_drop(ref);
}

static void deallocate(struct proxy *proxy)
{
    PyTypeObject *type = Py_TYPE((PyObject *)proxy);

    unlist_holder(&proxy->holder);
    empty_proxy(proxy);
    PyObject_GC_Del(proxy);
    Py_DECREF((PyObject *)type);
}

static PyObject *represent(struct proxy *proxy)
{
    tenon_value image;

    if (!enter())
        return NULL;

    PyObject *text = check(tenon_to_image(proxy->value, &image)) ? make_result(image, NULL) : NULL;

    tenon_leave();

    PyObject *bracketed = text ? PyUnicode_FromFormat("<%U>", text) : NULL;

    Py_XDECREF(text);
    return bracketed;
}

static Py_hash_t hash(struct proxy *proxy)
{
    return (Py_hash_t)((uintptr_t)tenon_identity_of(proxy->value) >> 4);
}

static PyObject *compare(struct proxy *proxy, PyObject *other, int operation)
{
    if ((operation != Py_EQ && operation != Py_NE) || !PyObject_TypeCheck(other, proxy_type))
        return Py_NewRef(Py_NotImplemented);

    bool same =
        tenon_identity_of(proxy->value) == tenon_identity_of(((struct proxy *)other)->value);

    return PyBool_FromLong(same == (operation == Py_EQ));
}

PyType_Spec proxy_spec = {
    .name = "tenon.Proxy",
    .basicsize = sizeof(struct proxy),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC |
             Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = (PyType_Slot[]){{Py_tp_doc, "A value that stays in Tenon's heap."},
                             {Py_tp_repr, represent},
                             {Py_tp_hash, hash},
                             {Py_tp_richcompare, compare},
                             {Py_tp_traverse, traverse_holder},
                             {Py_tp_dealloc, deallocate},
                             {0}},
};
