/* How a function of tenon.h gets into the runtime and out again. */
#ifndef RUNTIME_HOST_ENTRY_H
#define RUNTIME_HOST_ENTRY_H

#include <tenon.h>
#include <tenon/plugin.h>

/* Runs `body` with the lock held. Returns false if it threw, or if the runtime could not start;
 * tenon_last_error() then says why. To refuse, a body sets an error and calls tenon_throw(). */
bool host_run(void (*body)(void *data), void *data);

#if !TENON_HAS_HEAP
#define host_run(...) (false && host_run(__VA_ARGS__))
#endif

/* Throws an error that has this number, and this text in place of the number's own. */
#define host_refuse(number, ...) (tenon_errorf(__VA_ARGS__), host_throw_as(number))
TENON_NORETURN void host_throw_as(int number);

/* Replaces a value with the string of its tenon_spelling_of(), if it has one. It may throw. */
bool host_spell(dptr value);

tenon_error_kind host_error_kind(int number);

/* The host's word for a value, or NULL if its image will do. */
const char *host_word_for(const tenon_wording *words, struct descrip value);

/* Has the cleanups that are still owed run when the process exits. */
void host_shut_down_at_exit(void);

/* Has tenon_last_error() name `culprit` as the function that raised the pending error. */
void host_blame(const struct b_proc *culprit);

#endif
