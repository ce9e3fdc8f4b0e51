/* The life of a channel, from its making to its closing or collection. */
#include "channel.h"

#include "debts.h"
#include "devices.h"
#include "platform/crash.h"
#include "runtime/classes/class.h"
#include "system.h"

char *window_reserve(struct window *window, size_t length)
{
    size_t held = window_length(window);

    if (length > window->capacity - window->end && window->start > 0) {
        memmove(window->bytes, window->bytes + window->start, held);
        window->start = 0;
        window->end = held;
    }
    if (length > window->capacity - window->end) {
        size_t capacity = Max(held + length, 2 * window->capacity);

        window->bytes = tenon_safe_realloc(window->bytes, capacity);
        tenon_add_native_memory(capacity - window->capacity);
        window->capacity = capacity;
    }
    return window->bytes + window->end;
}

static void release_window(struct window *window)
{
    free(window->bytes);
    *window = (struct window){0};
}

void channel_set_buffer_size(struct channel *channel, size_t size)
{
    release_window(&channel->output);
    channel->read_ahead = channel->hold = size;
}

static int release(struct channel *channel, bool wait_for_child)
{
    bool closed_well = true;

    if (channel->descriptor >= 0) {
        settle_debts_above(channel);
        flush_stdout();
        closed_well = close(channel->descriptor) == 0 || errno == EINTR;
        if (!closed_well)
            tenon_errno2why();
    }
    if (channel->child)
        reap_child(channel->child, wait_for_child);
    forgive_debt(channel);
    release_window(&channel->input);
    release_window(&channel->output);
    channel->descriptor = -1;
    channel->child = 0;
    channel->closed = true;
    return closed_well ? tenon_Succeeded : tenon_Failed;
}

int channel_close(struct channel *channel)
{
    if (!ChkNull(channel->loss))
        settle_debt(channel);
    return release(channel, true);
}

/* The standard streams outlast every cleanup that might print. A command that is being written to
 * is waited for, since its work is part of the output; one that is being read may never end. */
static void collect_channel(void *body)
{
    struct channel *channel = body;

    if (channel->closed || channel->is_standard)
        return;
    settle_debt(channel);
    release(channel, channel->child_is_fed);
}

static tenon_handle_type channel_type = {
    .name = "io.Channel",
    .file = __FILE__,
    .size = sizeof(struct channel),
    .cleanup = collect_channel,
};

struct channel *channel_new(const struct device *device, const struct descrip *name)
{
    struct channel *channel;

    if (!channel_type.runtime_class) {
        tenon_new_handle_class(&channel_type, 0);
        platform_survive_closed_pipes();
    }
    channel = tenon_new_handle(&channel_type);
    channel->device = device;
    channel->read_ahead = 1;
    channel->descriptor = -1;
    channel->name = *name;
    channel->stream = channel->loss = tenon_nulldesc;
    return channel;
}

void channel_value(struct channel *channel, dptr out)
{
    MakeDesc(D_Handle, tenon_handle_of(channel), out);
}
