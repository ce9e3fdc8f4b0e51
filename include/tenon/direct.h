/* Calling a typed function with C values. tenon.h includes this, and tenon/slots.h says what a slot
 * holds.
 *
 *     tenon_direct call;
 *     tenon_value result;
 *
 *     tenon_direct_open(&call, sizeof call, tenon_signature_of(function));
 *     if (tenon_direct_call(&call, args, argc, &result) == TENON_LAST)
 *         use(result);
 *     tenon_direct_close(&call);
 *
 * The caller keeps the arguments' memory and handles as they are until it closes the call. Results,
 * errors and reasons last until its next step or its closing, whichever is first.
 *
 * A parallel function needs nothing else, and any thread may make the next step, though only one at
 * a time. For any other function, hold the lock from making the arguments until reading the
 * results, as for tenon_call(), and keep the results in local variables. */
#ifndef TENON_DIRECT_H
#define TENON_DIRECT_H

#include "arguments.h"
#include "slots.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The slow paths of the inline functions below. */
TENON_API tenon_status tenon_direct_start(tenon_direct *call, const tenon_value *args, int argc,
                                          tenon_value *results);
TENON_API tenon_status tenon_direct_resume(tenon_direct *call, tenon_value *results);
TENON_API tenon_status tenon_direct_section(tenon_direct *call, tenon_start_fn *section,
                                            const tenon_value *args, int argc,
                                            tenon_value *results);
TENON_API bool tenon_direct_stop(tenon_direct *call);
TENON_API void tenon_direct_release(tenon_direct *call);

/* The size of a record that has its function's frame after it. A smaller one costs a malloc(). */
static inline size_t tenon_direct_size(const tenon_signature *signature)
{
    return sizeof(tenon_direct) + (signature->parallel ? signature->frame_size : 0);
}

static TENON_ALWAYS_INLINE void tenon_direct_rewind(tenon_direct *call)
{
    call->first = call->next = call->room;
    call->first_end = call->end = call->room + sizeof call->room;
    call->lasting = NULL;
    call->generator = NULL;
    call->is_suspended = false;
}

/* Prepares `size` bytes, aligned as a tenon_direct is, for any number of calls in turn. The
 * signature must have a direct entry. */
static TENON_ALWAYS_INLINE void tenon_direct_open(tenon_direct *call, size_t size,
                                                  const tenon_signature *signature)
{
    call->signature = signature;
    call->allocator = NULL;
    call->owned = NULL;
    call->owned_size = 0;
    call->report = NULL;
    call->entry = signature->parallel ? signature->call : NULL;
    call->has_room_for_frame = size >= tenon_direct_size(signature);
    tenon_direct_rewind(call);
}

/* Memory for an argument that the caller has to copy or convert, aligned to 16. It lasts as long as
 * the call needs it to. NULL if there is none, and then the record has the error. */
TENON_API void *tenon_direct_allocate(tenon_direct *call, size_t size);

/* A host's array of numbers. */
typedef struct tenon_array {
    void *data;
    size_t count;
    ptrdiff_t stride;   /* In bytes. */
    tenon_kind element; /* TENON_KIND_ANY for bytes that have no type, which `count` then counts. */
    bool is_swapped, is_writable;
} tenon_array;

/* The slot for an array parameter. It is the array's own memory if that has the declared elements,
 * packed. Otherwise it is a converted copy; or an unfit slot, if the function would write to that
 * or an element does not fit. */
TENON_API tenon_value tenon_direct_array(tenon_direct *call, const tenon_declared *type,
                                         const tenon_array *array);

/* The slot for an SQL value that is not of its parameter's type, converted as SQL's own functions
 * convert theirs: a number to its numeral, and text to a number, or from JSON to an array. A NUL
 * must follow the text. Any other value is given back, for the entry to refuse. */
TENON_API tenon_value tenon_direct_sql(tenon_direct *call, const tenon_declared *type,
                                       tenon_value number_or_text);

/* If not, then a plain parallel call that has returned loses nothing if it is never closed. */
static TENON_ALWAYS_INLINE bool tenon_direct_owns_memory(const tenon_direct *call)
{
    return call->owned;
}

/* Releases the latest step's results, which the next step would do anyway. */
static TENON_ALWAYS_INLINE void tenon_direct_clear(tenon_direct *call)
{
    if (TENON_UNLIKELY(call->owned != call->lasting || call->report))
        tenon_direct_release(call);
    call->next = call->first;
}

/* Runs a new call to its first result, which fills a slot for each column, or else just one. Only
 * after TENON_RESULT may there be more. */
static TENON_ALWAYS_INLINE tenon_status tenon_direct_call(tenon_direct *call,
                                                          const tenon_value *args, int argc,
                                                          tenon_value *results)
{
    if (TENON_LIKELY(call->entry))
        return call->entry(call, args, argc, results).status;
    return tenon_direct_start(call, args, argc, results);
}

/* The usual case of the next function, for a call that is suspended. `frame` is the call's. If that
 * follows the record, a host can start the step sooner by not loading its address. */
static TENON_ALWAYS_INLINE tenon_status tenon_direct_step(tenon_direct *call,
                                                          tenon_direct_frame *frame,
                                                          tenon_value *results)
{
    tenon_status status = frame->header.resume(&frame->header, results).status;

    call->is_suspended = status == TENON_RESULT;
    return status;
}

