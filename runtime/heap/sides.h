/* Side stacks: those of stackful functions, on which a thread runs for a while.
 *
 * A host's code never runs on one. Hosts measure their threads' stacks, scan them, and even copy
 * them away, as greenlets do. So a call of a host is an errand: the side stack leaves, whoever
 * entered it makes the call, and then enters it again. */
#ifndef RUNTIME_HEAP_SIDES_H
#define RUNTIME_HEAP_SIDES_H

#include <tenon/compiler.h>

#include "platform/fiber.h"

struct side_stack {
    struct platform_fiber fiber;
    struct side_stack *outer; /* While it runs: the one that entered it, or NULL. */
    bool is_traced;           /* Its call has the lock, and a block through which it is marked. */

    struct taker *taker; /* Of the step that is running, or NULL. call/takers.h explains. */

    void (*errand)(void *data); /* Set only while it leaves for one. */
    void *errand_data;

    /* Called by address, so that a package with no stackful function links neither. The second is
     * for a stack that has left. */
    void (*send)(struct side_stack *side, void (*errand)(void *data), void *data);
    bool (*points_into)(const struct side_stack *side, const char *start, size_t size);
};

/* As platform_make_fiber() does. */
bool make_side_stack(struct side_stack *side, size_t size, void (*run)(struct platform_fiber *));

/* The one that this thread is on, or NULL. */
extern TENON_HIDDEN PLATFORM_THREAD_LOCAL struct side_stack *running_side;

/* Whether a call of a host from here has to be an errand. C may have entered the runtime from a
 * stack that is not traced. That one cannot leave, or the collector would lose sight of it. */
static inline bool needs_errand(void)
{
    return TENON_HAS_HEAP && TENON_UNLIKELY(running_side) && running_side->is_traced;
}

/* Calls `errand`, which must not throw, on a stack that suits a host. */
static inline void on_hosts_stack(void (*errand)(void *data), void *data)
{
    if (needs_errand())
        running_side->send(running_side, errand, data);
    else
        errand(data);
}

void run_errands(struct side_stack *side);

/* Entering has two halves, for the reason that platform/fiber.h gives. The second takes what the
 * first gave, and returns once the stack has left for any reason but an errand. */
static TENON_ALWAYS_INLINE void *enter_side_stack(struct side_stack *side)
{
    side->outer = running_side;
    running_side = side;
    return platform_enter_fiber(&side->fiber);
}

static TENON_ALWAYS_INLINE void after_side_stack(struct side_stack *side, void *top)
{
    side->fiber.own.top = top;
    running_side = side->outer;
    if (TENON_HAS_HEAP && TENON_UNLIKELY(side->errand))
        run_errands(side);
}

/* Marks it as it stood when it last left. */
void mark_side_stack(const struct side_stack *side);

#endif
