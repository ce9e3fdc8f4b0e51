/* The Python host's parts, as they call one another. It uses only Python's stable ABI,
 * unless it is built for a free-threaded Python, which has none.
 *
 * Every function here needs the GIL, and the runtime's lock unless it says otherwise. The runtime
 * drops the GIL whenever it waits for that lock, so the two can be taken in either order. Where
 * there is no GIL, read that as being attached to the interpreter. */
#ifndef HOSTS_PYTHON_HOST_H
#define HOSTS_PYTHON_HOST_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <tenon.h>

/* In Python 3.12's headers these take no reference, which 3.11 needs, whatever ABI is asked for. */
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE
#undef Py_RETURN_NOTIMPLEMENTED

#pragma GCC visibility push(hidden)

/* What the GIL would guard is atomic, or is behind lock_shared(), or is not used. */
#ifdef Py_GIL_DISABLED
#define HAS_GIL false
#define SHARED(type) _Atomic(type)
extern PyMutex shared_mutex;
#define lock_shared() PyMutex_Lock(&shared_mutex)
#define unlock_shared() PyMutex_Unlock(&shared_mutex)
#else
#define HAS_GIL true
#define SHARED(type) type
#define lock_shared() (void)0
#define unlock_shared() (void)0
#endif

#include "hosts/python/layouts.h"

/* start.c. These need no lock. */

extern const char *package_name;

/* Adds the host's public types to `module`. */
bool start_host(PyObject *module);

/* Has Python tell the runtime of its collections, forks and exit. Only a heap needs that. */
bool watch_process(void);
bool is_main_interpreter(void);

/* The half of the host that is written in Python, which is imported when it is first needed. It is
 * borrowed, or NULL, which PyObject_CallMethod() accepts. */
PyObject *support(void);

/* registry.c. These need no lock, and give NULL after an exception. */

bool start_registry(void);
void *recall(const void *key);

/* Gives what is remembered, which is the first value if two threads race. */
void *remember(const void *key, void *value);

/* exit.c */

extern bool python_is_exiting;
bool claim_runtime(void);

/* Whether the Python that imported this module still runs. It needs neither the GIL nor the lock.
 */
bool python_is_running(void);

/* These fail, with an exception set, in a Python that was started after that one finished. */
bool is_first_python(void);
bool watch_for_exit(void);

/* Whether it is safe to wait for the runtime's lock. If not, an exception is set. */
static inline bool may_wait(void)
{
    return TENON_LIKELY(!python_is_exiting) || claim_runtime();
}

/* Takes the runtime's lock, or returns false with an exception set. */
static inline bool enter(void)
{
    if (!may_wait())
        return false;
    if (TENON_LIKELY(tenon_enter()))
        return true;
    PyErr_NoMemory();
    return false;
}

extern const tenon_wording wording;

/* errors.c */

/* For each thread, its callbacks' latest exception, until that comes back out of the plugin. A
 * thread of C's own has no Python state that would last so long. */
extern PyObject *in_transit;

/* Each of these sets an exception, and returns NULL. */
PyObject *raise_error(const tenon_error *error); /* It needs no lock, unless that has an origin. */
PyObject *raise_latest_error(void);
PyObject *raise_failure(const char *reason);

/* Replaces a callback's StopIteration, which would pass for the end of the generator's results. */
PyObject *raise_stray_stop(void);

/* Passes on the result of a function of tenon.h, with an exception set if that is false. */
static inline bool check(bool succeeded)
{
    if (TENON_UNLIKELY(!succeeded))
        raise_latest_error();
    return succeeded;
}

