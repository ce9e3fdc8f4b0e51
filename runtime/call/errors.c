/* Records the pending error, and the reason for a failure. */
#include "runtime/call/errors.h"

#include <errno.h>
#include <stdio.h>

#include "runtime/call/lock.h"
#include "runtime/call/record.h"
#include "runtime/call/start.h"
#include "runtime/heap/heap.h"

tenon_pending_error tenon_pending;
struct descrip tenon_reason, tenon_t_errortext;

static void trace_errors(void)
{
    tenon_mark(&tenon_pending.text);
    tenon_mark(&tenon_pending.detail);
    tenon_mark(&tenon_pending.value);
    tenon_mark(&tenon_pending.culprit);
    tenon_mark(&tenon_reason);
    tenon_mark(&tenon_t_errortext);
}

void start_errors(void)
{
    static tenon_tracer tracer = {.trace = trace_errors};

    LitStr("", &tenon_reason);
    LitStr("", &tenon_t_errortext);
    tenon_add_tracer(&tracer);
}

/* Straight into the heap, since the arguments may be in buffprintf()'s own buffer. */
static struct descrip format_string(const char *format, va_list arguments)
{
    struct descrip text;
    char usual[256];
    va_list again;

    va_copy(again, arguments);

    int length = vsnprintf(usual, sizeof usual, format, again);

    va_end(again);
    if (length < (int)sizeof usual) {
        tenon_bytes2string(usual, Max(length, 0), &text);
        return text;
    }
    MakeStr(tenon_allocate_string(length + 1), length, &text);
    vsnprintf(StrLoc(text), (size_t)length + 1, format, arguments);
    return text;
}

/* Declares `text`, made from the variable arguments that follow `format`. */
#define FORMATTED(text, format)                             \
    va_list arguments;                                      \
    va_start(arguments, format);                            \
    struct descrip text = format_string(format, arguments); \
    va_end(arguments)

/* A parallel function may reach a helper that rtt did not see, and that reports with no record
 * listening. What it says is lost, since the runtime is not this thread's to change. */
static bool is_for_runtime(void)
{
    return TENON_HAS_HEAP && !listener && lock_depth() > 0;
}

/* Ends the function unless the text is for the runtime, once `set` has given it to any record. */
#define UNLESS_HEARD(set, format)                                   \
    if (!is_for_runtime()) {                                        \
        va_list heard;                                              \
        va_start(heard, format);                                    \
        if (listener)                                               \
            set(listener, record_vprintf(listener, format, heard)); \
        va_end(heard);                                              \
        return;                                                     \
    }

static void replace_error(int number, struct descrip text)
{
    tenon_pending = (tenon_pending_error){.number = number, .text = text};
    LitStr("", &tenon_pending.detail);
    tenon_make(D_Null, 0, &tenon_pending.value);
}

/* A numbered error with no value allocates nothing, so running out of memory can be reported. */
void tenon_set_error(int number, const struct descrip *value)
{
    struct descrip text, offender;

    if (listener)
        record_set_error(listener, number, value);
    if (!is_for_runtime())
        return;

    /* First, since it may be the value of the error that this one replaces. */
    if (value)
        tenon_give(&offender, *value);

    if (number < 0) {
        if (!tenon_cnv_str(&tenon_t_errortext, &text))
            LitStr("", &text);
        tenon_give(&text, text);
        replace_error(-1, text);
    } else if (number > 0) {
        struct descrip detail = tenon_pending.is_draft ? tenon_pending.text : tenon_emptystr;

        CMakeStr(tenon_error_text(number), &text);
        replace_error(number, text);
        tenon_pending.detail = detail;
    } else if (tenon_pending.number == 0) {
        tenon_set_error(500, NULL);
        LitStr("runerr(0) found no error pending", &tenon_pending.detail);
    }
    tenon_pending.is_draft = false;
    if (value) {
        tenon_pending.value = offender;
        tenon_pending.has_value = true;
    }
}

void tenon_errorf(const char *format, ...)
{
    UNLESS_HEARD(record_set_text, format)
    FORMATTED(text, format);
    replace_error(-1, text);
    tenon_pending.is_draft = true;
}

void tenon_explain_error(const char *format, ...)
{
    UNLESS_HEARD(record_set_detail, format)
    FORMATTED(detail, format);
    tenon_pending.detail = detail;
}

_Static_assert(sizeof tenon_pending <= sizeof(struct tenon_saved_error), "plugins hold errors");

void tenon_save_error(struct tenon_saved_error *saved)
{
    memcpy(saved, &tenon_pending, sizeof tenon_pending);
}

void tenon_restore_error(const struct tenon_saved_error *saved)
{
    memcpy(&tenon_pending, saved, sizeof tenon_pending);
}

static TENON_NORETURN void throw_as(tenon_severity severity)
{
    tenon_pending.severity = severity;
    tenon_throw();
}

void tenon_raise(int number, const struct descrip *value)
{
    tenon_set_error(number, value);
    tenon_throw();
}

void tenon_fatalerr(int number, const struct descrip *value)
{
    tenon_set_error(number, value);
    throw_as(TENON_FATAL);
}

void tenon_ffatalerr(const char *format, ...)
{
    FORMATTED(text, format);
    replace_error(-1, text);
    throw_as(TENON_FATAL);
}

void tenon_syserr(const char *format, ...)
{
    FORMATTED(text, format);
    replace_error(-1, text);
    throw_as(TENON_INTERNAL);
}

void tenon_misused(const struct descrip *d, const char *accessor, const char *file, int line)
{
    /* What was passed may never have been initialised, so only a plain value is shown. */
    bool harmless = d->dword < 0 && d->dword >= D_Real;

    tenon_set_error(123, harmless ? d : NULL);
    tenon_explain_error("%s:%d: %s was given a value of another type", file, line, accessor);
    tenon_throw();
}

void tenon_fell_through(const char *file, int line)
{
    tenon_set_error(500, NULL);
    tenon_explain_error("%s:%d: the function ended without return, fail or runerr", file, line);
}

void tenon_surplus_arguments(int wanted, int given)
{
    tenon_set_error(168, NULL);
    tenon_explain_error("it takes at most %d, and was given %d", wanted, given);
}

void tenon_why(const char *reason)
{
    if (reason && !is_for_runtime())
        tenon_whyf("%s", reason);
    else if (reason)
        tenon_cstr2string(reason, &tenon_reason);
}

void tenon_whyf(const char *format, ...)
{
    UNLESS_HEARD(record_set_reason, format)
    FORMATTED(reason, format);
    tenon_reason = reason;
}

char *tenon_get_system_error(void)
{
    enum { SIZE = 256 };
    static char shared[SIZE];
    int number = errno;
    char *text = listener ? record_allocate(listener, SIZE) : shared;

    if (!text)
        return "";
    snprintf(text, SIZE, "%s (errno=%d)", strerror(number), number);
    errno = number;
    return text;
}

void tenon_errno2why(void)
{
    int number = errno;

    tenon_why(tenon_get_system_error());
    errno = number;
}
