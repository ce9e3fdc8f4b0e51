/* Has collections come, ours and a host's, before dropped handles and generators have used up the
 * memory or file descriptors that they hold. */
#include <tenon.h>
#include <tenon/counted.h>

#include "platform/descriptors.h"
#include "platform/usage.h"
#include "runtime/heap/collector.h"

struct descriptor_gauge {
    unsigned checks;
    int readings,
        interval;  /* A check is a system call, so only each `interval`th reading has one. */
    int watermark; /* The descriptor whose use calls for a collection, or 0 if none is chosen. */
};

/* Halfway from the descriptors in use to the limit, or lower if it was so already. The more that
 * leaves, the longer the gauge can go unchecked. */
static void choose_watermark(struct descriptor_gauge *gauge)
{
    enum { DESCRIPTORS_EACH = 8, LEAST_INTERVAL = 8, MOST_INTERVAL = 2048 };
    int limit = platform_descriptor_limit(), headroom = limit / 2;

    while (headroom > 0 && platform_descriptors_reached(limit - headroom))
        headroom /= 2;
    if (!gauge->watermark || limit - headroom < gauge->watermark)
        gauge->watermark = limit - headroom;
    gauge->interval = Min(Max(headroom / DESCRIPTORS_EACH, LEAST_INTERVAL), MOST_INTERVAL);
}

/* After it says so, the caller collects, and the next reading starts from what is left. */
static bool descriptors_run_short(struct descriptor_gauge *gauge)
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

/* What a plugin takes with malloc() and does not declare shows only in the size of the process. */
struct memory_gauge {
    int readings, interval; /* Only each `interval`th reading looks at the clock. */
    int64_t checked_at;
    bool has_collected;
    struct platform_footprint least; /* Since the last collection that it called for. */

    /* What each resource is thought to hold undeclared, and for how many more readings. */
    size_t weight, weight_lasts;
    size_t made, resident_at_collection; /* `made` since that was last chosen or forgotten. */
};

/* malloc() gives a large pile of dropped resources back to the system, and faulting it in again
 * takes ten times as long as using it. So what a collection has freed is shared out among those
 * that came before it, for a host to collect the next ones while they are few. The guess soon
 * lapses, since the program may have moved on. */
static void weigh_resources(struct memory_gauge *gauge, size_t resident)
{
    enum { PILES_SPARED = 64 };

    gauge->weight = (Max(gauge->resident_at_collection, resident) - resident) / gauge->made;
    gauge->weight_lasts = PILES_SPARED * gauge->made;
    gauge->made = 0;
}

static bool has_grown(struct platform_footprint now, struct platform_footprint least, size_t bytes)
{
    return now.resident > least.resident + bytes || now.committed > least.committed + bytes;
}

/* It calls for a collection when the process has grown by half, so that those take linear time in
 * all. A check takes microseconds, and there is at most one for each tick of the clock. */
static bool memory_runs_short(struct memory_gauge *gauge)
{
    enum { LEAST_ALLOWANCE = 32 << 20, MOST_INTERVAL = 32 };

    if (gauge->weight_lasts && --gauge->weight_lasts == 0)
        gauge->weight = gauge->made = 0;
    gauge->made++;
    if (++gauge->readings < gauge->interval)
        return false;

    int64_t time = platform_coarse_time();
    bool is_due = time != gauge->checked_at;

    gauge->readings = 0;
    gauge->interval = is_due ? 1 : Min(2 * gauge->interval, MOST_INTERVAL);
    if (!is_due && !gauge->has_collected)
        return false;

    struct platform_footprint now = platform_footprint(), *least = &gauge->least;
    size_t allowance = Max(LEAST_ALLOWANCE, least->resident / 2);

    gauge->checked_at = time;
    if (now.resident == 0)
        return gauge->has_collected = false;
    if (least->resident == 0) {
        *least = now;
    } else if (gauge->has_collected && has_grown(now, *least, allowance / 2)) {
        /* What malloc() keeps for later must not pass for live data, or the limit would creep. */
        platform_trim_memory();
        *least = now = platform_footprint();
    }
    if (gauge->has_collected)
        weigh_resources(gauge, now.resident);
    least->resident = Min(least->resident, now.resident);
    least->committed = Min(least->committed, now.committed);
    if ((gauge->has_collected = has_grown(now, *least, allowance))) {
        gauge->interval = 1;
        gauge->resident_at_collection = now.resident;
    }
    return gauge->has_collected;
}

struct gauge {
    struct descriptor_gauge descriptors;
    struct memory_gauge memory;
};

static bool runs_short(struct gauge *gauge)
{
    return descriptors_run_short(&gauge->descriptors) || memory_runs_short(&gauge->memory);
}

/* Takes in advance the readings that neither gauge would act on, and says how many. */
static int skip_idle_readings(struct gauge *gauge)
{
    int idle = Max(0, Min(gauge->descriptors.interval - gauge->descriptors.readings,
                          gauge->memory.interval - gauge->memory.readings) -
                          1);

    gauge->descriptors.readings += idle;
    gauge->memory.readings += idle;
    gauge->memory.made += (size_t)idle;
    return idle;
}

/* Gives how many more resources it has allowed for. */
static TENON_NOINLINE int allow_for_resources(void)
{
    enum { NOMINAL_BYTES = 128 };
    static struct gauge gauge;

    if (runs_short(&gauge)) {
        collect();
        return 0;
    }

    int more = skip_idle_readings(&gauge);

    tenon_count_garbage((size_t)(1 + more) * NOMINAL_BYTES);
    return more;
}

void tenon_expect_resource(void)
{
    static int allowed;

    if (TENON_UNLIKELY(--allowed < 0))
        allowed = allow_for_resources();
    if (TENON_UNLIKELY(tenon_finalizers_due))
        tenon_run_finalizers();
}

static size_t bytes_suspected;

bool tenon_host_should_collect(void)
{
    static struct gauge gauge;
    static bool is_being_read;
    static int allowed; /* Readings that have been taken in advance, for a lone thread. */

    if (TENON_HAS_ONE_THREAD && --allowed >= 0)
        return false;
    if (!TENON_HAS_ONE_THREAD && __atomic_test_and_set(&is_being_read, __ATOMIC_ACQUIRE))
        return false;

    bool is_short = runs_short(&gauge);

    if (gauge.memory.weight)
        __atomic_fetch_add(&bytes_suspected, gauge.memory.weight, __ATOMIC_RELAXED);
    if (TENON_HAS_ONE_THREAD)
        allowed = is_short || gauge.memory.weight_lasts ? 0 : skip_idle_readings(&gauge);
    __atomic_clear(&is_being_read, __ATOMIC_RELEASE);
    return is_short;
}

size_t tenon_take_memory_gained(void)
{
    size_t bytes = __atomic_load_n(&bytes_suspected, __ATOMIC_RELAXED);

    if (bytes)
        bytes = __atomic_exchange_n(&bytes_suspected, 0, __ATOMIC_RELAXED);

    /* A parallel call must not wait, and the rest will keep. */
    if ((!TENON_HAS_ONE_THREAD || bytes_gained) && tenon_try_enter()) {
        bytes += bytes_gained;
        bytes_gained = 0;
        tenon_leave();
    }
    return bytes;
}
