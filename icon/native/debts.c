/* Sees to it that buffered output is written, or its loss reported, however a stream ends. */
#include "debts.h"

#include "devices.h"
#include "runtime/call/errors.h"
#include "runtime/heap/heap.h"
#include "streams.h"

enum { MOST_KEPT_DEBTS = 32 };

/* The collector does not look here, so being in debt does not keep a channel alive. */
static struct channel **debtors;
static size_t n_debtors, debtors_capacity;
static bool output_was_lost;

static bool calls_icon(const struct channel *channel)
{
    return channel->device == &icon_stream_device;
}

static void mark_kept_debtors(void)
{
    for (size_t i = 0; i < n_debtors; i++)
        if (calls_icon(debtors[i]))
            tenon_mark_block(tenon_handle_of(debtors[i]));
}

/* For a plugin that calls exit(). */
static void flush_at_exit(void)
{
    if (n_debtors > 0)
        icon_flush_output();
}

void incur_debt(struct channel *channel)
{
    static tenon_tracer tracer = {.trace = mark_kept_debtors};

    if (channel->debt)
        return;
    if (n_debtors == debtors_capacity) {
        size_t capacity = Max(16, 2 * debtors_capacity);

        debtors = tenon_safe_realloc(debtors, capacity * sizeof *debtors);
        if (debtors_capacity == 0) {
            tenon_add_tracer(&tracer);
            atexit(flush_at_exit);
        }
        debtors_capacity = capacity;
    }
    debtors[n_debtors++] = channel;
    channel->debt = n_debtors;
}

void forgive_debt(struct channel *channel)
{
    if (!channel->debt)
        return;
    debtors[channel->debt - 1] = debtors[--n_debtors];
    debtors[channel->debt - 1]->debt = channel->debt;
    channel->debt = 0;
}

static void report_loss(const struct descrip *name, const struct descrip *reason)
{
    flush_stdout();
    fprintf(stderr, "Cannot write to %.*s: %.*s\n", StrF(*name), StrF(*reason));
    output_was_lost = true;
}

/* The program did not ask for this flush, so &why is left as it was. */
static int flush_quietly(struct channel *channel, dptr reason)
{
    struct descrip why = tenon_reason;
    int status = channel_flush(channel);

    *reason = status == tenon_Error ? tenon_pending.text : tenon_reason;
    tenon_reason = why;
    return status;
}

void settle_debt(struct channel *channel)
{
    struct descrip reason;

    if (!channel->debt)
        return;
    if (flush_quietly(channel, &reason) != tenon_Succeeded && !channel->reader_is_gone)
        channel->loss = reason;
    if (!ChkNull(channel->loss))
        report_loss(&channel->name, &channel->loss);
    channel->loss = tenon_nulldesc;
    channel->output.start = channel->output.end = 0;
    forgive_debt(channel);
}

/* A flush can remove debtors and, through a user's stream, add them. */
static void flush_debtors(bool (*wanted)(const struct channel *, const struct channel *),
                          const struct channel *other)
{
    struct descrip reason;

    for (size_t i = n_debtors; i-- > 0;)
        if (i < n_debtors && wanted(debtors[i], other))
            flush_quietly(debtors[i], &reason);
}

static bool is_above(const struct channel *channel, const struct channel *below)
{
    return below ? channel->below == below : channel->below != NULL;
}

static bool is_kept(const struct channel *channel, const struct channel *unused)
{
    (void)unused;
    return calls_icon(channel);
}

void settle_debts_above(const struct channel *channel)
{
    flush_debtors(is_above, channel);
}

void flush_kept_debts(void)
{
    flush_debtors(is_kept, NULL);
}

void limit_kept_debts(void)
{
    size_t kept = 0;

    for (size_t i = 0; i < n_debtors; i++)
        kept += calls_icon(debtors[i]);
    if (kept > MOST_KEPT_DEBTS)
        flush_kept_debts();
}

void icon_flush_output(void)
{
    flush_debtors(is_above, NULL);
    flush_standard_streams();
}

/* Those that call Icon go first, since they may write to the others. */
static struct channel *next_to_settle(void)
{
    for (size_t i = n_debtors; i-- > 0;)
        if (calls_icon(debtors[i]))
            return debtors[i];
    return n_debtors > 0 ? debtors[0] : NULL;
}

int icon_finish_streams(int status)
{
    struct descrip name, reason;
    int cause;

    for (struct channel *channel; (channel = next_to_settle());)
        settle_debt(channel);
    cause = flush_standard_streams();
    if (cause != 0 && cause != EPIPE) {
        errno = cause;
        LitStr("standard output", &name);
        CMakeStr(tenon_get_system_error(), &reason);
        report_loss(&name, &reason);
    }
    return status == 0 && output_was_lost ? 1 : status;
}
