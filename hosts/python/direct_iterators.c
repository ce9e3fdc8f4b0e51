/* The iterator of a generator that has a direct entry.
 *
 * A step may run without the GIL, so threads take turns at an iterator. What its call has borrowed
 * is returned as soon as the call is over, and never before its cleanup has run. */
#include "hosts/python/direct.h"

PyTypeObject *direct_iterator_type;

static struct direct_iterator *spare;

static bool is_parallel(const struct direct_call *call)
{
    return call->record.signature->parallel;
}

static TENON_COLD bool wait_for_turn(struct direct_iterator *iterator)
{
    if (iterator->user == PyThread_get_thread_ident())
        return raise_error(
            &(tenon_error){205, "the generator is already running", .kind = TENON_WRONG_VALUE});
    lock_shared();
    if (!iterator->baton) {
        PyThread_type_lock baton = PyThread_allocate_lock();

        if (baton)
            PyThread_acquire_lock(baton, WAIT_LOCK);
        iterator->baton = baton;
    }
    unlock_shared();
    if (!iterator->baton)
        return PyErr_NoMemory();
    if (iterator->users++ > 0) {
        tenon_parked *parked = tenon_pause();
        PyThreadState *thread = PyEval_SaveThread();

        PyThread_acquire_lock(iterator->baton, WAIT_LOCK);
        PyEval_RestoreThread(thread);
        tenon_unpause(parked);
    }
    return true;
}

static TENON_ALWAYS_INLINE bool try_turn(struct direct_iterator *iterator)
{
#ifdef Py_GIL_DISABLED
    return atomic_compare_exchange_strong(&iterator->users, &(int){0}, 1);
#else
    return iterator->users == 0 && ++iterator->users;
#endif
}

bool take_turn(struct direct_iterator *iterator)
{
    return try_turn(iterator) || wait_for_turn(iterator);
}

void end_turn(struct direct_iterator *iterator)
{
    iterator->user = 0;
    if (TENON_UNLIKELY(--iterator->users > 0))
        PyThread_release_lock(iterator->baton);
}

/* For a generator that is not parallel, the caller has the lock. */
static bool end_call(struct direct_iterator *iterator)
{
    struct direct_call *call = iterator->call;

    iterator->call = NULL;

    bool is_clean = tenon_direct_close(&call->record) || PyErr_Occurred() || check(false);

    free_call(call);
    return is_clean;
}

/* Returns false if its cleanup raised an error. */
static bool stop(struct direct_iterator *iterator)
{
    if (!iterator->call || is_parallel(iterator->call))
        return !iterator->call || end_call(iterator);
    if (!enter())
        return false;

    bool is_clean = end_call(iterator);

    tenon_leave();
    return is_clean;
}

static TENON_NOINLINE PyObject *finish_step(struct direct_iterator *iterator, tenon_status status,
                                            const tenon_value *args, const tenon_value *results)
{
    struct direct_call *call = iterator->call;

    iterator->user = PyThread_get_thread_ident();

    PyObject *object = status <= TENON_LAST
                           ? make_results(call->typed, &call->record, results)
                           : raise_outcome(&call->record, status, args, args ? call->argc : 0);

    if (!object && PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_StopIteration))
        raise_stray_stop();
    if ((status != TENON_RESULT || iterator->is_closing) && !end_call(iterator))
        Py_CLEAR(object);
    return object;
}

static const tenon_value *take_arguments(struct direct_call *call)
{
    const tenon_value *args = call->has_started ? NULL : call->slots;

    call->has_started = true;
    return args;
}

