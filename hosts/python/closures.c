/* Lends a callable to one call, as a typed callback. That call keeps the GIL, since getting it back
 * beside a busy thread would take milliseconds each time. An exception is simply left set. */
#include "hosts/python/direct.h"

struct closure {
    tenon_closure base;
    PyObject *callable; /* The caller's reference keeps it. */
    struct direct_call *call;
};

static TENON_NOINLINE tenon_value read_reply(const struct closure *closure, PyObject *reply,
                                             int kind)
{
    tenon_value slot = tenon_null();
    bool is_read =
        reply && (kind == TENON_KIND_ANY || read_number_slot(closure->call, reply, kind, &slot));

    Py_XDECREF(reply);
    return is_read ? slot : tenon_slot(TENON_RAISED, 0);
}

static tenon_value call_closure(tenon_closure *base, const tenon_prototype *prototype,
                                const tenon_value *args)
{
    const struct closure *closure = (struct closure *)base;
    PyObject *objects[TENON_PROTOTYPE_LIMIT], *reply = NULL;
    tenon_value slot;
    int made = 0;

    *objects = NULL; /* Never read, but compilers cannot tell. */
    for (; made < prototype->n_parameters; made++) {
        objects[made] = args[made].dword == TENON_INTEGER ? make_integer(args[made].vword.integer)
                        : args[made].dword == TENON_REAL
                            ? make_real(args[made].vword.real)
                            : copy_slot(&prototype->parameters[made], args[made]);
        if (TENON_UNLIKELY(!objects[made]))
            break;
    }
    if (TENON_LIKELY(made == prototype->n_parameters))
        reply = call_vector(closure->callable, objects, (size_t)made);
    while (made > 0)
        Py_DECREF(objects[--made]);
    if (TENON_UNLIKELY(!reply || !read_scalar(reply, &slot)))
        return read_reply(closure, reply, prototype->result.kind);
    Py_DECREF(reply);
    return slot;
}

bool lend_callable(struct direct_call *call, PyObject *callable, tenon_value *slot)
{
    struct closure *closure = tenon_direct_allocate(&call->record, sizeof *closure);

    if (!closure)
        return PyErr_NoMemory();
    *closure = (struct closure){{call_closure}, callable, call};
    *slot = tenon_closure_slot(&closure->base);
    return call->calls_back = true;
}
