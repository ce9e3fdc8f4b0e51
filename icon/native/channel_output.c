/* Writing to a channel. Output that has been accepted stays in the buffer until the device takes
 * it, and the channel is in debt for as long as that lasts. */
#include "channel.h"

#include "debts.h"
#include "runtime/call/errors.h"
#include "vm/host.h"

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
            incur_debt(channel);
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
    if (channel->debt && status == tenon_Succeeded && ChkNull(channel->loss))
        forgive_debt(channel);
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
        forgive_debt(channel);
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
        incur_debt(channel);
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
