/* Fibers: C stacks that one thread at a time enters, and that it leaves again in the middle of a
 * call. Debuggers, Valgrind and the sanitizers are told of each. */
#ifndef TENON_PLATFORM_FIBER_H
#define TENON_PLATFORM_FIBER_H

#include "platform/guard.h"
#include "platform/thread.h"

/* Where a stack stands while its thread is elsewhere. All its frames and registers lie at or above
 * `top`, or else in the frames that platform_detached_frames() gave. */
struct platform_pause {
    char *top;
    void *detached_frames;
};

/* It must not move. Its own code may go on in another thread, and so must not rely on the address
 * of a thread-local variable from before it last left. */
struct platform_fiber {
    struct platform_stack stack;  /* Known once it has been entered. */
    struct platform_pause own;    /* Once it has left. */
    struct platform_pause caller; /* Until then. */

    /* The rest is private. */
    void (*run)(struct platform_fiber *fiber);
    void *handle, *callers_handle; /* Windows's, or ThreadSanitizer's. */
    const void *callers_low;
    size_t callers_size;
    unsigned valgrind_id;
    bool is_watched;
};

/* Makes a stack of `size` bytes, a multiple of PLATFORM_MEMORY_UNIT, with a guard below it.
 * Entering calls `run`, and returning from that leaves; entering again then calls it afresh. */
bool platform_make_fiber(struct platform_fiber *fiber, size_t size,
                         void (*run)(struct platform_fiber *fiber));

/* `run` must not be in progress. */
void platform_free_fiber(struct platform_fiber *fiber);

/* Entering returns once the fiber has left, and leaving once it has been entered again. Each gives
 * the other stack's new `top`, which the caller stores.
 *
 * The processor mispredicts every return from a call that was made before a switch. So a function
 * saves one by ending with the switch, and leaving the rest to its own caller. */
void *platform_enter_slowly(struct platform_fiber *fiber);
void *platform_leave_slowly(struct platform_fiber *fiber);

#if defined __ELF__ && (defined __x86_64__ || defined __aarch64__)
/* Boost.Context's switch. A call that wants only the first of its two results can be a jump. */
__attribute__((visibility("hidden"))) void *platform_switch(void *top,
                                                            void *fiber) __asm__("jump_fcontext");

static inline void *platform_enter_fiber(struct platform_fiber *fiber)
{
    return __builtin_expect(fiber->is_watched, 0) ? platform_enter_slowly(fiber)
                                                  : platform_switch(fiber->own.top, fiber);
}

static inline void *platform_leave_fiber(struct platform_fiber *fiber)
{
    return __builtin_expect(fiber->is_watched, 0) ? platform_leave_slowly(fiber)
                                                  : platform_switch(fiber->caller.top, fiber);
}
#else
#define platform_enter_fiber platform_enter_slowly
#define platform_leave_fiber platform_leave_slowly
#endif

/* Defines a function that gives its argument, which is at most a word. It returns by a jump, which
 * is predicted from where it went before. So a function that has switched, and ends with a tail
 * call of this one, saves its own misprediction too. It is no use anywhere else: each call that is
 * left unmatched has the returns of all its callers mispredicted. */
#if defined PLATFORM_HAS_GUARD && defined __GCC_HAVE_DWARF2_CFI_ASM
#define PLATFORM_RETURN_BY_JUMP(type, name)                               \
    PLATFORM_ONLY_ASSEMBLY type name(__attribute__((unused)) type result) \
    {                                                                     \
        __asm__("mov %rdi, %rax\n"                                        \
                "pop %rcx\n"                                              \
                ".cfi_def_cfa_offset 0\n"                                 \
                ".cfi_register rip, rcx\n"                                \
                "jmp *%rcx");                                             \
    }
#else
#define PLATFORM_RETURN_BY_JUMP(type, name) \
    type name(type result)                  \
    {                                       \
        return result;                      \
    }
#endif

#endif
