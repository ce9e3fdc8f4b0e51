/* Entries into the runtime that are about the runtime as a whole. */
#include "runtime/host/entry.h"

#include <stdlib.h>

#include "platform/process.h"
#include "runtime/call/errors.h"
#include "runtime/call/lock.h"
#include "runtime/classes/counted.h"

bool(host_run)(void (*body)(void *data), void *data)
{
    if (!enter_runtime(true))
        return false;
    if (lock_depth() == 1)
        hosts_rely_on_locals = true;

    bool finished = tenon_protect(body, data);

    leave_runtime();
    return finished;
}

static void collect_now(void *unused)
{
    (void)unused;
    tenon_collect(tenon_User);
}

void tenon_collect_garbage(void)
{
    if (enter_runtime(true)) {
        tenon_protect(collect_now, NULL);
        leave_runtime();
    }
}

bool tenon_with_runtime(void (*body)(void *data), void *data)
{
    if (!tenon_enter())
        return false;
    body(data);
    tenon_leave();
    return true;
}

bool tenon_has_stack(void)
{
    if (!enter_runtime(true))
        return false;

    bool has_room = has_stack();

    leave_runtime();
    return has_room;
}

static long loading_process;

static void shut_down(void)
{
    /* A forked child shares its parent's files and connections, and must not end them. A thread
     * that is still inside the runtime would make the exit wait, perhaps for ever. */
    if (platform_process_id() != loading_process)
        return;
    if (tenon_try_enter()) {
        tenon_shutdown();
        tenon_leave();
    } else {
        close_all_counted();
    }
}

void host_shut_down_at_exit(void)
{
    if (loading_process == 0 && atexit(shut_down) == 0)
        loading_process = platform_process_id();
}
