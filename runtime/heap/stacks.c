/* Knows the extent of each C stack, to scan it for roots and to stop short of overflowing it. */
#include "runtime/heap/stacks.h"

#include "platform/memory.h"
#include "runtime/call/errors.h"
#include "runtime/heap/collector.h"
#include "runtime/heap/sides.h"

const char *entry_frame;
PLATFORM_THREAD_LOCAL struct platform_stack thread_stack;
PLATFORM_THREAD_LOCAL const char *safe_floor;
PLATFORM_THREAD_LOCAL struct side_stack *running_side;

static PLATFORM_THREAD_LOCAL struct parked_stack *innermost_region;
static struct parked_stack *parked_stacks, *spare_record;

bool hosts_rely_on_locals;
static bool skips_own_stack;

static bool is_on(struct platform_stack stack, const char *here)
{
    return stack.low < here && here < stack.high;
}

static const char *floor_of(struct platform_stack stack)
{
    /* Enough to report the error, run cleanups, and survive a C library's large frames. */
    enum { MARGIN = 256 << 10 };

    return stack.low + Min(MARGIN, (stack.high - stack.low) / 4);
}

static struct platform_stack own_stack(void)
{
    if (!thread_stack.high) {
        thread_stack = platform_thread_stack();
        safe_floor = floor_of(thread_stack);
    }
    return thread_stack;
}

bool is_own_stack_spent(void)
{
    const char *here = __builtin_frame_address(0);

    return is_on(own_stack(), here) && here < safe_floor;
}

static struct platform_stack stack_around(const char *here)
{
    /* All that is assumed of a stack that the host made itself, such as a fiber's. */
    enum { FOREIGN_STACK_BYTES = 64 << 10 };

    if (is_on(own_stack(), here))
        return thread_stack;
    if (running_side && is_on(running_side->fiber.stack, here))
        return running_side->fiber.stack;
    return (struct platform_stack){(char *)entry_frame - FOREIGN_STACK_BYTES, (char *)entry_frame};
}

bool measure_stack(void)
{
    const char *here = __builtin_frame_address(0);

    if (here >= floor_of(stack_around(here)))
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

    if (TENON_LIKELY(thread_stack.low < here && here < thread_stack.high))
        return (struct platform_stack){here, thread_stack.high};
    return (struct platform_stack){here, Max(here, stack_around(here).high)};
}

UNCHECKED void mark_stack(struct platform_stack stack, void *detached_frames)
{
    struct platform_stack frame;

    tenon_mark_memory(stack.low, (size_t)(stack.high - stack.low));
    for (void **slot = (void **)stack.low; detached_frames && slot < (void **)stack.high; slot++)
        if (platform_find_detached_frame(detached_frames, *slot, &frame))
            tenon_mark_memory(frame.low, (size_t)(frame.high - frame.low));
}

/* Where the stack ends from which this thread entered its side stacks. If that is the host's own
 * and the runtime was entered only afterwards, it holds no values, and this gives NULL. */
static char *end_of_first_stack(void)
{
    const char *top = NULL;
    bool was_entered_later = false;

    for (const struct side_stack *side = running_side; side; side = side->outer) {
        top = side->fiber.caller.top;
        was_entered_later |= is_on(side->fiber.stack, entry_frame);
    }

    char *high = top ? stack_around(top).high : NULL;

    return high == thread_stack.high || !was_entered_later ? high : NULL;
}

/* Marks the stacks that are waiting for `side`. */
static void mark_callers(const struct side_stack *side, char *end_of_first)
{
    for (; side; side = side->outer) {
        struct platform_pause caller = side->fiber.caller;
        char *high = side->outer ? side->outer->fiber.stack.high : end_of_first;

        mark_stack((struct platform_stack){caller.top, Max(caller.top, high)},
                   caller.detached_frames);
    }
}

TENON_NOINLINE void mark_stacks(void)
{
    __builtin_unwind_init();
    if (!skips_own_stack) {
        mark_stack(used_stack(), platform_detached_frames());
        mark_callers(running_side, end_of_first_stack());
    }
    for (struct parked_stack *stack = parked_stacks; stack; stack = stack->next) {
        struct platform_stack record = {(char *)stack, (char *)stack + stack->size};

        if (!stack->is_copied) {
            mark_stack(stack->extent, stack->detached_frames);
            mark_callers(stack->side, stack->end_of_first);
        }
        mark_stack(record, stack->detached_frames);
    }
}

