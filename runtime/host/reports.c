/* Puts the pending error and the reason for a failure into words for a host. */
#include <stdio.h>

#include "runtime/call/errors.h"
#include "runtime/call/failed_cleanups.h"
#include "runtime/call/lock.h"
#include "runtime/host/entry.h"
#include "runtime/values/image.h"
#include "runtime/values/text.h"

static struct descrip message, reason;

static void trace_reports(void)
{
    tenon_mark(&message);
    tenon_mark(&reason);
}

/* Copies `text` to `*kept` with a NUL after it. */
static const char *keep_terminated(const struct descrip *text, dptr kept)
{
    static tenon_tracer tracer = {.trace = trace_reports};
    struct descrip nul;

    tenon_add_tracer(&tracer);
    tenon_one_char_string(0, &nul);
    tenon_concatenate_strings(text, &nul, kept);
    return StrLoc(*kept);
}

void host_blame(const struct b_proc *culprit)
{
    /* The innermost function is the one to name, when an error has come out through a callback. */
    if (StrLen(tenon_pending.culprit) == 0)
        tenon_pending.culprit = culprit->name;
}

void host_throw_as(int number)
{
    tenon_pending.number = number;
    tenon_throw();
}

/* The first range that holds the number decides. */
tenon_error_kind host_error_kind(int number)
{
    static const struct {
        int first, last;
        tenon_error_kind kind;
    } ranges[] = {
        {121, 121, TENON_UNSUPPORTED},      {128, 128, TENON_WRONG_VALUE},
        {148, 148, TENON_WRONG_VALUE},      {101, 199, TENON_WRONG_TYPE},
        {201, 202, TENON_DIVISION_BY_ZERO}, {203, 204, TENON_OVERFLOW},
        {207, 207, TENON_NO_SUCH_FIELD},    {209, 209, TENON_DIVISION_BY_ZERO},
        {205, 211, TENON_WRONG_VALUE},      {219, 219, TENON_WRONG_VALUE},
        {311, 311, TENON_TOO_DEEP},         {301, 319, TENON_NO_MEMORY},
        {602, 604, TENON_WRONG_TYPE},       {612, 612, TENON_UNSUPPORTED},
        {613, 613, TENON_WRONG_TYPE},       {615, 615, TENON_WRONG_TYPE},
        {620, 620, TENON_WRONG_TYPE},       {624, 625, TENON_WRONG_TYPE},
        {629, 629, TENON_UNSUPPORTED},      {630, 635, TENON_WRONG_TYPE},
    };

    for (size_t i = 0; i < ElemCount(ranges); i++)
        if (number >= ranges[i].first && number <= ranges[i].last)
            return ranges[i].kind;
    return TENON_OTHER_ERROR;
}

static void append(dptr line, const char *separator, const struct descrip *part)
{
    struct descrip between;

    if (StrLen(*part) == 0)
        return;
    CMakeStr(StrLen(*line) > 0 ? separator : "", &between);
    tenon_concatenate_strings(line, &between, line);
    tenon_concatenate_strings(line, part, line);
}

static void describe_error(void *data)
{
    tenon_error *error = data;
    struct descrip line = tenon_emptystr, part;

    append(&line, "", &tenon_pending.culprit);
    part = tenon_pending.text;
    if (StrLen(part) == 0)
        tenon_cstr2string(tenon_buffprintf("Error %d", error->number), &part);
    append(&line, ": ", &part);
    append(&line, ": ", &tenon_pending.detail);
    if (error->has_value) {
        tenon_brief_image(&error->value, &part);
        append(&line, "; offending value: ", &part);
    }
    error->message = keep_terminated(&line, &message);
}

const tenon_error *tenon_last_error(void)
{
    static const tenon_error no_heap = {309, "This package has no heap", .kind = TENON_NO_MEMORY};

    if (!TENON_HAS_HEAP)
        return failed_cleanup ? &failed_cleanup->error : &no_heap;

    static const tenon_error no_runtime = {
        .number = 309, .message = "Out of memory", .kind = TENON_NO_MEMORY};
    static tenon_error error;

    if (!tenon_enter())
        return &no_runtime;

    tenon_pending_error pending = tenon_pending;

    error = (tenon_error){pending.number, NULL,           pending.has_value,
                          pending.value,  pending.origin, host_error_kind(pending.number)};
    if (pending.number != 0 && !tenon_protect(describe_error, &error)) {
        tenon_pending = pending;
        error.message = tenon_error_text(pending.number > 0 ? pending.number : 309);
    }
    tenon_leave();
    return pending.number != 0 ? &error : NULL;
}

static void describe_reason(void *data)
{
    *(const char **)data = keep_terminated(&tenon_reason, &reason);
}

const char *tenon_last_reason(void)
{
    const char *text = NULL;

    /* Asked at the end of every iteration, so having no reason is quick. */
    if (!enter_runtime(true))
        return NULL;
    if (StrLen(tenon_reason) > 0 && !tenon_protect(describe_reason, (void *)&text))
        text = tenon_error_text(309);
    leave_runtime();
    return text;
}

int tenon_errno_of(const char *reason)
{
    const char *last = reason ? strrchr(reason, '(') : NULL;
    int number = 0, end = 0;

    return last && sscanf(last, "(errno=%5d)%n", &number, &end) == 1 && end && !last[end] ? number
                                                                                          : 0;
}
