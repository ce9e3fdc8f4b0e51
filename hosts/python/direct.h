/* Calls through a function's direct entry, which takes and gives C values in slots.
 *
 * Nothing here needs the runtime's lock for a parallel function. For any other, hold it from
 * reading the arguments until the results are made. */
#ifndef HOSTS_PYTHON_DIRECT_H
#define HOSTS_PYTHON_DIRECT_H

#include "hosts/python/host.h"

#include <math.h>

#pragma GCC visibility push(hidden)

/* The largest magnitude that an argument may have in a quick call. A span's is its size. */
struct quick_size {
    uint64_t whole;
    double real;
    PyTypeObject *handle_class; /* Of the latest handle, which is known by that alone. */
};

/* What is known and learnt about a function that has a direct entry. It is never freed. */
struct typed {
    const tenon_signature *signature;
    const tenon_declared *parameters, *results;
    int n_parameters, n_columns;
    bool is_elementwise;
    bool is_plain; /* Parallel, not an aggregate, and with few columns. */
    const tenon_allocator *allocator;
    struct direct_call *spare;
    bool gives_number, gives_handle;
    const struct class *result_class; /* Once a quick call has given a handle. */

    /* For quick calls, to save opening one. Even those may wait for a handle, without the GIL. */
    tenon_direct record;
    bool is_record_busy;

    /* typed_results.c's. A loop's variable may still have the latest row, so two are kept. */
    bool gives_atoms; /* Only numbers, text and bytes, which refer to no other object. */
    PyObject *rows[2];
    recurrence recurrences[FEW_ARGUMENTS];

    /* pace.c's. */
    bool may_block;
    int streak;
    int64_t untimed; /* How many more calls just run. It goes on down, too slowly to wrap. */
    struct quick_size quick_sizes[];
};

/* A call that may outlast its C caller, with all that it has borrowed. */
struct direct_call {
    struct typed *typed;
    int argc, n_loans;
    tenon_value *slots;
    Py_buffer *loans; /* One that is no buffer has only `obj`, and a negative `len`. */

    /* The collector does not look in the slots, so an argument that is in the runtime's heap is
     * also put on the C stack, if `seen` is not NULL, or else in a list. */
    tenon_value *seen;
    tenon_ref *kept;

    bool calls_back;  /* It has been lent a callable. */
    bool has_started; /* A generator has been given its arguments. */
    PyObject *keeper; /* Only while it waits to be closed by whoever has the lock. */
    tenon_direct record;
};

/* direct.c */

/* A call with room for `argc` arguments, to be read into it. */
struct direct_call *open_call(struct typed *typed, Py_ssize_t argc);

/* Releases what the arguments have borrowed. It may run any code. */
void return_loans(struct direct_call *call);

/* The record must be closed, or never have been used. */
void free_call(struct direct_call *call);

/* Gives NULL after TENON_ERROR or TENON_FAILED, with an exception set unless the call only failed.
 * `args` are NULL if this was not its first step. */
PyObject *raise_outcome(tenon_direct *record, tenon_status status, const tenon_value *args,
                        int argc);

/* slots.c */

/* Reads any argument into its slot, and keeps whatever that points into. What does not fit the
 * parameter is left for the entry to refuse. */
bool read_slot(struct direct_call *call, int position, PyObject *object);

/* `self`, unless it is NULL, comes before the arguments. */
bool read_slots(struct direct_call *call, PyObject *self, PyObject *const *args);

/* The same for anything that stands for a number of that kind. */
bool read_number_slot(struct direct_call *call, PyObject *object, int kind, tenon_value *slot);

/* Packs the items as elements of `kind`, if all are ints or floats that fit. It runs no code. */
bool pack_scalars(int kind, PyObject *const *items, size_t count, char *elements);

/* If `object` is a buffer of numbers, fills that slot with them as an array of `element`. */
enum lending { LENT, NOT_LENT, LENDING_FAILED };
enum lending lend_numbers(struct direct_call *call, int position, PyObject *object,
                          tenon_kind element);

/* The kind of an error, given that it may be about a slot that was made here. */
tenon_error_kind kind_of_refusal(const tenon_error *error);

/* closures.c */
bool lend_callable(struct direct_call *call, PyObject *callable, tenon_value *slot);

/* typed_results.c */

/* An object with a copy of a slot of that C type. It needs no lock. */
PyObject *copy_slot(const tenon_declared *type, tenon_value slot);

/* With a spare there are no more handles than before, and so no call for a collection. */
static TENON_ALWAYS_INLINE PyObject *make_counted_proxy(const struct class *class,
                                                        tenon_direct *record, void *body)
{
    struct proxy *proxy = TENON_LIKELY(class && spare_proxies.count > 0) ? take_spare_proxy(class)
                                                                         : allocate_proxy(class);

    if (TENON_UNLIKELY(!proxy))
        return NULL;
    proxy->value = tenon_slot(TENON_HANDLE, (intptr_t)body - TENON_HANDLE_HEADER);
    proxy->class = class;
    proxy->is_by_count = true;
    tenon_direct_keep(record, body);
    return (PyObject *)proxy;
}