/* sum() and list() never return to the interpreter, which is what would notice Ctrl-C. */
static TENON_NOINLINE PyObject *step_slowly(struct direct_iterator *iterator)
{
    struct direct_call *call = iterator->call;

    iterator->user = PyThread_get_thread_ident();
    if (iterator->is_closing)
        return stop(iterator), NULL;

    bool needs_lock = !is_parallel(call);

    if (PyErr_CheckSignals() != 0 || (needs_lock && !enter()))
        return NULL;

    const tenon_value *args = take_arguments(call);
    tenon_value results[call->typed->n_columns + 1];
    tenon_status status = run_paced(call->typed, &call->record, args, call->argc, results);
    PyObject *object = finish_step(iterator, status, args, results);

    /* The runtime's generator has them now. */
    if (iterator->call && call->kept) {
        tenon_ref_release(call->kept);
        call->kept = NULL;
    }
    if (needs_lock)
        tenon_leave();
    return object;
}

/* Hands back what a quick step has given, and ends the turn. */
static TENON_NOINLINE PyObject *finish_quick_step(struct direct_iterator *iterator,
                                                  tenon_status status, const tenon_value *args,
                                                  const tenon_value *results)
{
    struct direct_call *call = iterator->call;
    PyObject *object = NULL;

    if (status == TENON_FAILED && !call->record.report && !call->record.owned && !call->n_loans) {
        iterator->call = NULL;
        tenon_direct_rewind(&call->record);
        free_call(call);
    } else if (status == TENON_RESULT && makes_quietly(call->typed)) {
        object = make_any_results(call->typed, &call->record, results);
    } else {
        object = finish_step(iterator, status, args, results);
    }
    end_turn(iterator);
    return object;
}

static TENON_NOINLINE PyObject *next_slowly(struct direct_iterator *iterator)
{
    if (!take_turn(iterator))
        return NULL;

    PyObject *object = iterator->call               ? step_slowly(iterator)
                       : iterator->base.is_streamed ? raise_already_read()
                                                    : NULL;

    end_turn(iterator);
    return object;
}

static TENON_ALWAYS_INLINE PyObject *step_quickly(struct direct_iterator *iterator,
                                                  struct direct_call *call, const tenon_value *args)
{
    tenon_value results[FEW_ARGUMENTS];

    iterator->users = 1;

    tenon_status status = args ? tenon_direct_start(&call->record, args, call->argc, results)
                               : tenon_direct_next(&call->record, results);

    if (TENON_LIKELY(status == TENON_RESULT && call->typed->n_columns == 0)) {
        if (TENON_LIKELY(results->dword == TENON_INTEGER))
            return end_turn(iterator), make_integer(tenon_integer_of(*results));
        if (results->dword == TENON_REAL)
            return end_turn(iterator), make_real(tenon_real_of(*results));
    }
    return finish_quick_step(iterator, status, args, results);
}

static TENON_NOINLINE PyObject *start(struct direct_iterator *iterator, struct direct_call *call)
{
    if (call->argc > call->typed->n_parameters || !is_quick(call->typed, call->slots, call->argc))
        return next_slowly(iterator);
    call->has_started = true;
    return step_quickly(iterator, call, call->slots);
}

static TENON_NOINLINE PyObject *step_across_stacks(struct direct_iterator *iterator,
                                                   struct direct_call *call)
{
    return tenon_direct_return(step_quickly(iterator, call, NULL));
}

static PyObject *next(struct direct_iterator *iterator)
{
    struct direct_call *call = HAS_GIL ? iterator->call : NULL;

    if (TENON_UNLIKELY(!call || iterator->users || iterator->is_closing || !call->typed->is_plain))
        return next_slowly(iterator);
    if (TENON_UNLIKELY(!call->has_started))
        return start(iterator, call);
    if (TENON_UNLIKELY(!is_quick(call->typed, NULL, 0)))
        return next_slowly(iterator);
    if (TENON_UNLIKELY(iterator->base.function->flags & TENON_STACKFUL))
        return step_across_stacks(iterator, call);
    return step_quickly(iterator, call, NULL);
}

/* One that is running ends at its next result. */
static PyObject *close_iterator(struct direct_iterator *iterator, PyObject *Py_UNUSED(args))
{
    bool is_clean = true;

    iterator->is_closing = true;
    if (try_turn(iterator)) {
        iterator->user = PyThread_get_thread_ident();
        is_clean = stop(iterator);
        end_turn(iterator);
    }
    return is_clean ? Py_NewRef(Py_None) : NULL;
}