/* Appends a new reference, which may be NULL, and drops the list if that fails. */
static inline void append(PyObject **list, PyObject *item)
{
    if (!item || PyList_Append(*list, item) != 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

/* A copy of nested values, in either direction. */
struct copier {
    tenon_copier pairs;
    PyObject *outermost, *inner; /* These keep its containers alive. The second is a list. */
};

static inline void begin_copy(struct copier *copier)
{
    tenon_begin_copy(&copier->pairs);
    copier->outermost = copier->inner = NULL;
}

static inline bool keep(struct copier *copier, PyObject *container)
{
    if (!copier->outermost)
        return (copier->outermost = Py_NewRef(container));
    return (copier->inner || (copier->inner = PyList_New(0))) &&
           PyList_Append(copier->inner, container) == 0;
}

static inline void end_copy(const struct copier *copier)
{
    Py_XDECREF(copier->inner);
    Py_XDECREF(copier->outermost);
}

/* Turns the exception that a callback raised into the callback's outcome. */
tenon_status report_exception(void);

/* cycles.c: the start of a proxy or an iterator, either of which may be part of a cycle. */

struct holder {
    PyObject ob_base;
    struct holder *next, **link; /* `link` is NULL unless it is listed. */
    const struct holding *holding;
    PyObject *mirror;  /* Only during a collection. */
    bool was_mirrored; /* And so is tracked. */
};

struct holding {
    const void *(*part_of)(const struct holder *holder); /* Its tenon_ref or generator, or NULL. */
    void (*let_go)(struct holder *holder);
};

/* Clear it before the runtime's reference to a callable is dropped. */
extern SHARED(bool) claims_stand;

extern PyType_Spec mirror_spec;
extern PyTypeObject *mirror_type;
PyObject *watch_collection(PyObject *module, PyObject *args);
int traverse_holder(struct holder *holder, visitproc visit, void *arg);

/* These need no lock. A holder starts as zeros, and is not tracked until it matters. It may die
 * without having been listed. */
PyObject *allocate_holder(PyTypeObject *type);
void list_holder(struct holder *holder, const struct holding *holding);
void unlist_holder(struct holder *holder);

/* proxies.c: instances that stand for handles, objects and other values with no Python form. */

/* A counted handle is held by its count, until something needs it as one of the runtime's values.
 */
struct proxy {
    struct holder holder;
    tenon_value value;
    tenon_ref *ref;
    SHARED(bool) is_by_count;
    const struct class *class;
};

extern PyType_Spec proxy_spec;
extern PyTypeObject *proxy_type;
PyObject *make_proxy(tenon_value value);

/* These three need no lock. The class may be NULL, after an exception. */
struct proxy *allocate_proxy(const struct class *class);
PyObject *close_counted_proxy(PyObject *proxy, PyObject *args);
bool hold_as_value(struct proxy *proxy);

/* Call it before wrapping what may own files or memory, which a reference cycle could keep for too
 * long. It needs no lock. */
void collect_if_short(void);

/* Neither of these needs the lock. */
static inline bool is_proxy(PyObject *object)
{
    return !PyUnicode_CheckExact(object) && !PyList_CheckExact(object) &&
           !PyDict_CheckExact(object) && PyType_IsSubtype(Py_TYPE(object), proxy_type);
}

/* It leaves one that is held by its count to read_argument(). */
static inline bool read_proxy(PyObject *object, tenon_value *out)
{
    if (!is_proxy(object) || ((struct proxy *)object)->is_by_count)
        return false;
    *out = ((struct proxy *)object)->value;
    return true;
}

/* arguments.c */

/* Converts any object, for that parameter of `signature` unless that is NULL. */
bool read_argument(PyObject *object, const tenon_signature *signature, Py_ssize_t position,
                   tenon_value *out);

/* Converts an int that fits, a float or None, and returns false for anything else. It needs no
 * lock, and runs no Python code, so `object` may be borrowed. */
static TENON_ALWAYS_INLINE bool read_scalar(PyObject *object, tenon_value *out)
{
    if (TENON_LIKELY(PyLong_CheckExact(object))) {
        *out = tenon_from_integer(0);
        return read_word(object, &out->vword.integer);
    }
    if (TENON_LIKELY(PyFloat_CheckExact(object)))
        *out = tenon_from_real(read_real(object));
    else if (object == Py_None)
        *out = tenon_null();
    else
        return false;
    return true;
}

static inline bool read_value(PyObject *object, tenon_value *out)
{
    return read_scalar(object, out) || read_argument(object, NULL, 0, out);
}

/* The stable ABI has this from 3.12 on. 3.11 exports it too, but not from that ABI's DLL. */
#ifdef _WIN32
static inline PyObject *call_vector(PyObject *callable, PyObject *const *args, size_t count)
{
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);

    for (size_t i = 0; tuple && i < count; i++)
        PyTuple_SetItem(tuple, (Py_ssize_t)i, Py_NewRef(args[i]));

    PyObject *returned = tuple ? PyObject_Call(callable, tuple, NULL) : NULL;

    Py_XDECREF(tuple);
    return returned;
}
#else
#ifdef Py_LIMITED_API
__attribute__((weak, visibility("default"))) PyObject *
PyObject_Vectorcall(PyObject *callable, PyObject *const *args, size_t count, PyObject *keywords);
#endif
#define call_vector(callable, args, count) PyObject_Vectorcall(callable, args, count, NULL)
#endif

/* results.c. `function` is the one that gave the value, or NULL. */
PyObject *make_any_result(tenon_value value, const tenon_function *function);
PyObject *make_value(tenon_value value, tenon_content content);
PyObject *make_list(tenon_value list, tenon_content content);

static inline PyObject *make_string(const char *bytes, Py_ssize_t length, tenon_content content)
{
    return content == TENON_BYTES ? PyBytes_FromStringAndSize(bytes, length)
                                  : PyUnicode_DecodeUTF8(bytes, length, "surrogateescape");
}

/* It needs the lock only where tenon_call_holding() would have kept it. */
static TENON_ALWAYS_INLINE PyObject *make_result(tenon_value value, const tenon_function *function)
{
    if (TENON_UNLIKELY(function && function->n_columns > 0))
        return make_any_result(value, function);
    if (TENON_LIKELY(value.dword == TENON_INTEGER))
        return make_integer(tenon_integer_of(value));
    if (value.dword == TENON_REAL)
        return make_real(tenon_real_of(value));
    if (!function)
        return make_any_result(value, NULL);
    if (value.dword >= 0)
        return make_string(value.vword.sptr, value.dword,
                           tenon_content_of(value, function->content));
    return value.dword == TENON_LIST ? make_list(value, function->content)
                                     : make_any_result(value, function);
}

/* strings.c */

/* Whether a place's texts have lately recurred. It starts as 0. */
typedef uint16_t recurrence;

PyObject *make_recurring_str(const char *bytes, Py_ssize_t size, recurrence *score);

/* calls.c. These take the lock if they need it. */

enum { FEW_ARGUMENTS = 8 };

struct callee;

typedef PyObject *method_call(PyObject *self, PyObject *const *args, Py_ssize_t n_positional,
                              PyObject *keywords, const struct callee *method);

struct callee {
    tenon_value value;              /* Null if it has `typed`, and is to be found in `library`. */
    const tenon_function *function; /* NULL unless it is a procedure. */
    const tenon_signature *signature;
    struct typed *typed; /* NULL unless it has a direct entry. */
    const tenon_library *library;
    PyObject *failure; /* What it gives if it fails with no reason. */
    bool generates;
    method_call *as_method;
};

/* If either of these fails, it sets an exception, and the callee has no signature. */
struct callee callee_of(tenon_value value);
struct callee callee_in(const tenon_library *library, const tenon_function *function);

/* `self` is a proxy, or NULL. */
PyObject *call_callee(const struct callee *callee, PyObject *self, PyObject *const *args,
                      Py_ssize_t n_positional, PyObject *keywords);

/* The __self__ of a built-in function that calls a callee. */
struct bound_callee {
    PyObject ob_base;
    struct callee callee;
};

typedef PyObject *fast_call(PyObject *self, PyObject *const *args, Py_ssize_t n_positional,
                            PyObject *keywords);

/* That function's code, which is a fast_call. */
PyCFunction caller_of(const struct callee *callee);

/* call_callee(), tuned for a `self`. */
static inline PyObject *call_method(PyObject *self, PyObject *const *args, Py_ssize_t n_positional,
                                    PyObject *keywords, const struct callee *method)
{
    return method->as_method(self, args, n_positional, keywords, method);
}

/* Hands back an outcome that may have TENON_HOLDING in it, and releases the lock. */
static TENON_ALWAYS_INLINE PyObject *finish_holding(int status, const tenon_value *result,
                                                    const tenon_function *function)
{
    PyObject *object = status == (TENON_HOLDING | TENON_RESULT) ? make_result(*result, function)
                       : status == (TENON_HOLDING | TENON_FAILED)
                           ? raise_failure(tenon_last_reason())
                           : raise_latest_error();

    if (status & TENON_HOLDING)
        tenon_leave();
    return object;
}

/* direct.c, for a callee that has a direct entry. They take the lock if they need it. */
struct typed *typed_of(const tenon_signature *signature);
fast_call *direct_caller_of(const struct typed *typed);
method_call *direct_method_caller_of(const struct typed *typed); /* NULL if none is tuned for it. */
PyObject *call_typed(const struct callee *callee, PyObject *self, PyObject *const *args,
                     Py_ssize_t n_args);

/* iterators.c */

struct iterator {
    struct holder holder;
    tenon_generator *generator;
    const tenon_function *function;
    bool exhausted;
    bool is_streamed; /* An Arrow stream has taken its results. */
};

extern PyType_Spec iterator_spec, direct_iterator_spec, array_spec;
extern PyTypeObject *iterator_type, *direct_iterator_type, *array_type;
extern int results_before_signals; /* How many more may be taken before looking for Ctrl-C. */
PyObject *make_iterator(const struct callee *callee, const tenon_value *args, int argc);
PyObject *enter_block(PyObject *self, PyObject *args);

#define CLOSE_ITERATOR_DOC "close($self, /)\n--\n\nEnds the generator now, and runs its cleanup."

/* streams.c */
extern PyGetSetDef iterator_readers[];
PyObject *raise_already_read(void);

/* ufuncs.c: calls of an elementwise function on arrays. The callee must be a binding's. */
bool wants_ufunc(const struct callee *callee, PyObject *const *args, Py_ssize_t n_positional,
                 PyObject *keywords);
PyObject *call_ufunc(const struct callee *callee, PyObject *const *args, Py_ssize_t n_positional,
                     PyObject *keywords);
PyObject *describe_elementwise(PyObject *binding, PyObject *unused);

/* functions.c: built-in functions that stand for callable values. */
extern PyType_Spec binding_spec;
extern PyTypeObject *binding_type;
PyObject *make_function(struct callee callee, PyObject *path);
bool read_function(PyObject *object, tenon_value *out);

/* classes.c. A class lasts as long as the process. */

enum { PLACES = 32 };

struct constructor {
    struct bound_callee bound; /* It is no object, and is only ever given to `call`. */
    fast_call *call;
    PyGetSetDef mark; /* The type's tp_getset, which is empty, and leads from that to here. */
};

struct class
{
    PyTypeObject *type;
    struct constructor constructor;
    struct callee methods[PLACES], roles[TENON_ROLE_ITERATOR + 1];
    PyMethodDef definitions[PLACES];
    size_t n_methods;
};

/* Proxies that were never listed, to be used again. All classes have one size. */
extern struct spare_proxies {
    struct proxy *dead[16];
    size_t count;
} spare_proxies;

static TENON_ALWAYS_INLINE struct proxy *take_spare_proxy(const struct class *class)
{
    return (void *)PyObject_Init((PyObject *)spare_proxies.dead[--spare_proxies.count],
                                 class->type);
}

const struct class *class_of(tenon_value runtime_class); /* Which may be null. */

/* These two take the lock if they need it. */
const struct class *class_of_handle(const tenon_handle_type *type);
const struct class *present_handle(const tenon_library *library, const tenon_handle_type *type,
                                   PyObject *module_name);

/* roles.c. Fills in the class's roles, and gives the number of its type's slots that they need. */
enum { MOST_ROLE_SLOTS = 6 };
size_t take_roles(struct class *class, const tenon_library *library, const tenon_handle_type *type,
                  PyType_Slot slots[MOST_ROLE_SLOTS]);

/* constructors.c. The first gives the number of slots that it has filled, and the second is for
 * when the type has been made from those. */
size_t take_constructor(struct constructor *constructor, const struct callee *callee,
                        PyType_Slot *slots);
void add_vectorcall(const struct class *class);

/* libraries.c. It takes the lock if it needs it. `path` is what the functions pickle by. */
bool present_library(PyObject *module, const tenon_library *library, PyObject *path);

/* callbacks.c: callable values that stand for Python's. */
extern const tenon_callback python_callback;
extern atomic_size_t live_callbacks;
bool has_gil(void);               /* It never waits, and needs neither the GIL nor the lock. */
void drop_anywhere(void *object); /* Py_DECREF() for a thread that may not have the GIL. */
bool wrap_callable(PyObject *callable, tenon_value *out);
PyObject *wrapped_callable(tenon_value value); /* Borrowed, or NULL with no exception. */

/* manifest.c: docstrings. These need no lock. */
PyObject *make_docstring(const char *name, const tenon_signature *signature, bool is_method);
PyObject *describe_property(const tenon_signature *signature);

/* NULL, with no exception, if there is nothing to say. `constructor` may be NULL. */
PyObject *describe_class(const tenon_handle_type *type, const tenon_signature *constructor);

#pragma GCC visibility pop

#endif
