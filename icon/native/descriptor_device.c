/* Channels over file descriptors. Whoever is at the other end may be waiting for this program's
 * standard output, or writing to the same place, so that is flushed before each transfer. */
#include "devices.h"

#include "runtime/heap/heap.h"
#include "system.h"
#include "vm/host.h"

static int refuse_closed(struct channel *channel)
{
    tenon_set_error(219, &channel->name);
    return tenon_Error;
}

int system_failure(void)
{
    int cause = errno;

    tenon_errno2why();
    errno = cause;
    return tenon_Failed;
}

static int receive(struct channel *channel, size_t wanted)
{
    char *room;
    ssize_t count;

    if (channel->closed)
        return refuse_closed(channel);
    room = window_reserve(&channel->input, wanted);
    flush_stdout();
    do
        count = read(channel->descriptor, room, wanted);
    while (count < 0 && errno == EINTR && !icon_is_interrupted());
    if (count < 0)
        return system_failure();
    channel->input.end += (size_t)count;
    return tenon_Succeeded;
}

static int send_bytes(struct channel *channel, const char *bytes, size_t length, size_t *sent)
{
    ssize_t count;

    if (channel->closed)
        return refuse_closed(channel);
    flush_stdout();
    do
        count = write(channel->descriptor, bytes, Min(length, (size_t)INT_MAX));
    while (count < 0 && errno == EINTR);
    if (count < 0)
        return system_failure();
    *sent = (size_t)count;
    return tenon_Succeeded;
}

static int step_back(struct channel *channel, size_t length)
{
    return lseek(channel->descriptor, -(off_t)length, SEEK_CUR) < 0 ? tenon_Failed
                                                                    : tenon_Succeeded;
}

const struct device descriptor_device = {receive, send_bytes, step_back};

struct channel *open_channel(const char *name, int (*opener)(void *data), void *data)
{
    struct descrip text;
    struct channel *channel;

    tenon_cstr2string(name, &text);
    channel = channel_new(&descriptor_device, &text);
    channel->descriptor = opener(data);
    if (channel->descriptor < 0 && errno == EMFILE) {
        tenon_collect(tenon_User);
        channel->descriptor = opener(data);
    }
    if (channel->descriptor >= 0)
        return channel;
    tenon_errno2why();
    return NULL;
}
