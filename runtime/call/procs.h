/* Procedure values, and the caller's side of the calling convention. */
#ifndef RUNTIME_CALL_PROCS_H
#define RUNTIME_CALL_PROCS_H

#include "runtime/heap/heap.h"

/* A procedure of `size` bytes, which may be more than a struct b_proc; the rest is zeroed. `shape`
 * is NULL for a plain one. Otherwise its trace function calls tenon_trace_proc() too. `function`
 * and `kind` outlive the procedure. */
struct b_proc *tenon_new_proc(const tenon_shape *shape, size_t size, const tenon_function *function,
                              const char *kind, struct descrip name);
void tenon_trace_proc(void *proc);

/* `proc` with `self`, an object or handle, bound as its first argument. */
void tenon_new_methp(const struct descrip *self, struct b_proc *proc, dptr out);

/* tenon_call_value() by Icon's rule for a bounded expression: it abandons a call that suspends. */
int call_bounded(const struct descrip *callable, int argc, const struct descrip *args, dptr out);

/* Starts a generator in storage of `callee->function->frame_size` bytes. */
static TENON_ALWAYS_INLINE tenon_outcome tenon_start_frame(tenon_frame *frame,
                                                           struct b_proc *callee,
                                                           const struct descrip *args, int argc,
                                                           dptr result)
{
    frame->callee = callee;
    frame->cleanup = NULL;
    return callee->function->start(frame, args, argc, result);
}

#endif
