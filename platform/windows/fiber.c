/* Fibers, which Windows has. */
#include "platform/fiber.h"

#include "platform/windows/win32.h"

/* GCC 12 takes MinGW's way of reading the thread's own record for a use of a null pointer. */
#pragma GCC diagnostic ignored "-Warray-bounds"

static __attribute__((noinline)) void switch_below(void *handle, struct platform_pause *left)
{
    char here;

    left->top = (char *)((uintptr_t)&here & -sizeof(void *));
    SwitchToFiber(handle);
    __asm__ volatile("" : : "r"(&here));
}

/* Windows keeps a fiber's registers away from its stack, so they are spilled there first. */
static __attribute__((noinline)) void switch_to(void *handle, struct platform_pause *left)
{
    __builtin_unwind_init();
    switch_below(handle, left);
    __asm__ volatile(""); /* Not a tail call. */
}

void *platform_enter_slowly(struct platform_fiber *fiber)
{
    platform_thread_stack(); /* Which is only known from that stack. */
    fiber->callers_handle = IsThreadAFiber()
                                ? GetCurrentFiber()
                                : ConvertThreadToFiberEx(NULL, FIBER_FLAG_FLOAT_SWITCH);
    switch_to(fiber->handle, &fiber->caller);
    return fiber->own.top;
}

void *platform_leave_slowly(struct platform_fiber *fiber)
{
    switch_to(fiber->callers_handle, &fiber->own);
    return fiber->caller.top;
}

static void WINAPI base_of_stack(void *data)
{
    struct platform_fiber *fiber = data;
    ULONG_PTR low, high;

    GetCurrentThreadStackLimits(&low, &high);
    fiber->stack = (struct platform_stack){(char *)low, (char *)high};
    for (;; platform_leave_fiber(fiber))
        fiber->run(fiber);
}

bool platform_make_fiber(struct platform_fiber *fiber, size_t size,
                         void (*run)(struct platform_fiber *fiber))
{
    enum { COMMITTED = 16 << 10 };

    *fiber = (struct platform_fiber){.run = run};
    fiber->handle = CreateFiberEx(COMMITTED, size, FIBER_FLAG_FLOAT_SWITCH, base_of_stack, fiber);
    return fiber->handle;
}

void platform_free_fiber(struct platform_fiber *fiber)
{
    DeleteFiber(fiber->handle);
}
