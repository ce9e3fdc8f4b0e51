/* Fibers, through Boost.Context's switch. The C library's own makes a system call each time. */
#include "platform/fiber.h"

#include <sys/mman.h>

#include "platform/memory.h"
#include "platform/sanitizers.h"

/* Boost's header is C++. A context is the top of a stack that has been left. */
struct transfer {
    void *context, *data;
};

#pragma GCC visibility push(hidden)
void *make_fcontext(void *high, size_t size, void (*start)(struct transfer));
struct transfer jump_fcontext(void *context, void *data);
#pragma GCC visibility pop

/* Weak, so that they are found when only the host or a plugin was built with the sanitizer. */
#define OPTIONAL __attribute__((weak, visibility("default")))
OPTIONAL void __sanitizer_start_switch_fiber(void **fake_stack, const void *low, size_t size);
OPTIONAL void __sanitizer_finish_switch_fiber(void *fake_stack, const void **low, size_t *size);
OPTIONAL void *__tsan_get_current_fiber(void);
OPTIONAL void *__tsan_create_fiber(unsigned flags);
OPTIONAL void __tsan_destroy_fiber(void *fiber);
OPTIONAL void __tsan_switch_to_fiber(void *fiber, unsigned flags);

/* A sanitizer cannot follow a function that runs while it has been told half of a switch. */
#define UNWATCHED __attribute__((no_sanitize("address", "thread")))

/* One frame may be larger than a page, and must not step over the guard. */
enum { GUARD = PLATFORM_MEMORY_UNIT };

static size_t size_of(const struct platform_fiber *fiber)
{
    return (size_t)(fiber->stack.high - fiber->stack.low);
}

UNWATCHED void *platform_enter_slowly(struct platform_fiber *fiber)
{
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&fiber->caller.detached_frames, fiber->stack.low,
                                       size_of(fiber));
    if (fiber->handle) {
        fiber->callers_handle = __tsan_get_current_fiber();
        __tsan_switch_to_fiber(fiber->handle, 0);
    }

    void *top = jump_fcontext(fiber->own.top, fiber).context;

    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fiber->caller.detached_frames, NULL, NULL);
    return top;
}

UNWATCHED static void *arrive(struct platform_fiber *fiber, void *from)
{
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fiber->own.detached_frames, &fiber->callers_low,
                                        &fiber->callers_size);
    return from;
}

/* With nothing more to run it leaves for good, which has AddressSanitizer free its frames. */
UNWATCHED void *platform_leave_slowly(struct platform_fiber *fiber)
{
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(fiber->run ? &fiber->own.detached_frames : NULL,
                                       fiber->callers_low, fiber->callers_size);
    if (fiber->handle)
        __tsan_switch_to_fiber(fiber->callers_handle, 0);
    return arrive(fiber, jump_fcontext(fiber->caller.top, fiber).context);
}

UNWATCHED static void base_of_stack(struct transfer first)
{
    struct platform_fiber *fiber = first.data;

    /* Backtraces and exceptions end here. */
#if defined __GCC_HAVE_DWARF2_CFI_ASM && defined __x86_64__
    __asm__(".cfi_undefined rip");
#elif defined __GCC_HAVE_DWARF2_CFI_ASM && defined __aarch64__
    __asm__(".cfi_undefined x30");
#endif
    fiber->caller.top = arrive(fiber, first.context);
    for (;; fiber->caller.top = platform_leave_slowly(fiber))
        if (fiber->run)
            fiber->run(fiber);
}

bool platform_make_fiber(struct platform_fiber *fiber, size_t size,
                         void (*run)(struct platform_fiber *fiber))
{
    char *guard = mmap(NULL, GUARD + size, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);

    if (guard == MAP_FAILED)
        return false;
    if (mprotect(guard + GUARD, size, PROT_READ | PROT_WRITE) != 0) {
        munmap(guard, GUARD + size);
        return false;
    }
    *fiber = (struct platform_fiber){
        .stack = {guard + GUARD, guard + GUARD + size},
        .own.top = make_fcontext(guard + GUARD + size, size, base_of_stack),
        .run = run,
        .handle = __tsan_create_fiber ? __tsan_create_fiber(0) : NULL,
        .is_watched = __sanitizer_start_switch_fiber || __tsan_create_fiber,
    };
#ifdef VALGRIND_STACK_REGISTER
    fiber->valgrind_id = VALGRIND_STACK_REGISTER(fiber->stack.low, fiber->stack.high - 1);
#endif
    return true;
}

void platform_free_fiber(struct platform_fiber *fiber)
{
    fiber->run = NULL;
    if (fiber->is_watched)
        platform_enter_slowly(fiber);
    if (fiber->handle)
        __tsan_destroy_fiber(fiber->handle);
#ifdef VALGRIND_STACK_DEREGISTER
    VALGRIND_STACK_DEREGISTER(fiber->valgrind_id);
#endif
    munmap(fiber->stack.low - GUARD, GUARD + size_of(fiber));
}
