/* A stretch of one thread's time in which C may call back. An error must not unwind through C's
 * frames, so a callback leaves it in a scope, and it is raised when C has returned. */
#ifndef PLUGINS_FFI_SCOPE_H
#define PLUGINS_FFI_SCOPE_H

#include <stdatomic.h>

#include "platform/thread.h"
#include "plugins/ffi/base.h"

struct foreign_scope {
    struct foreign_scope *outer;
    struct closure *closures; /* The callbacks that end with it. */

    /* It has interrupted other work, as a finaliser or another thread's callback does. Calls within
     * it keep the runtime's lock, so that work cannot resume in the middle of this. */
    bool is_interrupt;

    bool has_error;
    struct tenon_saved_error error;
};

#pragma GCC visibility push(hidden)

extern PLATFORM_THREAD_LOCAL struct foreign_scope *foreign_innermost_scope;

/* For callbacks that run on a thread which is in no scope. */
extern struct foreign_scope foreign_global_scope;

/* Set while foreign_throw_deferred() has something to raise. */
extern atomic_bool foreign_has_deferred_error;

#pragma GCC visibility pop

static inline void foreign_enter_scope(struct foreign_scope *scope)
{
    scope->outer = foreign_innermost_scope;
    scope->is_interrupt |= scope->outer && scope->outer->is_interrupt;
    foreign_innermost_scope = scope;
}

static inline void foreign_leave_scope(const struct foreign_scope *scope)
{
    foreign_innermost_scope = scope->outer;
}

/* Moves the pending error to a scope. */
void foreign_hold_error(struct foreign_scope *scope);

/* Notes that C has called a callback which had ended. It needs no lock. */
void foreign_note_late_call(void);

/* Each throws the error that it finds, if any. */
void foreign_throw_held(struct foreign_scope *scope);
void foreign_throw_deferred(void);

#endif
