/* What the library's stream classes do to their channels, apart from reading. */
#include "native.ri"

#include <native/writeback.h>
#include <native/devices.h>
#include <native/methods.h>
#include <runtime/values/image.h>

function io_is_plain(stream)
    body {
        if (!plain_channel_of(&stream))
            fail;
        return nulldesc;
    }
end

function io_standard_channel(descriptor)
    NeedInteger(descriptor)
    body {
        ReturnChannel(standard_channel((int)descriptor));
    }
end

function io_buffer_channel(other)
    body {
        struct channel *channel, *below = plain_channel_of(&other);
        struct descrip name;

        if (below && below->descriptor >= 0) {
            channel = channel_new(&layer_device, &below->name);
            channel->below = below;
        } else {
            limit_pinned();
            tenon_image(&other, &name);
            channel = channel_new(&icon_stream_device, &name);
        }
        channel->stream = other;
        channel_set_buffer_size(channel, CHANNEL_BUFFER_SIZE);
        ReturnChannel(channel);
    }
end

function io_channel_descriptor(stream)
    body {
        OpenChannel(channel, stream);

        return C_integer channel->descriptor;
    }
end

function io_close_channel(stream)
    body {
        OpenChannel(channel, stream);

        Try(channel_close(channel));
        return nulldesc;
    }
end

"How many bytes have been read ahead."
function io_unread_length(stream)
    body {
        OpenChannel(channel, stream);

        return C_integer window_length(&channel->input);
    }
end

function io_discard_unread(stream)
    body {
        OpenChannel(channel, stream);

        channel->input.start = channel->input.end = 0;
        return nulldesc;
    }
end

function io_ChannelStream_out(self, text)
    NeedString(text)
    body {
        size_t sent = (size_t)StrLen(text);
        OpenChannel(channel, self);

        if (channel->hold) {
            Try(channel_put(channel, StrLoc(text), sent));
            Try(channel_end_puts(channel));
        } else
            Try(channel_send(channel, StrLoc(text), sent, &sent));
        return C_integer sent;
    }
end

function io_FileStream_flush(self)
    body {
        OpenChannel(channel, self);

        if (channel->is_standard && channel->descriptor == STDOUT_FILENO)
            Ensure((errno = flush_stdout()) == 0);
        return self;
    }
end

function io_BufferStream_flush(self)
    body {
        OpenChannel(channel, self);

        Try(channel_flush_and_tell(channel));
        return self;
    }
end

function io_BufferStream_unbuff(self)
    body {
        OpenChannel(channel, self);

        Try(channel_give_back(channel));
        return self;
    }
end

function io_BufferStream_push(self, text)
    NeedString(text)
    body {
        OpenChannel(channel, self);

        channel_unread(channel, StrLoc(text), (size_t)StrLen(text));
        return self;
    }
end

function io_BufferStream_set_buff_size(self, size)
    NeedInteger(size)
    NeedAtLeast(size, 1)
    body {
        OpenChannel(channel, self);

        Try(channel_flush(channel));
        channel_set_buffer_size(channel, (size_t)size);
        return self;
    }
end

function io_BufferStream_set_flush_on_nl(self, flag)
    body {
        OpenChannel(channel, self);

        if (!is_flag(&flag))
            runerr(171, flag);
        channel->flush_at_newline = !is:null(flag);
        return self;
    }
end
