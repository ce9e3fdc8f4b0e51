/* Guarded calls for the System V convention on x86-64. */
#include "platform/guard.h"

#ifdef PLATFORM_HAS_GUARD
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* It makes no frame, so `function` finds its arguments in place and returns to the caller. */
PLATFORM_ONLY_ASSEMBLY int platform_call_guarded(intptr_t a, intptr_t b, intptr_t c, intptr_t d,
                                                 void (*function)(void), platform_guard guard)
{
    __asm__("mov %rsp, (%r9)\n"
            "mov %rbx, 8(%r9)\n"
            "mov %rbp, 16(%r9)\n"
            "mov %r12, 24(%r9)\n"
            "mov %r13, 32(%r9)\n"
            "mov %r14, 40(%r9)\n"
            "mov %r15, 48(%r9)\n"
            "jmp *%r8");
}

/* The guarded call's return address is still on top of the stack that was saved. */
PLATFORM_ONLY_ASSEMBLY void platform_cut_short(platform_guard guard, int result)
{
    __asm__("mov 8(%rdi), %rbx\n"
            "mov 16(%rdi), %rbp\n"
            "mov 24(%rdi), %r12\n"
            "mov 32(%rdi), %r13\n"
            "mov 40(%rdi), %r14\n"
            "mov 48(%rdi), %r15\n"
            "mov (%rdi), %rsp\n"
            "mov %esi, %eax\n"
            "ret");
}
#endif
