/* A generator's remaining results all at once: as an Arrow stream, or as a NumPy array.
 *
 * Libraries choose how to read an object by the attributes that it has, so an iterator has each of
 * these only if its declared results allow it. */
#include "hosts/python/direct.h"

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#include <unistd.h>
#endif

static const char capsule_name[] = "arrow_array_stream";
static const char already_read[] = "the generator has already been read as a stream";

PyObject *raise_already_read(void)
{
    return raise_error(&(tenon_error){205, already_read, .kind = TENON_WRONG_VALUE});
}

/* Takes over a typed iterator's call, which is NULL if that is over. Gives false after an error. */
static bool take_call(struct iterator *base, bool for_stream, struct direct_call **call)
{
    struct direct_iterator *iterator =
        Py_IS_TYPE((PyObject *)base, direct_iterator_type) ? (struct direct_iterator *)base : NULL;

    if (iterator && !take_turn(iterator))
        return false;
    lock_shared();

    bool is_free = !base->is_streamed;

    base->is_streamed |= for_stream;
    unlock_shared();
    *call = iterator ? iterator->call : NULL;
    if (iterator) {
        iterator->call = NULL;
        end_turn(iterator);
    }
    return is_free || raise_already_read();
}

/* Arrow. Its readers come on any thread, with or without the GIL. */

struct source {
    tenon_source lent;
    PyObject *keeper; /* A capsule that owns this, for drop_anywhere(). */
    struct iterator *iterator;
    struct direct_call *call;
    bool has_claimed;
    PyThreadState *thread; /* If the reader had the GIL. */
};

/* Not until rows are wanted, since DuckDB first takes a stream for its schema alone. */
static const char *claim(struct source *source)
{
    if (!take_call(source->iterator, true, &source->call)) {
        PyErr_Clear();
        return already_read;
    }
    source->has_claimed = true;
    source->lent.generator = source->iterator->generator;
    if (source->call) {
        source->lent.call = &source->call->record;
        source->lent.args = source->call->slots;
        source->lent.argc = source->call->argc;
        source->lent.has_begun = source->call->has_started;
    }
    return NULL;
}

/* No exception can pass through the reader, so Ctrl-C is left to come again after it. */
static const char *check_signals(void)
{
    if (PyErr_CheckSignals() == 0)
        return NULL;
    if (PyErr_ExceptionMatches(PyExc_KeyboardInterrupt)) {
        PyErr_Clear();
        PyErr_SetInterrupt();
    } else {
        PyErr_WriteUnraisable(NULL);
    }
    return "interrupted by a signal";
}

static const char *begin_batch(tenon_source *lent)
{
    struct source *source = (struct source *)lent;

    if (!python_is_running())
        return "Python has finished";
    source->thread = NULL;
    if (source->has_claimed && !PyGILState_GetThisThreadState())
        return NULL;

    bool had_gil = has_gil();
    PyGILState_STATE gil = PyGILState_Ensure();
    const char *refusal = source->has_claimed ? check_signals() : claim(source);

    PyGILState_Release(gil);
    if (had_gil && !refusal)
        source->thread = PyEval_SaveThread();
    return refusal;
}

static void end_batch(tenon_source *lent)
{
    if (((struct source *)lent)->thread)
        PyEval_RestoreThread(((struct source *)lent)->thread);
}

static void release_source(tenon_source *lent)
{
    drop_anywhere(((struct source *)lent)->keeper);
}

static void free_source(PyObject *keeper)
{
    struct source *source = PyCapsule_GetPointer(keeper, NULL);

    if (source->call)
        free_call(source->call);
    Py_DECREF((PyObject *)source->iterator);
    free(source);
}

static void free_stream(PyObject *capsule)
{
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, capsule_name);

    if (stream->release)
        stream->release(stream);
    free(stream);
}

/* The protocol lets a producer ignore the schema that is asked for, and the reader then casts. */
static PyObject *export_stream(PyObject *self, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"requested_schema", NULL};
    struct iterator *iterator = (struct iterator *)self;
    PyObject *schema;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O", names, &schema))
        return NULL;

    struct ArrowArrayStream *stream = calloc(1, sizeof *stream);
    PyObject *capsule = stream ? PyCapsule_New(stream, capsule_name, free_stream) : NULL;
    struct source *source = capsule ? malloc(sizeof *source) : NULL;
    PyObject *keeper = source ? PyCapsule_New(source, NULL, free_source) : NULL;

    if (keeper) {
        *source = (struct source){{tenon_signature_of(iterator->function), &wording,
                                   .begin_batch = begin_batch, .end_batch = end_batch,
                                   .release = release_source},
                                  .keeper = keeper,
                                  .iterator = (struct iterator *)Py_NewRef(self)};
        if (tenon_make_stream(&source->lent, stream))
            return capsule;
    }
    free(keeper ? NULL : source);
    free(capsule ? NULL : stream);
    Py_XDECREF(keeper);
    Py_XDECREF(capsule);
    return PyErr_NoMemory();
}

