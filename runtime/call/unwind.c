/* Ends calls early, and runs the cleanups that they owe.
 *
 * Every entry into the runtime and every callback sets a catcher, so a throw lands before it can
 * cross a frame of a host or of a C library. Each running call that owes a cleanup is on the chain
 * from `tenon_running_frame`, and its cleanup runs once, while its C frame still exists. */
#include "runtime/call/unwind.h"

#include <stdlib.h>

#include "platform/tools.h"
#include "runtime/call/failed_cleanups.h"

struct catcher *innermost_catcher, outermost_catcher;
tenon_frame *tenon_running_frame;

static tenon_outcome run_body(void (*body)(void *data), void *data)
{
    body(data);
    return TENON_OUTCOME(TENON_LAST);
}

static tenon_status guard_body(struct catcher *catcher, void (*body)(void *data), void *data)
{
    RETURN_GUARDED(catcher, run_body, body, data);
}

bool tenon_protect(void (*body)(void *data), void *data)
{
    struct catcher catcher;

    start_catching(&catcher);

    bool finished = guard_body(&catcher, body, data) == TENON_LAST;

    stop_catching(&catcher);
    return finished;
}

const void *tenon_landing_place(void)
{
    return innermost_catcher;
}

static void run_cleanup(void *data)
{
    tenon_frame *frame = data;
    void (*cleanup)(tenon_frame *) = frame->cleanup;

    /* First, so that it runs once whatever it does. */
    frame->cleanup = NULL;
    cleanup(frame);
}

int tenon_close_frame(tenon_frame *frame)
{
    if (!frame->cleanup)
        return 1;

    tenon_pending_error error = tenon_pending;
    struct descrip reason = tenon_reason;

    if (!tenon_protect(run_cleanup, frame) || !cleanup_succeeded(true)) {
        /* A cleanup that may throw first names another, for what has to be done regardless. */
        tenon_close_frame(frame);
        return 0;
    }
    tenon_pending = error;
    tenon_reason = reason;
    return 1;
}

void tenon_throw(void)
{
    struct catcher *catcher = innermost_catcher;
    tenon_pending_error error = tenon_pending;

    /* Every way into the runtime sets a catcher. Only a plugin that uses the API from outside any
     * call, as from a thread of its own, gets here, and there is no one to return to. */
    if (!catcher)
        abort();

    /* Before the jump, while the frames that are on the C stack still exist. */
    while (tenon_running_frame != catcher->running_frame) {
        tenon_frame *frame = tenon_running_frame;

        /* It calls this again, once the C++ frames above it are gone. */
        if ((void *)frame->callee == frame)
            ((tenon_unwinder *)frame)->unwind();
        tenon_running_frame = frame->outer;
        tenon_close_frame(frame);
        tenon_pending = error;
    }
    platform_announce_jump();
    land(catcher->landing);
}
