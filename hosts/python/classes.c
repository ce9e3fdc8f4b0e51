/* Makes the Python class of each of the runtime's classes.
 *
 * Methods are method descriptors, which the interpreter calls without making a bound method. Their
 * C function is told nothing but `self`, so there is one for each place in a class's array of
 * methods. What is made here lasts as long as the process, as the runtime's classes do. */
#include "hosts/python/host.h"

#define DEFINE(place)                                                                             \
    static PyObject *call_method_##place(PyObject *self, PyObject *const *args, Py_ssize_t count, \
                                         PyObject *keywords)                                      \
    {                                                                                             \
        return call_method(self, args, count, keywords,                                           \
                           &((struct proxy *)self)->class->methods[0##place]);                    \
    }
#define LIST(place) (PyCFunction)(void (*)(void)) call_method_##place,

/* Places are numbered in octal. */
#define EIGHT(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3) DO(n##4) DO(n##5) DO(n##6) DO(n##7)
#define EVERY_PLACE(DO) EIGHT(DO, 0) EIGHT(DO, 1) EIGHT(DO, 2) EIGHT(DO, 3)

EVERY_PLACE(DEFINE)

static const PyCFunction method_callers[PLACES] = {EVERY_PLACE(LIST)};

/* Takes over `member`, which may be NULL. */
static bool add_member(const struct class *class, const char *name, PyObject *member)
{
    bool added = member && PyObject_SetAttrString((PyObject *)class->type, name, member) == 0;

    Py_XDECREF(member);
    return added;
}

static bool add_definition(const struct class *class, PyMethodDef *definition)
{
    return add_member(class, definition->ml_name, PyDescr_NewMethod(class->type, definition));
}

static PyObject *close_on_exit(PyObject *self, PyObject *Py_UNUSED(args))
{
    PyObject *result = PyObject_CallMethod(self, "close", NULL);

    Py_XDECREF(result);
    return result ? Py_NewRef(Py_None) : NULL;
}

static bool make_context_manager(const struct class *class)
{
    static PyMethodDef entering = {"__enter__", enter_block, METH_NOARGS, NULL},
                       exiting = {"__exit__", close_on_exit, METH_VARARGS, NULL};

    return add_definition(class, &entering) && add_definition(class, &exiting);
}

/* The UTF-8 of a str, which may be NULL, and which is never released. */
static const char *for_good(PyObject *text)
{
    return text ? PyUnicode_AsUTF8AndSize(text, NULL) : NULL;
}

static bool add_method(struct class *class, const char *name, struct callee method)
{
    size_t place = class->n_methods++;

    if (PyErr_Occurred() || (strcmp(name, "close") == 0 && !make_context_manager(class)))
        return false;
    if (place >= PLACES)
        return add_member(
            class, name,
            PyObject_CallMethod(support(), "as_method", "N", make_function(method, NULL)));
    class->methods[place] = method;
    class->definitions[place] =
        (PyMethodDef){name, method_callers[place], METH_FASTCALL | METH_KEYWORDS,
                      for_good(make_docstring(name, method.signature, true))};
    return class->definitions[place].ml_doc && add_definition(class, &class->definitions[place]);
}

/* Those of the runtime's methods that are called `only`, or all of them if that is NULL. */
static bool add_runtime_methods(struct class *class, tenon_value runtime_class, const char *only)
{
    tenon_value name, method;

    for (size_t at = 0;
         !PyErr_Occurred() && tenon_next_method(runtime_class, &at, &name, &method);) {
        const char *spelling = for_good(make_result(name, NULL));

        if (spelling && (!only || strcmp(spelling, only) == 0))
            add_method(class, spelling, callee_of(method));
    }
    return !PyErr_Occurred();
}

/* `slots` has room for two more before its end. If this fails the record is lost, since descriptors
 * that point into it may still be about. */
static bool make_type(struct class *class, PyObject *name, PyType_Slot *slots, size_t n_slots)
{
    slots[n_slots++] = (PyType_Slot){Py_tp_dealloc, PyType_GetSlot(proxy_type, Py_tp_dealloc)};
    slots[n_slots] = (PyType_Slot){0};

    PyType_Spec spec = {.name = for_good(name),
                        .flags = class->roles[TENON_ROLE_CONSTRUCTOR].function
                                     ? Py_TPFLAGS_DEFAULT
                                     : Py_TPFLAGS_DISALLOW_INSTANTIATION,
                        .slots = slots};

    return spec.name &&
           (class->type =
                (PyTypeObject *)PyType_FromSpecWithBases(&spec, (PyObject *)proxy_type)) &&
           remember(class->type, class);
}

static struct class *new_class(void)
{
    struct class *class = calloc(1, sizeof *class);

    return class ? class : (void *)PyErr_NoMemory();
}

const struct class *class_of(tenon_value runtime_class)
{
    static struct class no_class;

    if (runtime_class.dword != TENON_CLASS)
        return no_class.type = proxy_type, &no_class;

    struct class *class = recall(tenon_identity_of(runtime_class));
    PyType_Slot slots[2];

    if (class || PyErr_Occurred())
        return class;

    PyObject *name = make_result(tenon_class_name(runtime_class), NULL);
    bool is_made = name && (class = new_class()) &&
                   make_type(class, PyUnicode_FromFormat("%s.%U", package_name, name), slots, 0) &&
                   add_runtime_methods(class, runtime_class, NULL);

    Py_XDECREF(name);

    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): make_type() says why the record is not freed. */
    return is_made ? remember(tenon_identity_of(runtime_class), class) : NULL;
}

const struct class *class_of_handle(const tenon_handle_type *type)
{
    const struct class *class = recall(type->runtime_class);

    if (TENON_LIKELY(class) || !enter())
        return class;
    class = class_of(tenon_handle_class(type));
    tenon_leave();
    return class;
}

static PyObject *get_property(PyObject *self, void *callee)
{
    return call_method(self, NULL, 0, NULL, callee);
}

static bool add_property(const struct class *class, const char *name, struct callee callee)
{
    struct {
        struct callee callee;
        PyGetSetDef definition;
    } *property = PyErr_Occurred() ? NULL : malloc(sizeof *property);

    if (!property)
        return !PyErr_Occurred() && PyErr_NoMemory();
    property->callee = callee;
    property->definition = (PyGetSetDef){name, get_property, NULL,
                                         for_good(describe_property(callee.signature)), property};
    return property->definition.doc &&
           add_member(class, name, PyDescr_NewGetSet(class->type, &property->definition));
}

static bool add_members(struct class *class, const tenon_library *library,
                        const tenon_handle_type *type)
{
    static PyMethodDef closing = {"close", close_counted_proxy, METH_NOARGS,
                                  "close($self, /)\n--\n\nRuns the handle's cleanup now."};
    const tenon_contents *contents = tenon_contents_of(library);

    for (size_t i = 0; i < contents->n_functions; i++) {
        const char *name = tenon_method_name(type, contents->functions[i]);

        if (!name)
            continue;

        struct callee callee = callee_in(library, contents->functions[i]);

        if (!callee.signature ||
            !(callee.signature->role == TENON_ROLE_PROPERTY ? add_property(class, name, callee)
                                                            : add_method(class, name, callee)))
            return false;
    }
    return tenon_type_is_counted(type)
               ? add_definition(class, &closing) && make_context_manager(class)
               : add_runtime_methods(class, tenon_handle_class(type), "close");
}

const struct class *present_handle(const tenon_library *library, const tenon_handle_type *type,
                                   PyObject *module_name)
{
    struct class *class = recall(type->runtime_class);
    PyType_Slot slots[MOST_ROLE_SLOTS + 3];

    if (class || PyErr_Occurred() || !(class = new_class()))
        return class;

    size_t n_slots = take_roles(class, library, type, slots);

    slots[n_slots++] = (PyType_Slot){
        Py_tp_doc,
        (void *)for_good(describe_class(type, class->roles[TENON_ROLE_CONSTRUCTOR].signature))};
    if (PyErr_Occurred() ||
        !make_type(class, PyUnicode_FromFormat("%U.%s", module_name, type->name), slots, n_slots) ||
        !add_members(class, library, type))
        return NULL;
    add_vectorcall(class);
    return remember(type->runtime_class, class);
}
