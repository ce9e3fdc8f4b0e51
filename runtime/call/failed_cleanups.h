/* The error of a cleanup that cannot throw it, since it may be running with no lock. It waits in
 * the cleanup's thread for whoever ran that, who has to take it at once. */
#ifndef RUNTIME_CALL_FAILED_CLEANUPS_H
#define RUNTIME_CALL_FAILED_CLEANUPS_H

#include <tenon.h>
#include <tenon/plugin.h>

#include "platform/thread.h"

struct failed_cleanup {
    bool is_waiting;
    tenon_error error; /* With no heap, this is tenon_last_error(). */
    char text[];
};

extern PLATFORM_THREAD_LOCAL struct failed_cleanup *failed_cleanup;

bool take_failed_cleanup(bool may_report);

/* If not, the error is now the listener's or else pending; or is dropped, unless `may_report`. */
static inline bool cleanup_succeeded(bool may_report)
{
    return TENON_LIKELY(!failed_cleanup) || take_failed_cleanup(may_report);
}

#endif
