/* Sees to it that buffered output is written, or its loss reported, however a stream ends. */
#include "writeback.h"

#include "devices.h"
#include "runtime/call/errors.h"
#include "runtime/heap/heap.h"
#include "streams.h"
#include "vm/host.h"

enum { MOST_PINNED = 32 };

/* The collector does not look here, so being dirty does not keep a channel alive. */
static struct channel **dirty;
static size_t n_dirty, dirty_capacity;
static bool output_was_lost;

static bool calls_icon(const struct channel *channel)
{
    return channel->device == &icon_stream_device;
}

static void trace_pinned(void)
{
    for (size_t i = 0; i < n_dirty; i++)
        if (calls_icon(dirty[i]))
            tenon_mark_block(tenon_handle_of(dirty[i]));
}

/* For a plugin that calls exit(). */
static void flush_at_exit(void)
{
    if (n_dirty > 0)
        icon_flush_output();
}

void mark_dirty(struct channel *channel)
{
    static tenon_tracer tracer = {.trace = trace_pinned};

    if (channel->dirty_index)
        return;
    if (n_dirty == dirty_capacity) {
        size_t capacity = Max(16, 2 * dirty_capacity);

        dirty = tenon_safe_realloc(dirty, capacity * sizeof *dirty);
        if (dirty_capacity == 0) {
            tenon_add_tracer(&tracer);
            atexit(flush_at_exit);
            icon_flush_before_signals();
        }
        dirty_capacity = capacity;
    }
    dirty[n_dirty++] = channel;
    channel->dirty_index = n_dirty;
}

void mark_clean(struct channel *channel)
{
    if (!channel->dirty_index)
        return;
    dirty[channel->dirty_index - 1] = dirty[--n_dirty];
    dirty[channel->dirty_index - 1]->dirty_index = channel->dirty_index;
    channel->dirty_index = 0;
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

void write_back(struct channel *channel)
{
    struct descrip reason;

    if (!channel->dirty_index)
        return;
    if (flush_quietly(channel, &reason) != tenon_Succeeded && !channel->reader_is_gone)
        channel->loss = reason;
    if (!ChkNull(channel->loss))
        report_loss(&channel->name, &channel->loss);
    channel->loss = tenon_nulldesc;
    channel->output.start = channel->output.end = 0;
    mark_clean(channel);
}

/* A flush can make channels clean and, through a user's stream, dirty. */
static void flush_dirty(bool (*wanted)(const struct channel *, const struct channel *),
                        const struct channel *other)
{
    struct descrip reason;

    for (size_t i = n_dirty; i-- > 0;)
        if (i < n_dirty && wanted(dirty[i], other))
            flush_quietly(dirty[i], &reason);
}

static bool is_above(const struct channel *channel, const struct channel *below)
{
    return below ? channel->below == below : channel->below != NULL;
}

static bool is_pinned(const struct channel *channel, const struct channel *unused)
{
    (void)unused;
    return calls_icon(channel);
}

void write_back_above(const struct channel *channel)
{
    flush_dirty(is_above, channel);
}

void flush_pinned(void)
{
    flush_dirty(is_pinned, NULL);
}

void limit_pinned(void)
{
    size_t pinned = 0;

    for (size_t i = 0; i < n_dirty; i++)
        pinned += calls_icon(dirty[i]);
    if (pinned > MOST_PINNED)
        flush_pinned();
}

void icon_flush_output(void)
{
    flush_dirty(is_above, NULL);
    flush_standard_streams();
}

/* Those that call Icon go first, since they may write to the others. */
static struct channel *next_to_write_back(void)
{
    for (size_t i = n_dirty; i-- > 0;)
        if (calls_icon(dirty[i]))
            return dirty[i];
    return n_dirty > 0 ? dirty[0] : NULL;
}

int icon_finish_streams(int status)
{
    struct descrip name, reason;
    int cause;

    for (struct channel *channel; (channel = next_to_write_back());)
        write_back(channel);
    cause = flush_standard_streams();
    if (cause != 0 && cause != EPIPE) {
        errno = cause;
        LitStr("standard output", &name);
        CMakeStr(tenon_get_system_error(), &reason);
        report_loss(&name, &reason);
    }
    return status == 0 && output_was_lost ? 1 : status;
}
