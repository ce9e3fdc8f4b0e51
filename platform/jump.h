/* The cheapest non-local jump that the compiler has. */
#ifndef TENON_PLATFORM_JUMP_H
#define TENON_PLATFORM_JUMP_H

#include "platform/sanitizers.h"

/* The built-in form stores three words, and on Windows it does not unwind. Sanitizers follow only
 * the library's form, and Clang miscompiles the other under -fcf-protection. The jump must be made
 * from another function than the one that set it. */
#if defined __x86_64__ && !defined PLATFORM_SANITIZED && !(defined __clang__ && defined __CET__)
typedef void *platform_jump[5];
#define platform_set_jump(jump) __builtin_setjmp(jump)
#define platform_take_jump(jump) __builtin_longjmp(jump, 1)
#else
#include <setjmp.h>
typedef jmp_buf platform_jump;
#define platform_set_jump(jump) setjmp(jump)
#define platform_take_jump(jump) longjmp(jump, 1)
#endif

#endif
