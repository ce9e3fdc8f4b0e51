/* The record of a direct call: what it owns, and what it reports.
 *
 * A record belongs to one call, so nothing here needs the lock, and nothing throws. When memory
 * runs out, the record reports error 309 and the function that asked gets NULL. */
#ifndef RUNTIME_CALL_RECORD_H
#define RUNTIME_CALL_RECORD_H

#include <tenon/typed.h>

#include "platform/thread.h"

struct tenon_owned {
    struct tenon_owned *next;
    enum {
        OWNS_ITSELF, /* `bytes` follows this node. */
        OWNS_MALLOC,
        OWNS_OBJECT, /* Of the host's allocator. */
        OWNS_HANDLE  /* A reference to the counted handle whose body is `bytes`. */
    } kind;
    bool is_in_room; /* The node itself is among the record's small allocations. */
    char *bytes;
    size_t size;
    void *object;
    _Alignas(16) char own_bytes[];
};

/* The strings are the record's, and NULL if there are none. */
struct tenon_report {
    int number; /* As in tenon_pending_error. */
    const char *text, *detail, *reason;
    bool has_value;
    tenon_value value; /* A slot. */
    int argument;      /* The position of the one that `value` is, if it was refused; else -1. */
    bool is_reply;     /* That one is a typed callback, and `value` is what it returned. */
};

static inline bool record_is_boxed(const tenon_direct *call)
{
    return TENON_HAS_HEAP && tenon_direct_is_boxed(call);
}

/* Memory outside the heap, which lasts until the record is next released. */
void *record_allocate(tenon_direct *call, size_t size);
const char *record_printf(tenon_direct *call, const char *format, ...) TENON_PRINTF(2);
const char *record_vprintf(tenon_direct *call, const char *format, va_list arguments);

/* Releases all that is newer than `last`, but for the handles that `frame` still points into. */
void record_release(tenon_direct *call, struct tenon_owned *last, const tenon_direct_frame *frame);

/* The report that the record has, or a new one. */
struct tenon_report *record_report(tenon_direct *call);

/* These do to a record what the functions of errors.h do to the runtime. `text` is the record's. */
void record_set_error(tenon_direct *call, int number, const tenon_value *value);
void record_set_text(tenon_direct *call, const char *text);
void record_set_detail(tenon_direct *call, const char *text);
void record_set_reason(tenon_direct *call, const char *text);

/* The record that takes this thread's errors and reasons in the runtime's place, or NULL. A helper
 * in plain C can then call whyf() whether or not its caller is a parallel function. */
extern PLATFORM_THREAD_LOCAL tenon_direct *listener;

#endif
