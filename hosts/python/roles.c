/* A handle's length, index and iterator, as the slots of its Python class. */
#include "hosts/python/host.h"

static const struct callee *in_role(PyObject *self, tenon_role role)
{
    return &((struct proxy *)self)->class->roles[role];
}

static Py_ssize_t length(PyObject *self)
{
    PyObject *result = call_method(self, NULL, 0, NULL, in_role(self, TENON_ROLE_LENGTH));
    Py_ssize_t size = !result ? -1 : PyLong_Check(result) ? PyLong_AsSsize_t(result) : -1;

    if (size < 0 && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "%R has no length", self);
    Py_XDECREF(result);
    return Py_MAX(size, -1);
}

static PyObject *iterate(PyObject *self)
{
    PyObject *results = call_method(self, NULL, 0, NULL, in_role(self, TENON_ROLE_ITERATOR));
    PyObject *iterator = results ? PyObject_GetIter(results) : NULL;

    Py_XDECREF(results);
    return iterator;
}

/* Gives NULL with no exception if there is no such member. */
static PyObject *find(PyObject *self, PyObject *key)
{
    PyObject *member = call_method(self, &key, 1, NULL, in_role(self, TENON_ROLE_INDEX));

    if (member == Py_NotImplemented)
        Py_CLEAR(member);
    return member;
}

static PyObject *by_key(PyObject *self, PyObject *key)
{
    PyObject *member = find(self, key), *args;

    if (!member && !PyErr_Occurred() && (args = PyTuple_Pack(1, key))) {
        PyErr_SetObject(PyExc_KeyError, args);
        Py_DECREF(args);
    }
    return member;
}

static int has_key(PyObject *self, PyObject *key)
{
    PyObject *member = find(self, key);

    Py_XDECREF(member);
    return member ? 1 : PyErr_Occurred() ? -1 : 0;
}

/* Python has added the length, if there is one, to a negative index. */
static PyObject *by_position(PyObject *self, Py_ssize_t position)
{
    tenon_value slot = tenon_signed_slot(position);
    tenon_kind kind = tenon_kind_at(in_role(self, TENON_ROLE_INDEX)->signature, 1);
    bool fits = position >= 0 && (!tenon_is_integer_kind(kind) || tenon_fit_integer(kind, &slot));
    PyObject *key = fits ? make_integer(position) : NULL;
    PyObject *member = key ? find(self, key) : NULL;

    Py_XDECREF(key);
    if (!member && !PyErr_Occurred())
        PyErr_SetString(PyExc_IndexError, "index out of range");
    return member;
}

/* Gives the number of slots that it has filled. */
static size_t take_index(const struct callee *index, PyType_Slot *slots)
{
    tenon_kind key = tenon_kind_at(index->signature, 1);

    if (tenon_is_integer_kind(key) || key == TENON_KIND_C_INTEGER || key == TENON_KIND_INTEGER) {
        slots[0] = (PyType_Slot){Py_sq_item, by_position};
        return 1;
    }
    slots[0] = (PyType_Slot){Py_mp_subscript, by_key};
    slots[1] = (PyType_Slot){Py_sq_contains, has_key};
    return 2;
}

/* The function in that role, which the class then has; or NULL. */
static const struct callee *find_role(struct class *class, const tenon_library *library,
                                      const tenon_handle_type *type, tenon_role role)
{
    const tenon_function *function = tenon_function_in_role(tenon_contents_of(library), type, role);
    struct callee *callee = &class->roles[role];

    if (!function || PyErr_Occurred())
        return NULL;
    *callee = callee_in(library, function);
    callee->failure = Py_NotImplemented;
    return callee->signature ? callee : NULL;
}

size_t take_roles(struct class *class, const tenon_library *library, const tenon_handle_type *type,
                  PyType_Slot slots[MOST_ROLE_SLOTS])
{
    const struct callee *callee;
    size_t count = 0;

    if ((callee = find_role(class, library, type, TENON_ROLE_CONSTRUCTOR)))
        count += take_constructor(&class->constructor, callee, &slots[count]);
    if ((callee = find_role(class, library, type, TENON_ROLE_INDEX)))
        count += take_index(callee, &slots[count]);
    if (find_role(class, library, type, TENON_ROLE_LENGTH))
        slots[count++] = (PyType_Slot){Py_sq_length, length};
    if (find_role(class, library, type, TENON_ROLE_ITERATOR))
        slots[count++] = (PyType_Slot){Py_tp_iter, iterate};
    return count;
}
