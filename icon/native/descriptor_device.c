/* Channels over file descriptors. Whoever is at the other end may be waiting for this program's
 * standard output, or writing to the same place, so that is flushed before each transfer. */
#include "devices.h"

#include "runtime/heap/heap.h"
#include "system.h"
#include "vm/host.h"
#include "writeback.h"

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

/* By descriptor. These are not roots: a channel that is collected disowns its descriptor. */
static struct channel **owners;
static size_t owner_capacity;

void disown_descriptor(struct channel *channel)
{
    if ((size_t)channel->descriptor < owner_capacity && owners[channel->descriptor] == channel)
        owners[channel->descriptor] = NULL;
    channel->descriptor = -1;
}

void own_descriptor(struct channel *channel, int descriptor)
{
    channel->descriptor = descriptor;
    if ((size_t)descriptor >= owner_capacity) {
        size_t capacity = 2 * (size_t)descriptor + 16;
        struct channel **more = realloc(owners, capacity * sizeof *owners);

        if (!more)
            tenon_fatalerr(309, NULL);
        memset(more + owner_capacity, 0, (capacity - owner_capacity) * sizeof *more);
        owners = more;
        owner_capacity = capacity;
    }

    struct channel *earlier = owners[descriptor];
    owners[descriptor] = channel;
    if (earlier) {
        write_back_above(earlier);
        earlier->descriptor = -1;
        earlier->closed = true;
    }
}

void close_channels_from(word first)
{
    for (size_t i = (size_t)first; i < owner_capacity; i++)
        if (owners[i])
            channel_close(owners[i]);
}

struct channel *open_channel(const char *name, int (*opener)(void *data), void *data)
{
    struct descrip text;
    struct channel *channel;
    int descriptor;

    tenon_cstr2string(name, &text);
    channel = channel_new(&descriptor_device, &text);
    descriptor = opener(data);
    if (descriptor < 0 && errno == EMFILE) {
        tenon_collect(tenon_User);
        descriptor = opener(data);
    }
    if (descriptor < 0) {
        tenon_errno2why();
        return NULL;
    }
    own_descriptor(channel, descriptor);
    return channel;
}