static const void *part_of(const struct holder *holder)
{
    const struct direct_call *call = ((const struct direct_iterator *)holder)->call;

    return !call ? NULL : call->kept ? (const void *)call->kept : call->record.generator;
}

static void let_go(struct holder *holder)
{
    Py_XDECREF(close_iterator((struct direct_iterator *)holder, NULL));
    PyErr_Clear();
}

PyObject *make_direct_iterator(struct direct_call *call)
{
    static const struct holding holding = {part_of, let_go};
    struct direct_iterator *iterator = spare;

    if (TENON_LIKELY(HAS_GIL && iterator)) {
        spare = NULL;
        PyObject_Init((PyObject *)iterator, direct_iterator_type);
    } else if (!(iterator = (void *)allocate_holder(direct_iterator_type))) {
        tenon_direct_close(&call->record);
        free_call(call);
        return NULL;
    }
    iterator->call = call;
    iterator->base.function = call->record.signature->function;
    iterator->base.is_streamed = false;
    iterator->is_closing = false;
    if (TENON_UNLIKELY(!is_parallel(call))) {
        list_holder(&iterator->base.holder, &holding);
        if (!(call->record.signature->function->flags & TENON_OWES_NOTHING))
            collect_if_short();
    }
    return (PyObject *)iterator;
}

static void free_kept_call(PyObject *keeper)
{
    free_call(PyCapsule_GetPointer(keeper, NULL));
}

/* On whichever thread had the lock, which need not have the GIL. */
static void after_closing(tenon_direct *record)
{
    drop_anywhere(
        ((struct direct_call *)((char *)record - offsetof(struct direct_call, record)))->keeper);
}

/* There is nobody to raise an error to, so it is reported as one in __del__ would be. */
static TENON_NOINLINE void abandon(struct direct_iterator *iterator)
{
    struct direct_call *call = iterator->call;
    bool needs_lock = !is_parallel(call);
    PyObject *type, *exception, *traceback;

    PyErr_Fetch(&type, &exception, &traceback);
    if (needs_lock && !tenon_try_enter()) {
        if ((call->keeper = PyCapsule_New(call, NULL, free_kept_call)))
            tenon_direct_drop(&call->record, after_closing);
    } else {
        if (!end_call(iterator))
            PyErr_WriteUnraisable((PyObject *)iterator_type);
        if (needs_lock)
            tenon_leave();
    }
    PyErr_Restore(type, exception, traceback);
}

static void deallocate(struct direct_iterator *iterator)
{
    bool is_reusable = HAS_GIL && !iterator->base.holder.link && !iterator->baton;

    if (TENON_UNLIKELY(!is_reusable))
        unlist_holder(&iterator->base.holder);
    if (iterator->call)
        abandon(iterator);
    if (TENON_LIKELY(is_reusable && !spare)) {
        spare = iterator;
    } else {
        if (iterator->baton)
            PyThread_free_lock(iterator->baton);
        PyObject_GC_Del(iterator);
    }
    Py_DECREF((PyObject *)direct_iterator_type);
}

static PyMethodDef methods[] = {
    {"close", (PyCFunction)close_iterator, METH_NOARGS, CLOSE_ITERATOR_DOC},
    {"__exit__", (PyCFunction)close_iterator, METH_VARARGS, NULL},
    {0},
};

PyType_Spec direct_iterator_spec = {
    .name = "TypedGenerator",
    .basicsize = sizeof(struct direct_iterator),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE |
             Py_TPFLAGS_HAVE_GC,
    .slots = (PyType_Slot[]){{Py_tp_iternext, next},
                             {Py_tp_methods, methods},
                             {Py_tp_traverse, traverse_holder},
                             {Py_tp_dealloc, deallocate},
                             {0}},
};
