/* The channels of standard input, output and error. Output goes through C's stdout, so that it
 * stays in order with whatever a plugin prints. */
#include "devices.h"

#include "platform/crash.h"
#include "platform/terminal.h"
#include "runtime/heap/heap.h"
#include "streams.h"
#include "system.h"
#include "vm/host.h"

enum { CLOSED_PIPE_STATUS = 141 }; /* What a shell reports for a death by SIGPIPE. */
enum { PROMPT_WRITES_A_SECOND = 50 };

static struct channel *channels[3];
static bool stdout_may_wait = true;
static int first_failure;

int flush_stdout(void)
{
    if (fflush(stdout) != 0 && !first_failure)
        first_failure = platform_write_failure();
    return first_failure;
}

/* When its reader has gone, as in `program | head`, the program ends without a word. */
static void end_quietly(void)
{
    static bool ending;

    if (ending)
        return;
    ending = true;
    icon_exit(CLOSED_PIPE_STATUS);
}

/* A line now and then, such as "ready" before a plugin blocks, has a reader waiting for it and
 * costs little to send. Only a flood is worth buffering. */
static bool is_flooding(void)
{
    static time_t second;
    static unsigned writes;
    time_t now = time(NULL);

    if (now != second) {
        second = now;
        writes = 0;
    }
    if (++writes == PROMPT_WRITES_A_SECOND)
        icon_flush_before_signals();
    return writes > PROMPT_WRITES_A_SECOND;
}

static int send_to_stdout(struct channel *channel, const char *bytes, size_t length, size_t *sent)
{
    if (channel->closed)
        return descriptor_device.send(channel, bytes, length, sent);
    if (first_failure != EPIPE && fwrite(bytes, 1, length, stdout) == length &&
        ((stdout_may_wait && is_flooding()) || fflush(stdout) == 0)) {
        *sent = length;
        return tenon_Succeeded;
    }
    if (!first_failure)
        first_failure = platform_write_failure();
    if (first_failure == EPIPE)
        end_quietly();
    errno = first_failure;
    return system_failure();
}

static int send_to_stderr(struct channel *channel, const char *bytes, size_t length, size_t *sent)
{
    int status = descriptor_device.send(channel, bytes, length, sent);

    if (status == tenon_Failed && errno == EPIPE)
        end_quietly();
    return status;
}

static void start_stdout(void)
{
    static char buffer[CHANNEL_BUFFER_SIZE];

    if (platform_is_terminal(stdout))
        stdout_may_wait = false;
    else if (fflush(stdout) == 0)
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
}

struct channel *standard_channel(int descriptor)
{
    static const char *const names[] = {"standard input", "standard output", "standard error"};
    static struct device devices[3];
    struct channel *channel = channels[descriptor];
    struct descrip value;

    if (TENON_LIKELY(channel))
        return channel;
    tenon_cstr2string(names[descriptor], &value);
    devices[descriptor] = descriptor_device;
    devices[descriptor].send = descriptor == STDOUT_FILENO ? send_to_stdout : send_to_stderr;
    channel = channel_new(&devices[descriptor], &value);
    channel_value(channel, &value);
    tenon_keep(value);
    channel->descriptor = descriptor;
    channel->is_standard = true;
    if (descriptor == STDIN_FILENO)
        channel->read_ahead = CHANNEL_BUFFER_SIZE;
    if (descriptor == STDOUT_FILENO)
        start_stdout();
    return channels[descriptor] = channel;
}

int flush_standard_streams(void)
{
    if (channels[STDIN_FILENO])
        channel_give_back(channels[STDIN_FILENO]);
    flush_stdout();

    /* A flush elsewhere, such as a plugin's, leaves only this trace of its failure. */
    return !first_failure && ferror(stdout) ? EIO : first_failure;
}

void expect_foreign_output(void)
{
    static bool asked;

    if (!asked && is_one_file(STDOUT_FILENO, STDERR_FILENO)) {
        stdout_may_wait = false;
        flush_stdout();
    }
    asked = true;
}
