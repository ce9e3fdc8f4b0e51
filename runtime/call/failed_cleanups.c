/* Carries an error from a cleanup to whoever ran it. */
#include "runtime/call/failed_cleanups.h"

#include <stdlib.h>

#include "runtime/call/record.h"

PLATFORM_THREAD_LOCAL struct failed_cleanup *failed_cleanup;

static void forget_failure(void)
{
    free(failed_cleanup);
    failed_cleanup = NULL;
}

void tenon_fail_cleanup(const char *text)
{
    size_t size = strlen(text) + 1;

    forget_failure();
    if (!(failed_cleanup = malloc(sizeof *failed_cleanup + size)))
        return;
    failed_cleanup->is_waiting = true;
    failed_cleanup->error =
        (tenon_error){-1, memcpy(failed_cleanup->text, text, size), .kind = TENON_OTHER_ERROR};
}

static void raise_failure(void *text)
{
    tenon_errorf("%s", (const char *)text);
    tenon_set_error(0, NULL);
}

bool take_failed_cleanup(bool may_report)
{
    struct failed_cleanup *failure = failed_cleanup;

    if (!failure->is_waiting)
        return true;
    failure->is_waiting = false;
    if (!TENON_HAS_HEAP && may_report && !listener)
        return false;

    /* Entering the runtime may run other cleanups. */
    failed_cleanup = NULL;
    if (may_report && listener) {
        raise_failure(failure->text);
    } else if (TENON_HAS_HEAP && may_report && tenon_enter()) {
        tenon_protect(raise_failure, failure->text);
        tenon_leave();
    }
    free(failure);
    return false;
}

bool tenon_cleanups_succeeded(void)
{
    return cleanup_succeeded(true);
}
