/* The slow way into a function: convert one argument, and call it again.
 *
 * A function that converted the argument itself would have to keep its other values across that
 * call, and would save registers for them on every entry. One that leaves to be called again keeps
 * nothing, so its usual path is a comparison for each argument. */
#ifndef TENON_RETRY_H
#define TENON_RETRY_H

#include "conversions.h"
#include "results.h"

typedef struct tenon_retry {
    int position;
    int coercion;
    int (*is_ready)(const struct descrip *);
    int error; /* Raised if the argument does not convert. */
} tenon_retry;

/* Only a function with a few parameters, and no use for further arguments, may be retried. Returns
 * how many arguments are in `ready`, or 0 with an error pending. */
static TENON_ALWAYS_INLINE int tenon_prepare_retry(const struct descrip *args, int argc,
                                                   const tenon_retry *retry, dptr ready)
{
    int count = Min(Max(argc, retry->position + 1), TENON_FEW_ARGUMENTS);
    struct descrip original;
    dptr converted = &ready[retry->position];

    for (int i = 0; i < count; i++)
        tenon_take(args, argc, i, &ready[i]);

    /* An integer may turn out to be too large for a word. */
    if (tenon_coerce(converted, retry->coercion) && retry->is_ready(converted))
        return count;
    tenon_take(args, argc, retry->position, &original);
    tenon_set_error(retry->error, &original);
    return 0;
}

static TENON_COLD tenon_outcome tenon_retry_call(struct b_proc *callee, const struct descrip *args,
                                                 int argc, dptr result, tenon_call_fn *call,
                                                 const tenon_retry *retry)
{
    struct descrip ready[TENON_FEW_ARGUMENTS];
    int count = tenon_prepare_retry(args, argc, retry, ready);

    return count ? call(callee, ready, count, result) : TENON_OUTCOME(TENON_ERROR);
}

static TENON_COLD tenon_outcome tenon_retry_start(tenon_frame *frame, const struct descrip *args,
                                                  int argc, dptr result, tenon_start_fn *start,
                                                  const tenon_retry *retry)
{
    struct descrip ready[TENON_FEW_ARGUMENTS];
    int count = tenon_prepare_retry(args, argc, retry, ready);

    return count ? start(frame, ready, count, result) : TENON_OUTCOME(TENON_ERROR);
}

#endif
