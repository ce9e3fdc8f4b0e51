/* Pipes, commands, and waiting for descriptors. */
#include "native.ri"

#include <native/devices.h>
#include <native/methods.h>
#include <native/streams.h>
#include <native/system.h>
#include <runtime/heap/heap.h>

struct pair {
    int socket_kind; /* 0 for a pipe */
    int ends[2];
};

static int open_pair(void *data)
{
    struct pair *pair = data;
    int status = pair->socket_kind
                     ? socketpair(AF_UNIX, pair->socket_kind | SOCK_CLOEXEC, 0, pair->ends)
                     : pipe2(pair->ends, O_CLOEXEC);

    return status == 0 ? pair->ends[0] : -1;
}

/* The reading end comes first. */
static bool open_channels(const char *name, int socket_kind, struct channel *ends[2])
{
    struct pair pair = {socket_kind, {-1, -1}};

    ends[0] = open_channel(name, open_pair, &pair);
    if (!ends[0])
        return false;
    ends[1] = channel_new(&descriptor_device, &ends[0]->name);
    own_descriptor(ends[1], pair.ends[1]);
    return true;
}

function io_channel_pair(socket_kind)
    DefaultInteger(socket_kind, 0)
    body {
        struct channel *ends[2];
        struct descrip first, second, both;

        if (!open_channels(socket_kind ? "a socket" : "a pipe", (int)socket_kind, ends))
            fail;
        channel_value(ends[0], &first);
        channel_value(ends[1], &second);
        C_to_list(&both, "pp", &first, &second);
        return both;
    }
end

function io_descriptor_channel(descriptor)
    NeedInteger(descriptor)
    body {
        struct channel *channel;
        struct descrip name;

        Ensure(descriptor == (int)descriptor ? fcntl((int)descriptor, F_GETFL) >= 0
                                             : !(errno = EBADF));
        cstr2string(buffprintf("descriptor %d", (int)descriptor), &name);
        channel = channel_new(&descriptor_device, &name);
        own_descriptor(channel, (int)descriptor);
        ReturnChannel(channel);
    }
end

"Starts a shell command, for this program to read from, write to, or both."
function io_command_channel(command, mode)
    NeedCString(command)
    NeedInteger(mode)
    body {
        struct channel *ends[2];
        int ours = mode == STREAM_WRITE, cause;
        word child = 0;

        if (!open_channels(command, mode == (STREAM_READ | STREAM_WRITE) ? SOCK_STREAM : 0, ends))
            fail;
        icon_flush_output();
        cause = start_shell(command, mode & STREAM_WRITE ? ends[!ours]->descriptor : -1,
                            mode & STREAM_READ ? ends[!ours]->descriptor : -1, &child);
        channel_close(ends[!ours]);
        if (cause != 0)
            channel_close(ends[ours]);
        Ensure((errno = cause) == 0);
        ends[ours]->child = child;
        ends[ours]->child_is_fed = mode == STREAM_WRITE;
        ReturnChannel(ends[ours]);
    }
end

"Sets and clears status flags such as FileOpt.NONBLOCK, and returns them all."
function io_DescStream_flag(self, on, off)
    DefaultInteger(on, 0)
    DefaultInteger(off, 0)
    body {
        int flags;
        OpenChannel(channel, self);

        Ensure((flags = fcntl(channel->descriptor, F_GETFL)) >= 0);
        flags = (flags | (int)on) & ~(int)off;
        Ensure((on | off) == 0 || fcntl(channel->descriptor, F_SETFL, flags) == 0);
        return C_integer flags;
    }
end

static bool has_input_waiting(const struct descrip *stream, const struct pollfd *request)
{
    return (request->events & POLLIN) && window_length(&channel_of(stream)->input) > 0;
}

"Takes [stream, events, ...]. Returns each stream's events, or &null if the time runs out."
function io_DescStream_poll(requests, timeout)
    NeedType(list, requests, 108)
    DefaultInteger(timeout, -1)
    body {
        word count = ListBlk(requests).size / 2;
        dptr items = ListBlk(requests).slots;
        struct pollfd *polled;
        struct descrip events, event;
        bool any = false;

        if (ListBlk(requests).size % 2 != 0)
            runerr(205, requests);
        polled = tenon_allocate_array(&tenon_leaf_shape, sizeof(tenon_shape *), (size_t)count + 1,
                                      sizeof *polled);
        polled = (struct pollfd *)((tenon_shape **)polled + 1);
        for (word i = 0; i < count; i++) {
            word wanted;
            OpenChannel(channel, items[2 * i]);

            CnvCInteger(items[2 * i + 1], wanted);
            if (channel->descriptor < 0) {
                errorf("io.DescStream expected");
                runerr(0, items[2 * i]);
            }
            polled[i] = (struct pollfd){channel->descriptor, (short)wanted, 0};
            if (has_input_waiting(&items[2 * i], &polled[i]))
                timeout = 0;
        }
        flush_stdout();
        Ensure(poll(polled, (nfds_t)count, (int)Max(-1, Min(timeout, INT_MAX))) >= 0);
        create_list(count, &events);
        for (word i = 0; i < count; i++) {
            MakeInt(polled[i].revents | (has_input_waiting(&items[2 * i], &polled[i]) ? POLLIN : 0),
                    &event);
            list_put(&events, &event);
            any = any || IntVal(event) != 0;
        }
        return any ? events : nulldesc;
    }
end
