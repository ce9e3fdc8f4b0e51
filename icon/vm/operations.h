/* The general cases of the operators, which are built-in functions like any other. These are slow
 * paths of the interpreter, as in calls.h. */
#ifndef TENON_ICON_OPERATIONS_H
#define TENON_ICON_OPERATIONS_H

#include "vm/machine.h"

/* `operation` is an icon_operator, or one of the others that code.h lists. */
const char *icon_operation_symbol(int operation);
int icon_operation_arity(int operation);
struct b_proc *icon_operation_proc(int operation);

/* An operator as a value, or NULL if there is none. */
struct b_proc *icon_operator_named(const char *symbol, int arity);

/* The operands of `op`, as variables where they are variables. */
void icon_load_operands(const icon_frame *frame, const icon_op *op, struct descrip out[3]);

/* Takes the first result of the instruction's operation. */
icon_op *icon_operate(icon_frame *frame, icon_op *op);

/* The same for one that may be resumed. It keeps its frame in `state`. */
icon_op *icon_start_operation(icon_frame *frame, icon_op *op, dptr state);
icon_op *icon_resume_operation(icon_frame *frame, icon_op *op, dptr state);
icon_op *icon_start_elements(icon_frame *frame, icon_op *op, dptr state);

/* Reads the operand of `!u` again, since it may have been assigned to. */
icon_op *icon_next_of_ucs(icon_frame *frame, icon_op *op, word index);

icon_op *icon_assign(icon_op *op, const struct descrip *variable, const struct descrip *value);

/* `b[c]` as a variable and `b[c] := d`, where `b` is not a list or a table. */
icon_op *icon_select_element(icon_frame *frame, icon_op *op);
icon_op *icon_store_element(icon_frame *frame, icon_op *op);

#endif
