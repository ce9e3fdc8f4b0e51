/* The readers-writer lock of a counted handle, which also decides when its cleanup may run.
 *
 * A lone user only swaps the lock word, inline. Any other bit in that word makes the swap fail, so
 * a thread that has set WATCHED or CLOSING, inside the monitor, sees the word change only there.
 * The exception is STRIPED, which is set once readers overlap: they then count themselves in a
 * cache line for their processor. A reader adds itself and then looks at the word; a writer or a
 * closer changes the word and then looks at the counts; so one of the two sees the other.
 *
 * The cleanup is claimed once, by whoever leaves a closed handle with no user and no pin. */
#include <stdlib.h>

#include "platform/monitor.h"
#include "runtime/classes/counted.h"

/* The other values of a tenon_use. A nested one is inside an ordinary call on the same thread. */
enum { NESTED_USE = TENON_SHARED_USE + 1, FIRST_STRIPE };

enum { STRIPES = 32, CACHE_LINE = 64 };

struct stripe {
    atomic_int readers;
    char padding[CACHE_LINE - sizeof(atomic_int)];
};

static bool is_idle(const struct counted *counted)
{
    unsigned lock = counted->lock;

    for (int i = 0; (lock & STRIPED) && i < STRIPES; i++)
        if (counted->stripes[i].readers > 0)
            return false;
    return !(lock & (TENON_EXCLUSIVE | TENON_SHARED_USE));
}

/* Changes the lock's bits, wakes those who wait, and runs the cleanup if it has become due. */
static bool change_lock(struct counted *counted, unsigned cleared, unsigned set, bool may_wait)
{
    platform_enter_monitor();
    counted->lock |= set;
    counted->lock &= ~cleared;

    bool is_due =
        (counted->lock & (CLOSING | CLAIMED)) == CLOSING && is_idle(counted) && counted->pins == 0;

    if (is_due)
        counted->lock |= CLAIMED;
    if (counted->waiting)
        platform_notify_all();
    platform_leave_monitor();
    return !is_due || clean_counted(counted, may_wait);
}

static void mark_closed(struct counted *counted)
{
    __atomic_store_n(&handle_after(counted)->closed, 1, __ATOMIC_SEQ_CST);
}

bool close_counted(struct counted *counted, bool may_wait)
{
    if (counted->lock & CLAIMED)
        return true;
    mark_closed(counted);
    if (counted->pins == 0 && tenon_swap_lock(handle_after(counted)->body, 0, CLOSING | CLAIMED))
        return clean_counted(counted, may_wait);
    return change_lock(counted, 0, CLOSING, may_wait);
}

static tenon_use enter_stripe(struct counted *counted)
{
    unsigned stripe = platform_processor() % STRIPES;

    counted->stripes[stripe].readers++;
    return FIRST_STRIPE + stripe;
}

void tenon_end_busy_use(void *body, tenon_use use)
{
    struct counted *counted = counted_of(body);

    if (use >= FIRST_STRIPE) {
        counted->stripes[use - FIRST_STRIPE].readers--;
        if (counted->lock & (WATCHED | CLOSING))
            change_lock(counted, 0, 0, false);
    } else if (use != NESTED_USE) {
        change_lock(counted, use, 0, false);
    }
}

/* The next two run in the monitor, with WATCHED set, and give 0 if the caller must wait. */

static tenon_use try_to_write(struct counted *counted)
{
    if (!is_idle(counted))
        return 0;
    counted->lock = (counted->lock & ~(unsigned)STRIPED) | TENON_EXCLUSIVE;
    return TENON_EXCLUSIVE;
}

static tenon_use try_to_read(struct counted *counted)
{
    if (counted->lock & TENON_EXCLUSIVE)
        return 0;
    if (!(counted->lock & TENON_SHARED_USE)) {
        counted->lock |= TENON_SHARED_USE;
        return TENON_SHARED_USE;
    }
    /* With no memory, readers take turns. */
    if (!counted->stripes)
        counted->stripes = calloc(STRIPES, sizeof(struct stripe));
    if (!counted->stripes)
        return 0;
    counted->lock |= STRIPED;
    return enter_stripe(counted);
}

struct request {
    struct counted *counted;
    tenon_use kind, use;
    bool may_wait;
};

/* A reader lets waiting writers go first, but only once, so that neither kind starves. */
static void request_use(void *data)
{
    struct request *request = data;
    struct counted *counted = request->counted;
    bool writes = request->kind == TENON_EXCLUSIVE;

    platform_enter_monitor();
    counted->waiting++;
    counted->waiting_to_write += writes;
    counted->lock |= WATCHED;
    for (bool gives_way = counted->waiting_to_write > 0;; gives_way = false) {
        request->use = writes ? try_to_write(counted) : gives_way ? 0 : try_to_read(counted);
        if (request->use || !request->may_wait)
            break;
        platform_await_notice();
    }
    counted->waiting_to_write -= writes;
    if (--counted->waiting == 0)
        counted->lock &= ~(unsigned)WATCHED;
    platform_leave_monitor();
}

static bool stripes_are_open(const struct counted *counted)
{
    return (counted->lock & ~(unsigned)TENON_SHARED_USE) == STRIPED;
}

