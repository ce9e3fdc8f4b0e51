/* Lets Python's collector find the cycles that pass through the runtime's heap.
 *
 * For the length of a full collection, each proxy or iterator that is on a path to a callback
 * refers to a mirror of that path, made of lists, which claims the runtime's reference to the
 * callable. So Python decides what is garbage, and runs its finalisers. But it must clear none of
 * it, since a handle's cleanup may yet call back: the first sign of garbage withdraws the claims.
 * Afterwards the holders that were garbage let go, and the runtime releases the rest in order. */
#include "hosts/python/host.h"

struct mirror {
    PyObject ob_base;
    PyObject *object;
    bool is_claim; /* `object` is a callback's. Otherwise it is a holder's list. */
    bool is_garbage;
};

static struct holder *holders; /* Behind lock_shared(), as their mirrors are. */
SHARED(bool) claims_stand;
PyTypeObject *mirror_type;

PyObject *allocate_holder(PyTypeObject *type)
{
    PyObject *holder = PyType_GenericAlloc(type, 0);

    if (holder)
        PyObject_GC_UnTrack(holder);
    return holder;
}

void list_holder(struct holder *holder, const struct holding *holding)
{
    lock_shared();
    holder->holding = holding;
    holder->link = &holders;
    if ((holder->next = holders))
        holder->next->link = &holder->next;
    holders = holder;
    unlock_shared();
}

void unlist_holder(struct holder *holder)
{
    if (holder->link) {
        lock_shared();
        if ((*holder->link = holder->next))
            holder->next->link = holder->link;
        unlock_shared();
    }
    PyObject_GC_UnTrack(holder);
    Py_CLEAR(holder->mirror);
}

static PyObject *make_mirror(PyObject *object, bool is_claim)
{
    struct mirror *mirror = (struct mirror *)PyType_GenericAlloc(mirror_type, 0);

    if (mirror) {
        mirror->object = Py_NewRef(object);
        mirror->is_claim = is_claim;
    }
    return (PyObject *)mirror;
}

/* A borrowed list that stands for a part of the heap, or NULL. */
static PyObject *find_node(PyObject *nodes, const void *part, bool may_add)
{
    PyObject *key = PyLong_FromVoidPtr((void *)part);
    PyObject *node = key ? PyDict_GetItemWithError(nodes, key) : NULL;

    if (!node && may_add && !PyErr_Occurred() && (node = PyList_New(0))) {
        bool added = PyDict_SetItem(nodes, key, node) == 0;

        Py_DECREF(node);
        node = added ? node : NULL;
    }
    Py_XDECREF(key);
    return node;
}

static void add_edge(PyObject *nodes, const tenon_edge *edge)
{
    PyObject *from = find_node(nodes, edge->from, true);
    PyObject *to = !from      ? NULL
                   : edge->to ? Py_XNewRef(find_node(nodes, edge->to, true))
                              : make_mirror(edge->data, true);

    if (to)
        PyList_Append(from, to);
    Py_XDECREF(to);
}

static const void *part_of(const struct holder *holder)
{
    return Py_REFCNT((PyObject *)holder) > 0 ? holder->holding->part_of(holder) : NULL;
}

static const tenon_edge *find_edges(size_t *n_edges)
{
    size_t count = 0;

    for (const struct holder *holder = holders; holder; holder = holder->next)
        count++;

    const void **parts = PyMem_Calloc(count + 1, sizeof *parts);

    if (!parts)
        return NULL;
    count = 0;
    for (const struct holder *holder = holders; holder; holder = holder->next)
        if ((parts[count] = part_of(holder)))
            count++;

    const tenon_edge *edges = tenon_find_callbacks(&python_callback, parts, count, n_edges);

    PyMem_Free((void *)parts);
    return edges;
}

