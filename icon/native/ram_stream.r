/* RamStream: a file in memory, which can be changed anywhere without being copied. */
#include "native.ri"

#include <native/methods.h>

/* The contents are all of the input window up to its `end`, and `start` is the position. A seek
 * may leave that beyond the end. */
static size_t remaining(const struct window *file)
{
    return file->start < file->end ? window_length(file) : 0;
}

static void resize(struct window *file, size_t size)
{
    size_t position = file->start;

    if (size > file->end) {
        file->start = 0;
        memset(window_reserve(file, size - file->end), 0, size - file->end);
        file->start = position;
    }
    file->end = size;
}

static void take(struct window *file, size_t length, size_t extra, dptr text)
{
    bytes2string(file->bytes + file->start, (word)length, text);
    file->start += length + extra;
}

function io_ram_channel()
    body {
        ReturnChannel(channel_new(NULL, &emptystr));
    }
end

function io_RamStream_in(self, limit)
    NeedInteger(limit)
    NeedAtLeast(limit, 1)
    body {
        struct descrip text = nulldesc;
        OpenChannel(channel, self);

        if (remaining(&channel->input) > 0)
            take(&channel->input, Min((size_t)limit, remaining(&channel->input)), 0, &text);
        return text;
    }
end

function io_RamStream_read_line(self)
    body {
        struct descrip line = nulldesc;
        OpenChannel(channel, self);

        if (remaining(&channel->input) > 0) {
            size_t ending, length = find_line(&channel->input, 0, &ending);

            take(&channel->input, length, ending, &line);
        }
        return line;
    }
end

function io_RamStream_out(self, text)
    NeedString(text)
    body {
        size_t length = (size_t)StrLen(text);
        OpenChannel(channel, self);
        struct window *file = &channel->input;

        if (length > 0) {
            resize(file, Max(file->end, file->start + length));
            memcpy(file->bytes + file->start, StrLoc(text), length);
            file->start += length;
        }
        return C_integer length;
    }
end

function io_RamStream_seek(self, position)
    NeedInteger(position)
    body {
        OpenChannel(channel, self);

        if (position <= 0)
            position += (word)channel->input.end + 1;
        if (position <= 0) {
            LitWhy("Seek out of range");
            fail;
        }
        channel->input.start = (size_t)position - 1;
        return C_integer position;
    }
end

function io_RamStream_tell(self)
    body {
        OpenChannel(channel, self);

        return C_integer channel->input.start + 1;
    }
end

function io_RamStream_truncate(self, length)
    NeedInteger(length)
    NeedAtLeast(length, 0)
    body {
        OpenChannel(channel, self);

        resize(&channel->input, (size_t)length);
        return self;
    }
end

function io_RamStream_str(self)
    body {
        struct descrip text = emptystr;
        OpenChannel(channel, self);

        if (channel->input.end > 0)
            bytes2string(channel->input.bytes, (word)channel->input.end, &text);
        return text;
    }
end
