/* A call of any callable value that is taken one result at a time. Native code knows it as an
 * iterator, and hosts as a generator. It is a heap block, with the callee's frame inside it. */
#ifndef RUNTIME_CALL_GENERATOR_H
#define RUNTIME_CALL_GENERATOR_H

#include "runtime/call/deferred.h"
#include "runtime/call/procs.h"
#include "runtime/call/unwind.h"

enum generator_state {
    GENERATOR_READY,
    GENERATOR_SUSPENDED,
    GENERATOR_RUNNING,
    GENERATOR_CLOSING, /* Still running, but closed meanwhile by a callback or another thread. */
    GENERATOR_DONE
};

struct tenon_generator {
    const tenon_shape *shape;
    size_t size;
    enum generator_state state;
    int argc;
    dptr args;             /* After the frame. */
    struct descrip latest; /* The result that a host is still reading, or has yet to. */

    tenon_generator **link, *next; /* In the list of those that hosts hold. */
    bool tracked; /* Someone is sure to close it: a host, its one caller, or else the collector. */
    bool outlived_drop; /* It may be all that keeps something which the host has dropped. */
    struct tenon_task drop;

    _Alignas(TENON_FRAME_ALIGNMENT) tenon_frame frame;
};

extern TENON_HIDDEN const tenon_shape generator_shape;

/* The frame of a generator that is TENON_OF_HOST. Unlike any other, it may be moved. */
struct host_frame {
    tenon_frame frame;
    const struct tenon_callback *callback;
    void *iteration;
};

/* The rest are steps that hosts' entries and plugins' callbacks share. They are inline since a
 * whole call costs only a few times what one more C call would. */

/* A generator that is finished and that nothing refers to, or NULL. Using its block again is faster
 * than a fresh one, which is not in the cache. A collection forgets it. */
extern TENON_HIDDEN tenon_generator *spare_generator;

static inline size_t offset_of_args(const struct b_proc *callee)
{
    return offsetof(tenon_generator, frame) +
           Max(callee->function->frame_size, sizeof(tenon_frame));
}

/* Whether the block will serve a call of `callable`, which it does only for a procedure. */
static inline bool can_hold(const tenon_generator *generator, struct descrip callable, int argc)
{
    return generator && callable.dword == D_Proc &&
           generator->size >= offset_of_args(&ProcBlk(callable)) + (size_t)argc * sizeof callable;
}

/* Makes a block that can hold this call ready to run it. `first`, unless it is NULL, goes before
 * the other arguments. */
static TENON_ALWAYS_INLINE void prepare_generator(tenon_generator *generator, struct b_proc *callee,
                                                  const struct descrip *first,
                                                  const struct descrip *args, int argc)
{
    dptr arg = (dptr)((char *)generator + offset_of_args(callee));

    generator->state = GENERATOR_READY;
    generator->argc = argc + !!first;
    generator->args = arg;
    generator->latest.dword = D_Null;
    generator->frame.callee = callee;
    generator->frame.cleanup = NULL;
    if (first)
        *arg++ = *first;
    for (int i = 0; i < argc; i++)
        tenon_copy(arg++, &args[i]);
}

/* new_generator(), when the spare one will not do. */
tenon_generator *allocate_generator(struct descrip callable, const struct descrip *args, int argc);

/* Gives NULL if memory runs out. The caller sets `tracked`. */
static TENON_ALWAYS_INLINE tenon_generator *new_generator(struct descrip callable,
                                                          const struct descrip *args, int argc)
{
    tenon_generator *generator = spare_generator;

    if (!can_hold(generator, callable, argc))
        return allocate_generator(callable, args, argc);
    spare_generator = NULL;
    prepare_generator(generator, &ProcBlk(callable), NULL, args, argc);
    return generator;
}

/* The steps below give TENON_RESULT, TENON_FAILED or TENON_ERROR, and never a variable. None
 * throws. */

/* Reads a result that is a variable. An error in that ends `source`, unless it is NULL. */
tenon_status read_result(dptr result, tenon_generator *source);

static TENON_ALWAYS_INLINE tenon_status as_value(tenon_status status, dptr result,
                                                 tenon_generator *source)
{
    if (TENON_UNLIKELY(status > TENON_LAST))
        return status;
    return TENON_UNLIKELY(IsVariable(*result)) ? read_result(result, source) : TENON_RESULT;
}

tenon_status call_through_generator(struct descrip callable, const struct descrip *args, int argc,
                                    dptr result);

static TENON_ALWAYS_INLINE bool is_plain(struct descrip callable)
{
    return callable.dword == D_Proc && ProcBlk(callable).function->call;
}

static TENON_ALWAYS_INLINE tenon_status take_first_result(struct catcher *catcher,
                                                          struct descrip callable,
                                                          const struct descrip *args, int argc,
                                                          dptr result)
{
    if (TENON_UNLIKELY(!is_plain(callable)))
        return call_through_generator(callable, args, argc, result);
    start_catching(catcher);

    tenon_status status = guard_call(catcher, &ProcBlk(callable), args, argc, result);

    stop_catching(catcher);
    return as_value(status, result, NULL);
}

tenon_status refuse_to_run(const tenon_generator *generator);
tenon_status settle_generator(tenon_generator *generator, tenon_status status, dptr result);

static TENON_ALWAYS_INLINE tenon_status take_next_result(struct catcher *catcher,
                                                         tenon_generator *generator, dptr result)
{
    tenon_frame *frame = &generator->frame;
    enum generator_state state = generator->state;
    tenon_status status;

    if (TENON_UNLIKELY(state > GENERATOR_SUSPENDED))
        return refuse_to_run(generator);
    generator->state = GENERATOR_RUNNING;
    start_catching(catcher);
    if (TENON_LIKELY(state == GENERATOR_SUSPENDED))
        status = guard_resume(catcher, frame, result);
    else if (TENON_LIKELY(!frame->callee->function->call))
        status = guard_start(catcher, frame, generator->args, generator->argc, result);
    else
        status = guard_call(catcher, frame->callee, generator->args, generator->argc, result);
    stop_catching(catcher);

    if (TENON_LIKELY(status == TENON_RESULT && generator->state == GENERATOR_RUNNING &&
                     (generator->tracked || !frame->cleanup)))
        generator->state = GENERATOR_SUSPENDED;
    else if (status == TENON_FAILED || status == TENON_LAST)
        generator->state = GENERATOR_DONE;
    else
        status = settle_generator(generator, status, result);
    return as_value(status, result, generator);
}

/* These two return false if the cleanup raised an error. The second allows for any state. */
bool abandon_generator(tenon_generator *generator);
bool stop_generator(tenon_generator *generator);

#endif
