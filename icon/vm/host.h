/* What the machine offers to the built-in functions and the library's native methods. */
#ifndef TENON_ICON_HOST_H
#define TENON_ICON_HOST_H

#include <tenon/signature.h>

#include "link/program.h"
#include "runtime/classes/class.h"

/* Keywords. */

/* The keywords that are variables, but for &why, which is tenon_reason. `subject` is a string or a
 * ucs, and the four that follow it are small integers. All are roots. */
typedef struct icon_keyword_variables {
    struct descrip subject, pos, random, trace, maxlevel, dump, handler, progname;
} icon_keyword_variables;

extern icon_keyword_variables icon_keywords;

/* The value of a keyword, as a variable if it is one; false if the keyword fails. It is not for
 * &clock, &date, &dateline, &features, &host, &time or &version, which need no machine. */
bool icon_read_keyword(icon_keyword keyword, dptr out);

/* Makes &errornumber and its kin fail. */
void icon_clear_error(void);

/* Co-expressions. */

/* Has the machine activate `target` (NULL for &source) once the calling function has ended, which
 * it must do at once, with runerr(0). Its result is whatever is later transmitted back. `value`
 * may be a variable, or NULL to transmit failure. `activator`, unless NULL, becomes the target's
 * &source: for `value @ target` it is icon_current_coexpr(). */
void icon_request_activation(const struct descrip *value, struct b_coexpr *target,
                             struct b_coexpr *activator);

struct b_coexpr *icon_current_coexpr(void);

/* `^original`, or with `private_copy`, `cocopy(original)`. NULL with the error pending. */
struct b_coexpr *icon_refresh(struct b_coexpr *original, bool private_copy);

/* `@coexpr`, for a function that carries on afterwards. Gives Succeeded, Failed or Error. */
int icon_await(struct b_coexpr *coexpr, dptr out);

/* Calls. */

/* Has the machine evaluate `callee ! arguments` in place of the calling function, which must end
 * at once, with runerr(0). */
void icon_request_apply(const struct descrip *callee, const struct descrip *arguments);

/* False if other native code made the running native call, which cannot then make a request. */
bool icon_machine_is_caller(void);

/* True if the program will do the same next whether the running native call fails or succeeds, as
 * after the statement `close(f)`. */
bool icon_failure_is_ignored(void);

/* Whether a signal has asked the program to stop, so that a wait should not be resumed. */
bool icon_is_interrupted(void);

/* Says that output is being held back. From now on, a signal that asks the program to end waits
 * for the next instruction, where the streams are flushed. */
void icon_flush_before_signals(void);

/* Ends the program as its end would: streams are flushed, and cleanups run. */
void icon_exit(int status) TENON_NORETURN;

/* display(): the locals of `levels` calls, or of all if it is negative, and then the globals. */
void icon_display(struct b_coexpr *coexpr, word levels);

/* Coexpression.traceback(): to standard error, as an error's report has it. */
void icon_print_traceback(struct b_coexpr *coexpr);

/* How often the program has called collect(). */
extern word icon_collections_requested;

/* Names. Each `name` is a string. */

/* The global with that full name, as a variable if it is one; false if there is none. */
bool icon_global_named(const struct descrip *name, dptr out);

/* What string invocation and proc() find: a global that can be called, a built-in function, a
 * keyword such as "&pos", or the operator with `arity` operands. False if there is none. */
bool icon_callable_named(const struct descrip *name, int arity, dptr out);

/* "local x", "static x", "global x", "class C.x" or "&pos", for a variable that points at such a
 * thing; false for any other. */
bool icon_describe_variable(const struct descrip *variable, dptr out);

/* Classes. */

/* The declaration behind a value; NULL for a handle's class, or for a function. */
icon_class *icon_class_declaration(const struct b_class *class);
icon_procedure *icon_procedure_declaration(const struct b_proc *proc);

/* The class that declares the Icon method which made the running native call, or NULL. */
struct b_class *icon_calling_class(void);

bool icon_is_initializing(const struct b_class *class);

/* Runs the `init` of a class and its ancestors, unless that has begun. False with the error
 * pending. */
bool icon_initialize_class(struct b_class *class);

/* `x.name`, with the access rights of the Icon code that made the running native call. It is a
 * variable if that code may assign to it. False with the error pending. */
bool icon_get_field(const struct descrip *x, const struct descrip *name, dptr out);

/* Handles. */

/* `function` may be NULL. */
tenon_role icon_role_of(const tenon_function *function);

/* False if `x` is not a handle that has such a method. */
bool icon_method_in_role(const struct descrip *x, tenon_role role, dptr out);

/* `handle[index]`, or error 114 for any other operand. Gives Succeeded, Failed or Error. */
int icon_index_handle(const struct descrip *handle, const struct descrip *index, dptr out);

#endif