tenon_use tenon_begin_busy_use(void *body, tenon_use kind)
{
    struct counted *counted = counted_of(body);
    struct request request = {counted, kind, 0, false};

    if (kind == TENON_SHARED_USE && stripes_are_open(counted)) {
        tenon_use use = enter_stripe(counted);

        if (stripes_are_open(counted))
            return use;
        tenon_end_busy_use(body, use);
    }
    if (counted->holder == platform_thread_id())
        return NESTED_USE;
    request_use(&request);
    if (!request.use) {
        request.may_wait = true;
        wait_unlocked(request_use, &request);
    }
    return request.use;
}

void tenon_begin_uses(tenon_handle_use *uses, int count)
{
    /* Lowest address first, so that no two calls wait for each other. */
    for (int sorted = 1; sorted < count; sorted++)
        for (int i = sorted; i > 0 && (uword)uses[i].body < (uword)uses[i - 1].body; i--) {
            tenon_handle_use lower = uses[i];

            uses[i] = uses[i - 1];
            uses[i - 1] = lower;
        }
    for (int i = 0; i < count; i++) {
        tenon_use kind = uses[i].use;

        uses[i].use = 0;
        if (i + 1 < count && uses[i + 1].body == uses[i].body)
            uses[i + 1].use = Min(kind, uses[i + 1].use); /* Exclusive, if either is. */
        else if (uses[i].body)
            uses[i].use = tenon_begin_use(uses[i].body, kind);
    }
}

void tenon_pin_counted(void *body)
{
    tenon_retain(body);
    counted_of(body)->pins++;
}

void tenon_unpin_counted(void *body)
{
    struct counted *counted = counted_of(body);

    if (--counted->pins == 0 && (counted->lock & CLOSING))
        change_lock(counted, 0, 0, false);
    tenon_release(body);
}

/* A writer may have left the body half changed, so not even the cleanup may see it. */
void forget_lost_uses(struct counted *counted)
{
    unsigned lock = counted->lock, kept = lock & (CLOSING | CLAIMED);

    if (lock == kept)
        return;
    if (counted->holder == platform_thread_id()) {
        kept |= TENON_EXCLUSIVE;
    } else if (lock & TENON_EXCLUSIVE) {
        mark_closed(counted);
        kept = CLOSING | CLAIMED;
        counted->holder = counted->depth = 0;
    }
    for (int i = 0; counted->stripes && i < STRIPES; i++)
        counted->stripes[i].readers = 0;
    counted->waiting = counted->waiting_to_write = 0;
    counted->lock = kept;
}

/* Ordinary functions, which hold the runtime's lock. Their use is exclusive, and belongs to their
 * thread, which may come back for the same handle through a callback. */

/* A reader has nobody to keep out unless a parallel function can write, and then its callbacks may
 * wait for other threads that use the handle. */
void tenon_pin_to_read(void **pin, void *body)
{
    tenon_pin_in(pin, body);
    if (body && !tenon_handle_of(body)->class->has_parallel_writer)
        *pin = (char *)body + TENON_ONLY_READ;
}

static void *next_to_hold(void *const *pins, int count, int *at)
{
    void *lowest = NULL;

    for (int i = 0; i < count; i++)
        if (tenon_pin_needs_holding(pins[i]) && (!lowest || (uword)pins[i] < (uword)lowest))
            lowest = pins[ *at = i];
    return lowest;
}

void tenon_hold_counted(void **pins, int count)
{
    int at = 0;

    for (char *body; (body = next_to_hold(pins, count, &at));) {
        struct counted *counted = counted_of(body);

        tenon_begin_use(body, TENON_EXCLUSIVE);
        counted->holder = platform_thread_id();
        counted->depth++;
        pins[at] = body + TENON_HELD;
    }
}

void tenon_let_go_counted(void **pin)
{
    void *body = *pin = tenon_pinned_body(*pin);
    struct counted *counted = counted_of(body);

    if (--counted->depth > 0)
        return;
    counted->holder = 0;
    tenon_end_use(body, TENON_EXCLUSIVE);
}

struct holding_frame {
    tenon_frame header;
    void **pins;
    int count;
};

static void end_holding(tenon_frame *header)
{
    const struct holding_frame *frame = (struct holding_frame *)header;

    tenon_unpin_all(frame->pins, frame->count);
}

tenon_outcome tenon_call_holding_counted(struct b_proc *callee, const struct descrip *args,
                                         int argc, dptr result, tenon_call_fn *call)
{
    int count = Min(argc, callee->function->n_parameters);
    void *pins[count + 1];
    struct holding_frame frame = {{callee, end_holding, NULL, tenon_running_frame}, pins, 0};

    tenon_running_frame = &frame.header;
    for (int i = 0; i < count; i++) {
        struct descrip value;

        tenon_deref(&args[i], &value);
        if (tenon_is_counted_value(value))
            tenon_pin_counted(pins[frame.count++] = HandleBlk(value).body);
    }
    tenon_hold_counted(pins, frame.count);

    tenon_outcome outcome = call(callee, args, argc, result);

    tenon_running_frame = frame.header.outer;
    return tenon_ended(&frame.header, outcome, result);
}
