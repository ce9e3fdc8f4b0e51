/* Knows the extent of each C stack, to scan it for roots and to stop short of overflowing it. */
#include "runtime/heap/stacks.h"

#include "runtime/call/errors.h"
#include "runtime/heap/collector.h"

const char *entry_frame;
PLATFORM_THREAD_LOCAL struct platform_stack safe_stack;

static PLATFORM_THREAD_LOCAL struct platform_stack thread_stack;
static struct parked_stack *parked_stacks;

static struct platform_stack stack_around(const char *here)
{
    /* All that is assumed of a stack that the host made itself, such as a fiber's. */
    enum { FOREIGN_STACK_BYTES = 64 << 10 };

    if (!thread_stack.high)
        thread_stack = platform_thread_stack();
    if (thread_stack.low < here && here < thread_stack.high)
        return thread_stack;
    return (struct platform_stack){(char *)entry_frame - FOREIGN_STACK_BYTES, (char *)entry_frame};
}

bool measure_stack(void)
{
    /* Enough to report the error, run cleanups, and survive a C library's large frames. */
    enum { MARGIN = 256 << 10 };
    const char *here = __builtin_frame_address(0);
    struct platform_stack stack = stack_around(here);
    char *limit = stack.low + Min(MARGIN, (stack.high - stack.low) / 4);

    if (stack.high == thread_stack.high)
        safe_stack = (struct platform_stack){limit, stack.high};
    if (here >= limit)
        return true;
    tenon_set_error(311, NULL);
    return false;
}

void tenon_check_stack(void)
{
    if (!has_stack())
        tenon_throw();
}

/* The part of the stack in use. Being a call deeper, it covers the registers its caller spilled. */
static TENON_NOINLINE struct platform_stack used_stack(void)
{
    char *here = __builtin_frame_address(0);

    return (struct platform_stack){here, Max(here, stack_around(here).high)};
}

UNCHECKED static void mark_stack(struct platform_stack stack, void *detached_frames)
{
    struct platform_stack frame;

    tenon_mark_memory(stack.low, (size_t)(stack.high - stack.low));
    for (void **slot = (void **)stack.low; detached_frames && slot < (void **)stack.high; slot++)
        if (platform_find_detached_frame(detached_frames, *slot, &frame))
            tenon_mark_memory(frame.low, (size_t)(frame.high - frame.low));
}

TENON_NOINLINE void mark_stacks(void)
{
    __builtin_unwind_init();
    mark_stack(used_stack(), platform_detached_frames());
    for (struct parked_stack *stack = parked_stacks; stack; stack = stack->next) {
        struct platform_stack record = {(char *)stack, (char *)stack + stack->size};

        mark_stack(stack->extent, stack->detached_frames);
        mark_stack(record, stack->detached_frames);
    }
}

UNCHECKED TENON_NOINLINE void park_stack(struct parked_stack *stack, size_t size)
{
    __builtin_unwind_init();
    stack->thread = &thread_stack;
    stack->size = size;
    stack->extent = used_stack();
    stack->detached_frames = platform_detached_frames();

    /* Volatile, or this becomes a call of memcpy(), which sanitizers check. */
    void *volatile *slot = (void **)stack->extent.low;

    for (size_t i = 0; i < ElemCount(stack->snapshot); i++, slot++)
        stack->snapshot[i] = (char *)slot < stack->extent.high ? *slot : NULL;
    stack->next = parked_stacks;
    parked_stacks = stack;
}

void unpark_stack(const struct parked_stack *stack)
{
    struct parked_stack **link = &parked_stacks;

    while (*link != stack)
        link = &(*link)->next;
    *link = stack->next;
}

void forget_other_threads(void)
{
    for (const struct parked_stack *stack = parked_stacks; stack; stack = stack->next)
        if (stack->thread != &thread_stack)
            unpark_stack(stack);
}
