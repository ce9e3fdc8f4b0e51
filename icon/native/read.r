/* read() and its relations, for the library's own streams. The rest is in users_streams.icn. */
#include "native.ri"

#include <native/devices.h>
#include <native/methods.h>

static int end_of_file(void)
{
    LitWhy("End of file");
    return Failed;
}

/* The channel that read() and reads() can use directly, or NULL. */
static struct channel *source_of(const struct descrip *stream)
{
    struct channel *channel =
        is:null(*stream) ? standard_channel(STDIN_FILENO) : plain_channel_of(stream);

    return channel && (!channel->closed || is:null(*stream)) ? channel : NULL;
}

/* `otherwise` is the Icon procedure for a stream that has no such channel. */
static int read_line(const struct descrip *stream, const char *otherwise, dptr line)
{
    struct channel *channel = source_of(stream);
    int status;

    if (!channel)
        return tail_call(otherwise, *stream, stream, 0, line);
    status = channel_read_line(channel, line);
    return status == Succeeded && is:null(*line) ? end_of_file() : status;
}

static int read_text(const struct descrip *stream, word length, const char *otherwise, dptr text)
{
    struct channel *channel = source_of(stream);
    int status;

    if (!channel) {
        MakeInt(length, text);
        return tail_call(otherwise, *stream, text, 1, text);
    }
    status = channel_read_exactly(channel, (size_t)length, text);
    return status == Succeeded && StrLen(*text) == 0 ? end_of_file() : status;
}

#begdef LineReader(name, otherwise)
function name(stream)
    body {
        struct descrip line;

        Try(read_line(&stream, otherwise, &line));
        return line;
    }
end
#enddef

#begdef TextReader(name, otherwise)
function name(stream, length)
    DefaultInteger(length, 1)
    NeedAtLeast(length, 1)
    body {
        struct descrip text;

        Try(read_text(&stream, length, otherwise, &text));
        return text;
    }
end
#enddef

LineReader(io_read, "io.read_by_method")
LineReader(io_Stream_read, "io.stream_read")
TextReader(io_reads, "io.reads_by_method")
TextReader(io_Stream_reads, "io.stream_reads")

function io_ChannelStream_in(self, limit)
    NeedInteger(limit)
    NeedAtLeast(limit, 1)
    body {
        struct descrip text;
        OpenChannel(channel, self);

        Try(channel_read_some(channel, (size_t)limit, &text));
        return text;
    }
end

function io_channel_line(stream)
    body {
        struct descrip line;
        OpenChannel(channel, stream);

        Try(channel_read_line(channel, &line));
        return line;
    }
end