/* NumPy. */

enum { FIRST_ROWS = 1024, MOST_ROWS = 128 * FIRST_ROWS };

struct drain {
    char *data;
    size_t size, count, room; /* Of an element; and in elements. */
};

/* Faults on small pages would take most of the time, so this asks for large ones, as NumPy does.
 * Room that is never touched costs nothing, and realloc() moves a large block without a copy. */
static bool make_room(struct drain *drain, size_t rows)
{
    if (drain->count + rows <= drain->room)
        return true;

    size_t room = (drain->count + rows) * (drain->count < 1 << 24 ? 16 : 2);
    char *data = realloc(drain->data, room * drain->size);

    /* A limit on address space counts even the room that is never touched. */
    if (!data) {
        room = drain->count + rows;
        data = realloc(drain->data, room * drain->size);
    }
    if (!data)
        return PyErr_NoMemory();
    drain->data = data;
    drain->room = room;
#ifdef MADV_HUGEPAGE
    size_t before = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);

    if (room * drain->size >= 4 << 20)
        madvise(data - before, before + room * drain->size, MADV_HUGEPAGE);
#endif
    return true;
}

/* Gives whether there may be more. If not, an exception may be set. */
static bool drain_some(struct direct_call *call, struct drain *drain, size_t rows)
{
    const tenon_signature *signature = call->record.signature;
    const tenon_value *args = call->has_started ? NULL : call->slots;
    size_t done = 0;

    if (PyErr_CheckSignals() != 0 || !make_room(drain, rows) || (!signature->parallel && !enter()))
        return false;
    if (!args)
        tenon_direct_clear(&call->record);
    call->has_started = true;

    tenon_vector vector = {drain->data + drain->count * drain->size,
                           .stride = (ptrdiff_t)drain->size};
    PyThreadState *thread = signature->parallel ? PyEval_SaveThread() : NULL;
    tenon_status status = tenon_direct_fill(&call->record, args, call->argc, &vector, &done, rows);

    if (thread)
        PyEval_RestoreThread(thread);
    drain->count += done;
    if (status > TENON_LAST)
        raise_outcome(&call->record, status, args, args ? call->argc : 0);
    if (!signature->parallel)
        tenon_leave();
    return status == TENON_RESULT;
}

/* NumPy itself casts the result to any `dtype`, and whether to copy does not arise. */
static PyObject *drain_into_array(PyObject *self, PyObject *Py_UNUSED(args),
                                  PyObject *Py_UNUSED(keywords))
{
    struct iterator *iterator = (struct iterator *)self;
    tenon_kind kind = tenon_own_signature(iterator->function)->result.kind;
    struct drain drain = {.size = tenon_size_of_kind(kind)};
    struct direct_call *call;

    if (!take_call(iterator, false, &call))
        return NULL;
    for (size_t rows = FIRST_ROWS; call && drain_some(call, &drain, rows);)
        rows = Py_MIN(2 * rows, MOST_ROWS);
    if (call) {
        tenon_direct_close(&call->record);
        free_call(call);
    }

    size_t size = drain.count * drain.size;
    char *data = PyErr_Occurred() ? NULL : realloc(drain.data, size + 1);

    if (data)
        return PyObject_CallMethod(support(), "to_numpy", "(N)", make_array(kind, data, size));
    free(drain.data);
    return PyErr_Occurred() ? NULL : PyErr_NoMemory();
}

static PyMethodDef readers[] = {
    {"__arrow_c_stream__", (PyCFunction)(void (*)(void))export_stream, METH_VARARGS | METH_KEYWORDS,
     NULL},
    {"__array__", (PyCFunction)(void (*)(void))drain_into_array, METH_VARARGS | METH_KEYWORDS,
     NULL},
};

static PyObject *get_reader(PyObject *self, void *chosen)
{
    const tenon_signature *signature = tenon_signature_of(((struct iterator *)self)->function);
    PyMethodDef *reader = chosen;

    if (!signature)
        return PyErr_NoMemory();
    if (reader == readers ? tenon_is_streamable(signature)
                          : tenon_is_number_kind(signature->result.kind) &&
                                Py_IS_TYPE(self, direct_iterator_type))
        return PyCFunction_NewEx(reader, self, NULL);
    return PyErr_Format(PyExc_AttributeError, "%s has no %s, since it is not declared to give %s",
                        signature->function->name, reader->ml_name,
                        reader == readers ? "only numbers, text, bytes or arrays" : "one number");
}

PyGetSetDef iterator_readers[] = {
    {"__arrow_c_stream__", get_reader, NULL, NULL, &readers[0]},
    {"__array__", get_reader, NULL, NULL, &readers[1]},
    {0},
};
