/* Channels: their life, reading and writing.
 *
 * Output that has been accepted stays in the buffer until the device takes it, and the channel is
 * dirty for as long as that lasts, or a loss is unreported. Output is flushed before any read, and
 * input that was read ahead goes back before any write, so the device's position is the program's.
 */
#include "channel.h"

#include "devices.h"
#include "platform/crash.h"
#include "runtime/call/errors.h"
#include "runtime/classes/class.h"
#include "runtime/heap/heap.h"
#include "system.h"
#include "vm/host.h"
#include "writeback.h"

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
        write_back_above(channel);
        flush_stdout();
        closed_well = close(channel->descriptor) == 0 || errno == EINTR;
        if (!closed_well)
            tenon_errno2why();
    }
    if (channel->child)
        reap_child(channel->child, wait_for_child);
    mark_clean(channel);
    release_window(&channel->input);
    release_window(&channel->output);
    disown_descriptor(channel);
    channel->child = 0;
    channel->closed = true;
    return closed_well ? tenon_Succeeded : tenon_Failed;
}

int channel_close(struct channel *channel)
{
    if (!ChkNull(channel->loss))
        write_back(channel);
    return release(channel, true);
}

/* The standard streams outlast every cleanup that might print. A command that is being written to
 * is waited for, since its work is part of the output; one that is being read may never end. */