static void attach_mirrors(void)
{
    lock_shared();

    size_t n_edges = 0;
    const tenon_edge *edges = find_edges(&n_edges);
    PyObject *nodes = n_edges > 0 ? PyDict_New() : NULL;

    for (size_t i = 0; nodes && i < n_edges && !PyErr_Occurred(); i++)
        add_edge(nodes, &edges[i]);
    for (struct holder *holder = holders; nodes && holder && !PyErr_Occurred();
         holder = holder->next) {
        PyObject *node = find_node(nodes, part_of(holder), false);

        if (!node || holder->mirror || !(holder->mirror = make_mirror(node, false)))
            continue;
        holder->was_mirrored = true;
        if (!PyObject_GC_IsTracked((PyObject *)holder))
            PyObject_GC_Track(holder);
    }
    unlock_shared();
    claims_stand = nodes && !PyErr_Occurred();
    Py_XDECREF(nodes);
}

/* Letting go runs any code, so it waits until the walk over the holders is done. */
static void detach_mirrors(void)
{
    PyObject *garbage = PyList_New(0), *mirrors = PyList_New(0);

    claims_stand = false;
    lock_shared();
    for (struct holder *holder = holders; holder; holder = holder->next) {
        if (!holder->mirror)
            continue;
        if (garbage && ((struct mirror *)holder->mirror)->is_garbage)
            PyList_Append(garbage, (PyObject *)holder);
        if (mirrors && PyList_Append(mirrors, holder->mirror) == 0)
            Py_CLEAR(holder->mirror);
    }
    unlock_shared();
    Py_XDECREF(mirrors);

    /* Under the lock, so that one collection serves for all of them. */
    if (garbage && PyList_Size(garbage) > 0 && tenon_try_enter()) {
        for (Py_ssize_t i = 0; i < PyList_Size(garbage); i++) {
            struct holder *holder = (struct holder *)PyList_GetItem(garbage, i);

            holder->holding->let_go(holder);
        }
        tenon_collect_garbage();
        tenon_drop_on_leaving();
        tenon_leave();
    }
    Py_XDECREF(garbage);
}

/* Python may collect at any allocation, and then runs any finaliser: so never with the lock. */
PyObject *watch_collection(PyObject *Py_UNUSED(module), PyObject *args)
{
    enum { OLDEST = 2 };
    static tenon_parked *parked;
    static bool is_mirrored;
    PyObject *phase, *details;

    if (!PyArg_UnpackTuple(args, "watch_collection", 2, 2, &phase, &details))
        return NULL;
    if (PyUnicode_CompareWithASCIIString(phase, "start") != 0) {
        if (is_mirrored)
            detach_mirrors();
        is_mirrored = false;
        tenon_unpause(parked);
        parked = NULL;
    } else if (!python_is_exiting) {
        PyObject *generation = live_callbacks ? PyDict_GetItemString(details, "generation") : NULL;

        parked = tenon_pause();
        if (holders && generation && (!HAS_GIL || PyLong_AsLong(generation) == OLDEST) &&
            tenon_try_enter()) {
            attach_mirrors();
            is_mirrored = true;
            tenon_leave();
        }
    }
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

int traverse_holder(struct holder *holder, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE((PyObject *)holder));
    Py_VISIT(holder->mirror);
    return 0;
}

static int traverse(struct mirror *mirror, visitproc visit, void *arg)
{
    Py_VISIT(mirror->object);
    if (mirror->is_claim && claims_stand)
        Py_VISIT(mirror->object);
    return 0;
}

static void finalize(struct mirror *mirror)
{
    mirror->is_garbage = true;
    claims_stand = false;
}

static void deallocate(struct mirror *mirror)
{
    PyObject_GC_UnTrack(mirror);
    Py_XDECREF(mirror->object);
    PyObject_GC_Del(mirror);
    Py_DECREF((PyObject *)mirror_type);
}

PyType_Spec mirror_spec = {
    .name = "Mirror",
    .basicsize = sizeof(struct mirror),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_HAVE_GC,
    .slots = (PyType_Slot[]){{Py_tp_traverse, traverse},
                             {Py_tp_finalize, finalize},
                             {Py_tp_dealloc, deallocate},
                             {0}},
};
