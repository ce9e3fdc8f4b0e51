/* Errands from a side stack, and searches of one that has left. */
#include "runtime/heap/sides.h"

#include "platform/sanitizers.h"
#include "runtime/heap/collector.h"
#include "runtime/heap/stacks.h"

static void send_on_errand(struct side_stack *side, void (*errand)(void *data), void *data)
{
    side->errand = errand;
    side->errand_data = data;
    side->fiber.caller.top = platform_leave_fiber(&side->fiber);
}

void run_errands(struct side_stack *side)
{
    for (void (*errand)(void *data); (errand = side->errand);) {
        side->errand = NULL;
        on_hosts_stack(errand, side->errand_data);
        side->fiber.own.top = enter_side_stack(side);
        running_side = side->outer;
    }
}

static struct platform_stack part_in_use(const struct side_stack *side)
{
    return (struct platform_stack){side->fiber.own.top, side->fiber.stack.high};
}

void mark_side_stack(const struct side_stack *side)
{
    if (side->fiber.own.top)
        mark_stack(part_in_use(side), side->fiber.own.detached_frames);
}

UNCHECKED static bool points_into(struct platform_stack memory, void *detached_frames,
                                  const char *start, size_t size)
{
    struct platform_stack frame;

    for (void **slot = (void **)memory.low; slot < (void **)memory.high; slot++) {
        void *address = *slot;

        if (platform_checks_definedness())
            platform_copy_as_defined(&address, slot, sizeof address);
        if ((uword)address - (uword)start < size ||
            (detached_frames && platform_find_detached_frame(detached_frames, address, &frame) &&
             points_into(frame, NULL, start, size)))
            return true;
    }
    return false;
}

static bool side_points_into(const struct side_stack *side, const char *start, size_t size)
{
    return points_into(part_in_use(side), side->fiber.own.detached_frames, start, size);
}

bool make_side_stack(struct side_stack *side, size_t size, void (*run)(struct platform_fiber *))
{
    *side = (struct side_stack){.send = send_on_errand, .points_into = side_points_into};
    return platform_make_fiber(&side->fiber, size, run);
}
