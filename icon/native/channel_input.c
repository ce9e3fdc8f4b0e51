/* Reading from a channel. */
#include "channel.h"

#include "runtime/heap/heap.h"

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