/* Stale words in a host's frames would often keep the very value that it has just dropped. */
void collect_outside_calls(void)
{
    skips_own_stack = !hosts_rely_on_locals;
    collect();
    skips_own_stack = false;
}

/* A copy is fastest if it is made of whole cache lines. */
enum { CACHE_LINE = 64 };

static size_t in_whole_lines(size_t size)
{
    return (size + CACHE_LINE - 1) & -(size_t)CACHE_LINE;
}

static TENON_NOINLINE struct parked_stack *allocate_record(size_t size)
{
    struct parked_stack *stack = platform_allocate_aligned(size, CACHE_LINE);

    if (stack) {
        memset(stack, 0, size);
        stack->room = size;
    }
    return stack;
}

/* Makes a record with a copy of the stack, from the start of what is `used` to about `high`. */
static TENON_ALWAYS_INLINE struct parked_stack *new_record(size_t size, struct platform_stack used,
                                                           const char *high)
{
    const char *from = (const char *)((uword)used.low & -(uword)CACHE_LINE);
    const char *end = Min((const char *)in_whole_lines((uword)Max(high, from)), used.high);
    size_t start = in_whole_lines(size), copied = (size_t)(end - from) & -sizeof(word);
    struct parked_stack *stack = spare_record;

    if (TENON_LIKELY(stack && stack->room >= start + copied))
        spare_record = NULL;
    else if (!(stack = allocate_record(start + copied)))
        return NULL;
    platform_copy_stack((char *)stack + start, from, copied);
    stack->size = start + copied;
    stack->outer = innermost_region;
    stack->thread = this_thread();
    stack->entry_frame = entry_frame;
    stack->is_copied = false;
    stack->side = NULL;
    stack->detached_frames = platform_detached_frames();
    stack->link = &parked_stacks;
    if ((stack->next = parked_stacks))
        stack->next->link = &stack->next;
    return parked_stacks = stack;
}

TENON_NOINLINE void *park_stack(size_t size)
{
    /* The thread's registers and newest frames go on changing while it is parked. */
    enum { NEWEST_FRAMES = 1024 };

    __builtin_unwind_init();

    struct platform_stack used = used_stack();
    struct parked_stack *stack = new_record(size, used, used.low + NEWEST_FRAMES);

    if (stack) {
        stack->extent = used;
        stack->side = running_side;
        stack->end_of_first = end_of_first_stack();
        innermost_region = stack;
    }
    return stack;
}

/* The copy reaches a little above the entry, for the frames in which the host put the arguments.
 * It covers any `unlocked` regions that this call is inside, since they move with it. */
TENON_NOINLINE void *copy_stack(size_t size)
{
    enum { HOST_FRAMES = 1024 };
    const char *entry = entry_frame;

    if (TENON_UNLIKELY(running_side))
        return park_stack(size);
    __builtin_unwind_init();
    for (const struct parked_stack *region = innermost_region; region; region = region->outer)
        entry = region->entry_frame;

    struct platform_stack used = used_stack();
    struct parked_stack *stack = new_record(size, used, entry + HOST_FRAMES);

    if (!stack)
        return NULL;
    stack->extent = hosts_rely_on_locals ? used : (struct platform_stack){NULL, NULL};
    for (struct parked_stack *region = innermost_region; region; region = region->outer)
        region->is_copied = !hosts_rely_on_locals;
    innermost_region = NULL;
    return stack;
}

static void unlink_record(const struct parked_stack *stack)
{
    if ((*stack->link = stack->next))
        stack->next->link = stack->link;
}

void unpark_stack(struct parked_stack *stack)
{
    innermost_region = stack->outer;
    for (struct parked_stack *region = innermost_region; region; region = region->outer)
        region->is_copied = false;
    unlink_record(stack);
    if (TENON_UNLIKELY(spare_record))
        platform_free_aligned(spare_record);
    spare_record = stack;
}

void forget_other_threads(void)
{
    for (const struct parked_stack *stack = parked_stacks; stack; stack = stack->next)
        if (stack->thread != this_thread())
            unlink_record(stack);
}
