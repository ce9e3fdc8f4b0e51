/* write() and its relations, for the library's own streams. The rest is in users_streams.icn. */
#include "native.ri"

#include <native/devices.h>
#include <native/methods.h>
#include <runtime/values/numerals.h>
#include <vm/host.h>

static int put_converted(struct channel *channel, const struct descrip *value)
{
    char numeral[TENON_NUMERAL_SIZE];
    struct descrip text;

    if (IsCInteger(*value))
        return channel_put(channel, numeral, (size_t)tenon_format_word(IntVal(*value), numeral));
    if (cnv_str(value, &text))
        return channel_put(channel, StrLoc(text), (size_t)StrLen(text));
    channel_end_puts(channel);
    ReturnErrVal(103, *value, Error);
}

static inline int put_value(struct channel *channel, const struct descrip *value)
{
    if (IsString(*value))
        return channel_put(channel, StrLoc(*value), (size_t)StrLen(*value));
    return put_converted(channel, value);
}

static inline int finish(struct channel *channel, bool end_line)
{
    int status = end_line ? channel_put(channel, "\n", 1) : Succeeded;

    return status == Succeeded ? channel_end_puts(channel) : status;
}

/* The stream's channel, if it is one of the library's and open. */
static struct channel *sink_of(const struct descrip *stream)
{
    struct channel *channel = plain_channel_of(stream);

    return channel && !channel->closed ? channel : NULL;
}

/* A stream among the values ends the line so far, and takes those that follow it. If it has no
 * sink, they all go to the Icon procedure `otherwise`. */
static int write_values(int descriptor, const struct descrip *values, int count, bool end_line,
                        const char *otherwise)
{
    struct channel *channel = standard_channel(descriptor);
    struct descrip ignored;
    int status = Succeeded;

    for (int i = 0; i < count && status == Succeeded; i++) {
        struct channel *next = NULL;

        if (is:object(values[i]) && ((next = sink_of(&values[i])) || is_stream(&values[i]))) {
            if (i > 0)
                status = finish(channel, end_line);
            if (status == Succeeded && !next)
                return tail_call(otherwise, end_line ? yesdesc : nulldesc, values + i, count - i,
                                 &ignored);
            channel = next;
        } else if (!is:null(values[i]))
            status = put_value(channel, &values[i]);
    }
    return status == Succeeded ? finish(channel, end_line) : status;
}

#begdef WriteProcedure(name, descriptor, end_line)
function io_##name(values[count])
    body {
        Try(write_values(descriptor, values, count, end_line, "io.write_by_methods"));
        return count > 0 ? values[count - 1] : nulldesc;
    }
end
#enddef

WriteProcedure(write, STDOUT_FILENO, true)
WriteProcedure(writes, STDOUT_FILENO, false)
WriteProcedure(ewrite, STDERR_FILENO, true)
WriteProcedure(ewrites, STDERR_FILENO, false)

function io_stop(values[count])
    body {
        if (write_values(STDERR_FILENO, values, count, true, "io.stop_by_methods") == Error)
            runerr(0);
        icon_exit(1);
        fail;
    }
end

#begdef WriteMethod(name, end_line)
function io_Stream_##name(self, values[count])
    body {
        struct channel *channel = sink_of(&self);
        struct descrip ignored;

        if (channel) {
            for (int i = 0; i < count; i++)
                Try(put_value(channel, &values[i]));
            Try(finish(channel, end_line));
        } else
            Try(tail_call("io.stream_" #name, self, values, count, &ignored));
        return self;
    }
end
#enddef

WriteMethod(write, true)
WriteMethod(writes, false)
