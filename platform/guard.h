/* A call that something deep inside it can cut short, so that it returns at once. It does what
 * setjmp() does around a call, for about half the time, on processors that have it. */
#ifndef TENON_PLATFORM_GUARD_H
#define TENON_PLATFORM_GUARD_H

#include <stdint.h>

#include "platform/sanitizers.h"

/* Sanitizers and shadow stacks can follow only the jumps that they know. */
#if defined __x86_64__ && defined __ELF__ && !defined PLATFORM_SANITIZED && !defined __CET__
#define PLATFORM_HAS_GUARD

/* Even to a naked function, a hardened or profiling build adds code that needs a frame. */
#define PLATFORM_ONLY_ASSEMBLY __attribute__((naked, no_stack_protector, no_instrument_function))

/* The stack pointer, and the registers that a call preserves. */
typedef void *platform_guard[7];

/* Gives what `function(a, b, c, d)` does. Its parameters are integers or pointers, and may be
 * fewer. */
int platform_call_guarded(intptr_t a, intptr_t b, intptr_t c, intptr_t d, void (*function)(void),
                          platform_guard guard);

/* Has the call that is in progress under `guard` give `result`. */
_Noreturn void platform_cut_short(platform_guard guard, int result);
#endif

#endif
