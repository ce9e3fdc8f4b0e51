/* A channel is the buffering behind each of the library's own streams: a handle that holds the
 * input read ahead and the output not yet sent, over a device that moves the bytes.
 *
 * A function here that returns an int gives Succeeded, Failed with &why set, or Error with the
 * error pending. A device may run Icon code, which may use or close the very channel that it
 * serves, so no pointer into a window is kept across a call to a device. */
#ifndef TENON_ICON_CHANNEL_H
#define TENON_ICON_CHANNEL_H

#include <tenon/plugin.h>
#include <tenon/system.h>

enum { CHANNEL_BUFFER_SIZE = 64 * 1024 };

/* The contents are `bytes[start]` to `bytes[end - 1]`. */
struct window {
    char *bytes;
    size_t start, end, capacity;
};

struct channel;

struct device {
    /* Appends up to `wanted` bytes to the channel's input, or none at the end. */
    int (*receive)(struct channel *channel, size_t wanted);

    /* Takes some of the bytes. If it fails, errno is the system's reason, or 0. */
    int (*send)(struct channel *channel, const char *bytes, size_t length, size_t *sent);

    /* Moves the position back over input that was not used. It fails if there is no position. */
    int (*step_back)(struct channel *channel, size_t length);
};

struct channel {
    const struct device *device;
    struct window input, output;
    size_t read_ahead;     /* How much to ask the device for, when less would do. */
    size_t hold;           /* How much output may wait. If 0, none outlasts a call from Icon. */
    bool flush_at_newline; /* A line does not wait. */
    bool reader_is_gone;   /* The last write met a closed pipe or connection. */
    bool closed;

    /* What the device works on. */
    int descriptor;        /* Or -1. */
    word child;            /* The process at its other end, or 0. */
    bool child_is_fed;     /* That process reads from here. */
    bool is_standard;      /* It is standard input, output or error. */
    struct descrip stream; /* The Stream that a BufferStream wraps... */
    struct channel *below; /* ...and its channel, if Icon code need not be called to reach that. */

    struct descrip name; /* For a report of lost output. */
    struct descrip loss; /* Why output was lost, until the program has been told; or &null. */
    size_t dirty_index;  /* 1 + its place among the dirty channels, or 0 if it is clean. */
};

static inline size_t window_length(const struct window *window)
{
    return window->end - window->start;
}

/* Room for `length` more bytes after the contents. */
char *window_reserve(struct window *window, size_t length);

/* The length of the first line, whose end is not in the first `searched` bytes. `*ending` is the
 * length of its "\n" or "\r\n", or 0 if it has neither. The window is not empty. */
static inline size_t find_line(const struct window *window, size_t searched, size_t *ending)
{
    const char *first = window->bytes + window->start;
    const char *newline = memchr(first + searched, '\n', window_length(window) - searched);

    *ending = !newline ? 0 : newline > first && newline[-1] == '\r' ? 2 : 1;
    return newline ? (size_t)(newline - first) + 1 - *ending : window_length(window);
}

struct channel *channel_new(const struct device *device, const struct descrip *name);
void channel_value(struct channel *channel, dptr out);

/* Releases the buffers and the descriptor, without flushing, and reports a loss that the program
 * has not heeded. It fails if the system's close does. */
int channel_close(struct channel *channel);

/* Sets both `read_ahead` and `hold`, for a channel whose output has been flushed. */
void channel_set_buffer_size(struct channel *channel, size_t size);

/* Input. The first two give &null at the end, and a line comes without its "\n" or "\r\n". */
int channel_read_line(struct channel *channel, dptr line);
int channel_read_some(struct channel *channel, size_t limit, dptr text);
int channel_read_exactly(struct channel *channel, size_t length, dptr text);
void channel_unread(struct channel *channel, const char *bytes, size_t length);

/* Gives the input that was read ahead back to the device, if that can be done. */
int channel_give_back(struct channel *channel);

/* Offers bytes straight to the device, which may take only some. */
int channel_send(struct channel *channel, const char *bytes, size_t length, size_t *sent);

/* Output is some calls of channel_put(), then one of channel_end_puts(). */
int channel_put_slowly(struct channel *channel, const char *bytes, size_t length);
int channel_flush(struct channel *channel);

static inline int channel_put(struct channel *channel, const char *bytes, size_t length)
{
    struct window *output = &channel->output;

    if (length >= output->capacity - output->end || (channel->hold && output->end == 0))
        return channel_put_slowly(channel, bytes, length);
    memcpy(output->bytes + output->end, bytes, length);
    output->end += length;
    return tenon_Succeeded;
}

int channel_end_puts(struct channel *channel);

/* A flush that the program asked for: it also fails if any output was lost before. */
int channel_flush_and_tell(struct channel *channel);

#endif
