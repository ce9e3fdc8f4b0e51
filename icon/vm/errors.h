/* What becomes of a run-time error. What gives an instruction is a slow path of the interpreter, as
 * in calls.h. */
#ifndef TENON_ICON_ERRORS_H
#define TENON_ICON_ERRORS_H

#include "vm/machine.h"

void icon_start_errors(void);

/* Deals with the pending error, which arose at the current frame's `pc`. */
icon_op *icon_handle_error(void);

/* tenon_set_error(), then icon_handle_error(). */
icon_op *icon_raise(int number, const struct descrip *value);

/* Leaves pending an error that is really a message to the machine, and is known by the address of
 * its text. The text is for when it reaches someone else. */
void icon_set_signal(const char *text);

icon_op *icon_take_interrupt(void);

/* Forgets an interrupt that came too late to stop anything. */
void icon_cancel_interrupt(void);

/* &errornumber and its kin. False if the keyword fails, or is not one of those. */
bool icon_error_keyword(icon_keyword keyword, dptr out);

#endif
