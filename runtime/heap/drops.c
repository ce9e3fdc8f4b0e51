/* Decides when the collections that drops ask for can be afforded. */
#include "runtime/heap/drops.h"

#include "platform/usage.h"
#include "runtime/call/lock.h"
#include "runtime/heap/collector.h"

/* Collections get one part in SHARE of the time, and a full bucket has BURST nanoseconds' worth. */
enum { SHARE = 10, BURST = 50 * 1000 * 1000, BUCKETS = 61 };

/* Reading a thread's clock is a system call, which takes as long as collecting a small heap. */
enum { UNTIMED = 1000 };

/* For each bucket, the time at which it is just empty. */
static int64_t empty_at[BUCKETS];

/* The fullest bucket that has a drop waiting, or NULL. */
static int64_t *payer;

bool holder_has_lent, is_collecting_drops;

void note_drop(const void *kind)
{
    int64_t *bucket = &empty_at[(uword)kind % BUCKETS];

    if (!payer || *bucket < *payer)
        payer = bucket;
    request_safe_point();
}

void note_loans(void)
{
    if (holder_has_lent)
        note_drop(&holder_has_lent);
    holder_has_lent = false;
}

bool drops_are_waiting(void)
{
    return payer != NULL;
}

bool collect_drops(bool may_use_reserve)
{
    if (!payer)
        return false;

    int64_t now = platform_coarse_time();

    if (now - *payer < (may_use_reserve ? 0 : BURST / 2))
        return false;

    int64_t started = platform_thread_time();

    is_collecting_drops = true;
    collect_outside_calls();
    is_collecting_drops = false;
    *payer = Max(*payer, now - BURST) + SHARE * (platform_thread_time() - started + UNTIMED);
    payer = NULL;
    return true;
}
