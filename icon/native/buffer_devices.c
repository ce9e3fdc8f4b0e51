/* The two devices of a BufferStream: the channel of a library stream, or any stream's methods. */
#include "devices.h"

#include "methods.h"

static void append_input(struct channel *channel, const char *bytes, size_t length)
{
    if (length > 0)
        memcpy(window_reserve(&channel->input, length), bytes, length);
    channel->input.end += length;
}

static int receive_from_below(struct channel *channel, size_t wanted)
{
    struct channel *below = channel->below;
    int status = tenon_Succeeded;

    if (window_length(&below->input) > 0) {
        append_input(channel, below->input.bytes + below->input.start,
                     window_length(&below->input));
        below->input.start = below->input.end = 0;
        return status;
    }

    /* Lending the window saves a copy. A descriptor's device runs no code that could notice. */
    window_reserve(&channel->input, wanted);
    struct window own = below->input;
    below->input = channel->input;
    status = below->device->receive(below, wanted);
    channel->input = below->input;
    below->input = own;
    return status;
}

static int send_below(struct channel *channel, const char *bytes, size_t length, size_t *sent)
{
    return channel->below->device->send(channel->below, bytes, length, sent);
}

static int step_back_below(struct channel *channel, size_t length)
{
    return channel->below->device->step_back(channel->below, length);
}

const struct device layer_device = {receive_from_below, send_below, step_back_below};

static int receive_from_stream(struct channel *channel, size_t wanted)
{
    struct descrip count, text;
    int status;

    MakeInt(wanted, &count);
    status = call_method(&channel->stream, "in", &count, &text);
    if (status != tenon_Succeeded || ChkNull(text) || channel->closed)
        return status;
    if (!tenon_cnv_str(&text, &text)) {
        tenon_set_error(103, &text);
        return tenon_Error;
    }
    append_input(channel, StrLoc(text), (size_t)StrLen(text));
    return status;
}

static int send_to_stream(struct channel *channel, const char *bytes, size_t length, size_t *sent)
{
    struct descrip text, result;
    word count;
    int status;

    tenon_bytes2string(bytes, (word)length, &text);
    status = call_method(&channel->stream, "out", &text, &result);
    errno = 0;
    if (status != tenon_Succeeded)
        return status;
    if (!tenon_cnv_c_int(&result, &count) || count < 1) {
        tenon_set_error(101, &result);
        return tenon_Error;
    }
    *sent = (size_t)count;
    return status;
}

static int step_back_in_stream(struct channel *channel, size_t length)
{
    struct descrip seekable, position;
    word at;
    int status;

    MakeInt(STREAM_SEEK, &seekable);
    status = call_method(&channel->stream, "can", &seekable, &seekable);
    if (status == tenon_Succeeded)
        status = call_method(&channel->stream, "tell", NULL, &position);
    if (status != tenon_Succeeded)
        return status;
    if (!tenon_cnv_c_int(&position, &at) || at <= (word)length)
        return tenon_Failed;
    MakeInt(at - (word)length, &position);
    return call_method(&channel->stream, "seek", &position, &position);
}

const struct device icon_stream_device = {receive_from_stream, send_to_stream, step_back_in_stream};