extern const tenon_allocator bytes_allocator;
bool gives_atoms(const struct typed *typed);
PyObject *make_any_results(struct typed *typed, tenon_direct *record, const tenon_value *results);

/* A row that has been dropped, and can be filled again; or NULL. */
static TENON_ALWAYS_INLINE PyObject *spare_row(const struct typed *typed)
{
    for (int i = 0; i < 2 && typed->rows[i]; i++)
        if (Py_REFCNT(typed->rows[i]) == 1)
            return typed->rows[i];
    return NULL;
}

/* Whether making the results is sure to run no Python code. A new tuple may start a collection. */
static TENON_ALWAYS_INLINE bool makes_quietly(const struct typed *typed)
{
    return typed->n_columns == 0 ? typed->gives_atoms : spare_row(typed) != NULL;
}

static TENON_ALWAYS_INLINE PyObject *make_results(struct typed *typed, tenon_direct *record,
                                                  const tenon_value *results)
{
    if (TENON_LIKELY(typed->n_columns == 0)) {
        if (TENON_LIKELY(results->dword == TENON_INTEGER))
            return make_integer(tenon_integer_of(*results));
        if (results->dword == TENON_REAL)
            return make_real(tenon_real_of(*results));
    }
    return make_any_results(typed, record, results);
}

/* arrays.c */

/* Takes over `data`, which is from malloc(). */
PyObject *make_array(tenon_kind element, void *data, size_t size);

/* pace.c: whether a call of a parallel function keeps the GIL. */

void forget_pace(struct typed *typed);
bool has_one_thread_state(void);

static TENON_ALWAYS_INLINE bool is_only_thread(void)
{
    return TENON_HAS_ONE_THREAD || has_one_thread_state();
}

/* It is one short for a negative number, which saves a branch. */
static TENON_ALWAYS_INLINE uint64_t magnitude_of(intptr_t n)
{
    return (uint64_t)(n ^ -(intptr_t)(n < 0));
}

static TENON_ALWAYS_INLINE uint64_t whole_size_of(tenon_value slot)
{
    return slot.dword == TENON_INTEGER    ? magnitude_of(slot.vword.integer)
           : slot.dword == TENON_UNSIGNED ? (uint64_t)slot.vword.integer
                                          : (uint64_t)Py_MAX(slot.dword, 0);
}

static TENON_ALWAYS_INLINE bool exceeds(tenon_value slot, const struct quick_size *size)
{
    return slot.dword == TENON_REAL ? fabs(slot.vword.real) > size->real
                                    : whole_size_of(slot) > size->whole;
}

/* Whether no argument is larger than in calls that were quick. */
static TENON_ALWAYS_INLINE bool is_familiar(const struct typed *typed, const tenon_value *args,
                                            int argc)
{
    for (int i = 0; i < argc; i++)
        if (TENON_UNLIKELY(exceeds(args[i], &typed->quick_sizes[i])))
            return false;
    return true;
}

/* If this is true, the call or step just runs. Otherwise it goes through run_paced(). */
static TENON_ALWAYS_INLINE bool is_quick(struct typed *typed, const tenon_value *args, int argc)
{
    return HAS_GIL && TENON_LIKELY(is_familiar(typed, args, argc)) &&
           TENON_LIKELY(--typed->untimed >= 0) &&
           (TENON_LIKELY(!typed->may_block) || is_only_thread());
}

/* Makes a call, or with no `args` its next step. It releases the GIL if that may gain. */
tenon_status run_paced(struct typed *typed, tenon_direct *record, const tenon_value *args, int argc,
                       tenon_value *results);

/* aggregates.c */
PyObject *aggregate(struct typed *typed, PyObject *self, PyObject *const *args, int argc);

/* direct_iterators.c */

struct direct_iterator {
    struct iterator base;
    struct direct_call *call; /* NULL once it is over. Use it only during a turn. */
    SHARED(bool) is_closing;

    /* The threads that have the turn or wait for it, and what they wait on. */
    SHARED(int) users;
    SHARED(PyThread_type_lock) baton;
    SHARED(unsigned long) user; /* Set only while the one that has it may run Python's code. */
};

/* Takes over a call that has its arguments. */
PyObject *make_direct_iterator(struct direct_call *call);

/* Waits until no other thread is using the iterator. */
bool take_turn(struct direct_iterator *iterator);
void end_turn(struct direct_iterator *iterator);

#pragma GCC visibility pop

#endif
