/* FileStream's system calls. */
#include "native.ri"

#include <native/devices.h>
#include <native/methods.h>
#include <native/system.h>

struct open_request {
    const char *path;
    int flags, permissions;
};

static int open_requested(void *data)
{
    const struct open_request *request = data;

    return open_descriptor(request->path, request->flags, request->permissions);
}

function io_file_channel(path, flags, permissions)
    NeedCString(path)
    DefaultInteger(flags, O_RDONLY)
    DefaultInteger(permissions, 0666)
    body {
        struct open_request request = {path, (int)flags, (int)permissions};

        ReturnChannel(open_channel(path, open_requested, &request));
    }
end

function io_FileStream_seek(self, position)
    NeedInteger(position)
    body {
        off_t offset;
        OpenChannel(channel, self);

        flush_stdout();
        if (position > 0)
            offset = lseek(channel->descriptor, position - 1, SEEK_SET);
        else
            offset = lseek(channel->descriptor, position, SEEK_END);
        Ensure(offset >= 0);
        channel->input.start = channel->input.end = 0;
        return C_integer (uint64_t)offset + 1;
    }
end

function io_FileStream_tell(self)
    body {
        off_t offset;
        OpenChannel(channel, self);

        flush_stdout();
        Ensure((offset = lseek(channel->descriptor, 0, SEEK_CUR)) >= 0);
        return C_integer offset - (off_t)window_length(&channel->input) + 1;
    }
end

function io_FileStream_truncate(self, length)
    NeedInteger(length)
    body {
        OpenChannel(channel, self);

        flush_stdout();
        Ensure(ftruncate(channel->descriptor, length) == 0);
        return self;
    }
end

function io_FileStream_isatty(self)
    body {
        OpenChannel(channel, self);

        Ensure(isatty(channel->descriptor));
        return nulldesc;
    }
end