/* Runs a call to its next result. Once it is over, it only ever fails. */
static TENON_ALWAYS_INLINE tenon_status tenon_direct_next(tenon_direct *call, tenon_value *results)
{
    tenon_direct_clear(call);
    if (TENON_UNLIKELY(!call->is_suspended))
        return tenon_direct_resume(call, results);
    return tenon_direct_step(call, call->frame, results);
}

/* Gives `result`. The processor mispredicts the return of a function that has made a step of a
 * stackful call, unless it ends with a tail call of this. Anywhere else, that is slower. */
TENON_API void *tenon_direct_return(void *result);

/* Ends the call, runs its cleanup if that is still owed, and releases all that it holds. The record
 * is then ready for another call, and needs no other closing. It takes the lock if it needs it, and
 * gives false if a cleanup raised an error, which is then tenon_last_error(). */
static TENON_ALWAYS_INLINE bool tenon_direct_close(tenon_direct *call)
{
    if (TENON_UNLIKELY(!call->entry))
        return tenon_direct_stop(call);
    tenon_direct_clear(call);
    return true;
}

/* tenon_direct_close() for a finalizer, of a call that is not parallel. It never waits for the
 * lock, and ignores any error. The record and the arguments are needed until `done` is called,
 * which is at once, or else later and by whichever thread has the lock. */
TENON_API void tenon_direct_drop(tenon_direct *call, void (*done)(tenon_direct *call));

/* After TENON_ERROR. A wrong argument is described in `wording`, or in Icon's words if that is
 * NULL. `args` are the call's, or NULL. The offending value is a slot. */
TENON_API const struct tenon_error *tenon_direct_error(tenon_direct *call,
                                                       const tenon_wording *wording,
                                                       const tenon_value *args, int argc);

/* How RTL spells a C type, as in "int32_t" and "text"; NULL for any other kind. */
TENON_API const char *tenon_name_of_kind(tenon_kind kind);

TENON_API int tenon_is_utf8(const char *bytes, intptr_t size);

/* After TENON_FAILED: the reason that the function gave, or NULL. */
TENON_API const char *tenon_direct_reason(const tenon_direct *call);

/* If the span is at the start of memory that the call allocated for it alone, the caller becomes
 * the owner of that. Gives what the allocator stored, with `*is_allocators` true; or else the
 * span's own address, for free(). Gives NULL for any other span, which the caller has to copy. */
TENON_API void *tenon_direct_take(tenon_direct *call, tenon_value span, bool *is_allocators);

/* Gives the caller a reference to a counted handle that is among the results, which is quicker than
 * tenon_counted_retain(). If it returns true, the handle is new, and nobody else has one. */
TENON_API bool tenon_direct_keep(tenon_direct *call, void *body);

/* Batches. Each works on the rows from `*row` to `end`, and moves `*row` past those that it has
 * done, whose results last until the record is cleared or closed. Every function with a direct
 * entry has them; a parallel one runs in a loop that was compiled round its body.
 *
 * A result's vector needs a validity, with its bits set, if that result can be null. */

/* Calls a plain function for each row of `args`, which has a vector for each parameter. A row in
 * which a declared parameter with no default is null gives null, and so does a call that fails with
 * no reason. Gives TENON_LAST, or else the outcome of the call for `*row`, which stopped it.
 *
 * Steps an aggregate that has begun with each such row, and then `results` is not used. */
TENON_API tenon_status tenon_direct_map(tenon_direct *call, const tenon_vector *args,
                                        const tenon_vector *results, size_t *row, size_t end);

/* Stores a generator's results. The first batch of a call has its arguments, and later ones have
 * NULL. Gives TENON_RESULT if there may be more, even if it stops short of `end` to save memory, or
 * else how the call ended, after any rows that came before that. */
TENON_API tenon_status tenon_direct_fill(tenon_direct *call, const tenon_value *args, int argc,
                                         const tenon_vector *results, size_t *row, size_t end);

/* Aggregates. One begins with tenon_direct_call() and no arguments, which gives TENON_RESULT and no
 * value, and ends with tenon_direct_close(). In between, each of these may come at any time, and
 * gives TENON_LAST if it succeeds. The arguments of a row are needed only while it is given. */

typedef enum tenon_aggregation {
    TENON_STEP,
    TENON_REMOVE, /* If the aggregate has that section. */
    TENON_VALUE   /* It takes no arguments, and is the only one to give results. */
} tenon_aggregation;

static TENON_ALWAYS_INLINE tenon_status tenon_direct_aggregate(tenon_direct *call,
                                                               tenon_aggregation what,
                                                               const tenon_value *args, int argc,
                                                               tenon_value *results)
{
    const tenon_aggregate *sections = call->signature->aggregate;

    if (what == TENON_VALUE) {
        tenon_direct_clear(call);
        return tenon_direct_section(call, NULL, NULL, 0, results);
    }

    tenon_start_fn *section = what == TENON_STEP ? sections->step : sections->remove;
    tenon_status status = TENON_LIKELY(call->is_suspended && !call->report)
                              ? section(&call->frame->header, args, argc, NULL).status
                              : tenon_direct_section(call, section, args, argc, NULL);

    if (TENON_LIKELY(status == TENON_LAST))
        tenon_direct_clear(call);
    return status;
}

/* Adds the rows of `other`, which is unchanged, if the aggregate has that section. */
TENON_API tenon_status tenon_direct_merge(tenon_direct *call, const tenon_direct *other);

#ifdef __cplusplus
}
#endif

#endif
