/* The base of the Python classes whose instances are used by reference: handles and objects, above
 * all. Two proxies of one value are equal. */
#include "hosts/python/host.h"

PyTypeObject *proxy_type;

struct spare_proxies spare_proxies;

void collect_if_short(void)
{
    if (tenon_host_should_collect() && PyGC_Collect() > 0)
        tenon_collect_garbage();
}

static const void *part_of(const struct holder *proxy)
{
    return ((const struct proxy *)proxy)->ref;
}

/* Leaves it standing for null. It needs no lock. */
static void let_go(struct holder *holder)
{
    struct proxy *proxy = (struct proxy *)holder;
    tenon_ref *ref = proxy->ref;

    proxy->ref = NULL;
    proxy->value.dword = TENON_NULL;
    tenon_ref_drop(ref);
}

static bool take_reference(struct proxy *proxy)
{
    static const struct holding holding = {part_of, let_go};

    if (!check((proxy->ref = tenon_ref_new(proxy->value)) != NULL))
        return false;
    list_holder(&proxy->holder, &holding);
    return true;
}

struct proxy *allocate_proxy(const struct class *class)
{
    collect_if_short();
    if (!class)
        return NULL;
    return spare_proxies.count > 0 ? take_spare_proxy(class) : (void *)allocate_holder(class->type);
}

PyObject *make_proxy(tenon_value value)
{
    const struct class *class = class_of(tenon_class_of(value));
    struct proxy *proxy = allocate_proxy(class);

    if (!proxy)
        return NULL;
    proxy->value = value;
    proxy->class = class;
    proxy->is_by_count = false;
    if (!take_reference(proxy))
        Py_CLEAR(proxy);
    return (PyObject *)proxy;
}

/* The count would keep the collector from finding a cycle through the handle, so it is given up. */
bool hold_as_value(struct proxy *proxy)
{
    tenon_value value;

    if (!proxy->is_by_count || !enter())
        return !proxy->is_by_count;
    if (proxy->is_by_count && check(tenon_from_counted(tenon_body_of(proxy->value), &value)) &&
        take_reference(proxy)) {
        proxy->is_by_count = false;
        tenon_counted_release(tenon_body_of(proxy->value));
    }
    tenon_leave();
    return !proxy->is_by_count;
}

PyObject *close_counted_proxy(PyObject *self, PyObject *Py_UNUSED(args))
{
    const struct proxy *proxy = (struct proxy *)self;
    bool needs_lock = !proxy->is_by_count;

    if (needs_lock && !enter())
        return NULL;

    bool is_clean =
        proxy->value.dword == TENON_NULL || check(tenon_counted_close(tenon_body_of(proxy->value)));

    if (needs_lock)
        tenon_leave();
    return is_clean ? Py_NewRef(Py_None) : NULL;
}

static void deallocate(struct proxy *proxy)
{
    PyTypeObject *type = Py_TYPE((PyObject *)proxy);

    bool is_reusable = HAS_GIL && !proxy->holder.link;

    if (TENON_UNLIKELY(!is_reusable))
        unlist_holder(&proxy->holder);
    if (TENON_LIKELY(proxy->is_by_count))
        tenon_counted_release(tenon_body_of(proxy->value));
    else
        let_go(&proxy->holder);
    if (is_reusable && spare_proxies.count < Py_ARRAY_LENGTH(spare_proxies.dead))
        spare_proxies.dead[spare_proxies.count++] = proxy;
    else
        PyObject_GC_Del(proxy);
    Py_DECREF((PyObject *)type);
}

static PyObject *represent(struct proxy *proxy)
{
    tenon_value image;

    if (proxy->is_by_count)
        return PyUnicode_FromFormat("<handle %s at %p>",
                                    tenon_counted_type(tenon_body_of(proxy->value))->name,
                                    tenon_body_of(proxy->value));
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
    .name = "Proxy",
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