static void collect_channel(void *body)
{
    struct channel *channel = body;

    if (channel->closed || channel->is_standard)
        return;
    write_back(channel);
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

/* Reading. */

/* Sets `*at_end` if there was nothing more. */
static int fill(struct channel *channel, size_t wanted, bool *at_end)
{
    size_t before = window_length(&channel->input);
    int status = channel_flush(channel);

    if (status == tenon_Succeeded)
        status = channel->device->receive(channel, Max(wanted, channel->read_ahead));
    *at_end = window_length(&channel->input) <= before;
    return status;
}

/* Makes a string of the first `length` bytes, and drops `extra` more. */
static void take(struct window *input, size_t length, size_t extra, dptr text)
{
    char *bytes = tenon_allocate_string((word)length);

    if (length > 0)
        memcpy(bytes, input->bytes + input->start, length);
    MakeStr(bytes, length, text);
    input->start += length + extra;
    if (input->start == input->end)
        input->start = input->end = 0;
}

static void take_or_end(struct window *input, size_t limit, dptr text)
{
    if (window_length(input) == 0)
        *text = tenon_nulldesc;
    else
        take(input, Min(limit, window_length(input)), 0, text);
}

int channel_read_line(struct channel *channel, dptr line)
{
    struct window *input = &channel->input;
    size_t searched = 0;

    for (bool at_end = false; !at_end;) {
        size_t held = window_length(input);
        int status;

        if (held > searched) {
            size_t ending, length = find_line(input, searched, &ending);

            if (ending > 0) {
                take(input, length, ending, line);
                return tenon_Succeeded;
            }
        }
        searched = held;
        status = fill(channel, 1, &at_end);
        if (status != tenon_Succeeded)
            return status;
    }
    take_or_end(input, SIZE_MAX, line);
    return tenon_Succeeded;
}

/* A request may be for far more than there is, so it is passed on in pieces. */
static size_t piece_of(size_t length)
{
    return Min(length, (size_t)16 * CHANNEL_BUFFER_SIZE);
}

int channel_read_some(struct channel *channel, size_t limit, dptr text)
{
    bool at_end;
    int status = tenon_Succeeded;

    if (window_length(&channel->input) == 0)
        status = fill(channel, piece_of(limit), &at_end);
    if (status == tenon_Succeeded)
        take_or_end(&channel->input, limit, text);
    return status;
}

int channel_read_exactly(struct channel *channel, size_t length, dptr text)
{
    struct window *input = &channel->input;

    for (bool at_end = false; !at_end && window_length(input) < length;) {
        int status = fill(channel, piece_of(length - window_length(input)), &at_end);

        if (status != tenon_Succeeded)
            return status;
    }
    take(input, Min(length, window_length(input)), 0, text);
    return tenon_Succeeded;
}

void channel_unread(struct channel *channel, const char *bytes, size_t length)
{
    struct window *input = &channel->input;

    if (length == 0)
        return;
    if (length > input->start) {
        window_reserve(input, length);
        memmove(input->bytes + input->start + length, input->bytes + input->start,
                window_length(input));
        input->start += length;
        input->end += length;
    }
    input->start -= length;
    memcpy(input->bytes + input->start, bytes, length);
}

int channel_give_back(struct channel *channel)
{
    size_t unused = window_length(&channel->input);
    int status = unused > 0 ? channel->device->step_back(channel, unused) : tenon_Succeeded;

    if (status == tenon_Succeeded)
        channel->input.start = channel->input.end = 0;
    return status == tenon_Error ? tenon_Error : tenon_Succeeded;
}

/* Writing. */

/* How much of one call's output an unbuffered channel gathers into a single write. */
enum { GATHERED_SIZE = 4096 };

/* A failed buffer holds output that was accepted before. The standard streams report their own. */
static bool may_go_unnoticed(const struct channel *channel)
{
    return channel->hold || (!channel->is_standard && icon_failure_is_ignored());
}

/* A program may ignore a failed write, so the failure is remembered. It is no loss when the device
 * asks to be tried again, or its reader has gone. */
int channel_send(struct channel *channel, const char *bytes, size_t length, size_t *sent)
{
    int status = channel->device->send(channel, bytes, length, sent);

    if (status == tenon_Failed && !channel->closed && may_go_unnoticed(channel)) {
        int cause = errno;

        channel->reader_is_gone = cause == EPIPE || cause == ECONNRESET;
        if (cause != EAGAIN && !channel->reader_is_gone) {
            channel->loss = tenon_reason;
            mark_dirty(channel);
        }
    }
    return status;
}

int channel_flush(struct channel *channel)
{
    struct window *output = &channel->output;
    int status = tenon_Succeeded;

    while (status == tenon_Succeeded && window_length(output) > 0) {
        size_t sent = 0;

        status = channel_send(channel, output->bytes + output->start, window_length(output), &sent);
        output->start += Min(sent, window_length(output));
    }
    if (status == tenon_Succeeded || !channel->hold)
        output->start = output->end = 0;
    if (channel->dirty_index && status == tenon_Succeeded && ChkNull(channel->loss))
        mark_clean(channel);
    return status;
}

int channel_flush_and_tell(struct channel *channel)
{
    int status = channel_flush(channel);

    if (status == tenon_Succeeded && !ChkNull(channel->loss)) {
        tenon_reason = channel->loss;
        status = tenon_Failed;
    }
    if (status == tenon_Failed && icon_failure_is_ignored())
        return status;
    channel->loss = tenon_nulldesc;
    if (window_length(&channel->output) == 0)
        mark_clean(channel);
    return status;
}

static int send_all(struct channel *channel, const char *bytes, size_t length)
{
    int status = tenon_Succeeded;

    for (size_t done = 0, sent = 0; status == tenon_Succeeded && done < length; done += sent)
        status = channel_send(channel, bytes + done, length - done, &sent);
    return status;
}

int channel_put_slowly(struct channel *channel, const char *bytes, size_t length)
{
    struct window *output = &channel->output;
    size_t size = channel->hold ? channel->hold : GATHERED_SIZE;
    int status = channel_flush(channel);

    if (status == tenon_Succeeded)
        status = channel_give_back(channel);
    if (status != tenon_Succeeded || length == 0)
        return status;
    if (length >= size || channel->closed)
        return send_all(channel, bytes, length);

    window_reserve(output, size);
    if (channel->hold)
        mark_dirty(channel);
    memcpy(output->bytes + output->end, bytes, length);
    output->end += length;
    return tenon_Succeeded;
}

int channel_end_puts(struct channel *channel)
{
    const struct window *output = &channel->output;

    if (channel->hold && !(channel->flush_at_newline && window_length(output) > 0 &&
                           memchr(output->bytes + output->start, '\n', window_length(output))))
        return tenon_Succeeded;
    return channel_flush(channel);
}
