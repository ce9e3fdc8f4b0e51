/* Runs: entries into the interpreter from C, for the program itself and for callbacks.
 *
 * Runs nest on the C stack, so only the innermost can end. A co-expression may be activated in any
 * run, but the one that began a run owns it, and is the one that ends it. */
#ifndef TENON_ICON_RUNS_H
#define TENON_ICON_RUNS_H

#include "vm/machine.h"

/* The frame of an Icon procedure that native code has called. */
typedef struct icon_callback {
    tenon_frame frame;
    struct suspended_stack *suspended;
} icon_callback;

/* Every Icon procedure has this as its `start`, until it is found never to suspend. Then it has
 * icon_call_back() as its `call`. */
tenon_outcome icon_start_callback(tenon_frame *frame, const struct descrip *args, int argc,
                                  dptr result);

tenon_call_fn icon_call_back;

/* The first result of calling any value. */
tenon_status icon_call_once(struct descrip callee, const struct descrip *args, int argc,
                            dptr result);

/* The same for a program, whose errors go to &handler first. */
tenon_status icon_call_program(struct descrip callee, const struct descrip *args, int argc);

/* Makes &main, with a hidden frame for runs to start from. */
void icon_start_runs(void);

/* Ends the innermost run with the pending error. Its owner becomes the current co-expression. */
icon_op *icon_leave_with_error(void);

/* Whether control would never come back to the innermost callback, if it were thrown from the
 * current co-expression to `target`. */
bool icon_cuts_off_callback(const icon_coexpr *target);

/* Ends the innermost run with an error that its native caller should pass on. When that has been
 * done, its owner dies, and `target` carries on at `pc`. */
icon_op *icon_abandon_run(icon_coexpr *target, icon_op *pc);

/* Whether that error is pending, and what to do once it has been passed on. */
bool icon_is_abandoning(void);
icon_op *icon_finish_abandoning(void);

#endif
