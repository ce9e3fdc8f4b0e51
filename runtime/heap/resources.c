/* Has collections come, ours and a host's, before dropped handles and generators have used up the
 * memory or file descriptors that they hold. */
#include <tenon.h>

#include "platform/descriptors.h"
#include "runtime/heap/collector.h"

struct gauge {
    unsigned checks;
    int readings,
        interval;  /* A check is a system call, so only each `interval`th reading has one. */
    int watermark; /* The descriptor whose use calls for a collection, or 0 if none is chosen. */
};

/* Halfway from the descriptors in use to the limit, or lower if it was so already. The more that
 * leaves, the longer the gauge can go unchecked. */
static void choose_watermark(struct gauge *gauge)
{
    enum { DESCRIPTORS_EACH = 8, LEAST_INTERVAL = 8, MOST_INTERVAL = 256 };
    int limit = platform_descriptor_limit(), headroom = limit / 2;

    while (headroom > 0 && platform_descriptors_reached(limit - headroom))
        headroom /= 2;
    if (!gauge->watermark || limit - headroom < gauge->watermark)
        gauge->watermark = limit - headroom;
    gauge->interval = Min(Max(headroom / DESCRIPTORS_EACH, LEAST_INTERVAL), MOST_INTERVAL);
}

/* After it says so, the caller collects, and the next reading starts from what is left. */
static bool runs_short(struct gauge *gauge)
{
    enum { CHECKS_BETWEEN_CHOICES = 128 };

    if (!gauge->watermark)
        choose_watermark(gauge);
    if (++gauge->readings < gauge->interval)
        return false;
    gauge->readings = 0;

    bool reached = platform_descriptors_reached(gauge->watermark);

    if (reached)
        gauge->watermark = 0;
    else if (++gauge->checks % CHECKS_BETWEEN_CHOICES == 0) /* The program may have closed many. */
        choose_watermark(gauge);
    return reached;
}

void tenon_expect_resource(void)
{
    enum { NOMINAL_BYTES = 1024 };
    static struct gauge gauge;

    tenon_count_garbage(NOMINAL_BYTES);
    if (runs_short(&gauge))
        collect();
    tenon_run_finalizers();
}

bool tenon_host_should_collect(void)
{
    static struct gauge gauge;

    if (!tenon_enter())
        return false;

    bool is_short = runs_short(&gauge);

    tenon_leave();
    return is_short;
}

size_t tenon_take_memory_gained(void)
{
    if (!tenon_enter())
        return 0;

    size_t bytes = bytes_gained;

    bytes_gained = 0;
    tenon_leave();
    return bytes;
}
