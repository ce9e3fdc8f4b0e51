/* Runs a generator, a batch at a time, for the reader of an Arrow stream.
 *
 * Plain numbers are written in place by the batch entry. Anything else comes a row at a time, so
 * that it is copied only once, and nothing in the heap has to outlast a step. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenon/batch.h>

#include "runtime/arrow/columns.h"
#include "runtime/call/takers.h"

/* Batches start small, for a reader that wants a few rows, and grow while they fit in the cache. */
enum { FIRST_ROWS = 1024, MOST_ROWS = 64 * FIRST_ROWS };

struct stream {
    tenon_source *source;
    size_t rows;     /* Of the next batch. */
    bool is_reading; /* The call is the stream's to close. */
    bool is_over;
    int error; /* An errno, or 0. */
    char *message;
};

bool tenon_is_streamable(const tenon_signature *signature)
{
    for (int i = 0; i < tenon_count_results(signature); i++)
        if (!tenon_is_number_kind(tenon_result_types(signature)[i].kind) &&
            !tenon_is_span_kind(tenon_result_types(signature)[i].kind))
            return false;
    return signature->function->start != NULL;
}

/* Keeps the stream's first error. The message is the concatenation of the strings before a NULL. */
#define refuse(stream, error, ...) refuse_with(stream, error, (const char *[]){__VA_ARGS__, NULL})

static bool refuse_with(struct stream *stream, int error, const char *const *parts)
{
    size_t size = 1, at = 0;

    if (stream->error)
        return false;
    for (size_t i = 0; parts[i]; i++)
        size += strlen(parts[i]);
    stream->error = error;
    stream->message = malloc(size);
    for (size_t i = 0; stream->message && parts[i]; i++)
        at += (size_t)snprintf(stream->message + at, size - at, "%s", parts[i]);
    return false;
}

static bool lack_memory(struct stream *stream)
{
    return refuse(stream, ENOMEM, "Out of memory");
}

static void note_ending(struct stream *stream, tenon_status status)
{
    const tenon_source *source = stream->source;

    if (status == TENON_FAILED) {
        const char *reason = source->call ? tenon_direct_reason(source->call) : tenon_last_reason();

        if (reason)
            refuse(stream, EIO, source->signature->function->name, " failed: ", reason);
    } else if (status == TENON_ERROR && !stream->error) {
        if (!source->call)
            tenon_explain_generator(source->wording, source->generator);

        const tenon_error *error = source->call ? tenon_direct_error(source->call, source->wording,
                                                                     source->args, source->argc)
                                                : tenon_last_error();

        refuse(stream, error->kind == TENON_NO_MEMORY ? ENOMEM : EINVAL, error->message);
    }
}

static void close_call(struct stream *stream)
{
    const tenon_source *source = stream->source;

    if (stream->is_reading && source->call)
        tenon_direct_close(source->call);
    else if (stream->is_reading)
        tenon_stop(source->generator);
    stream->is_reading = false;
    stream->is_over = true;
}

static bool are_plain_numbers(const tenon_source *source)
{
    for (int i = 0; i < tenon_count_results(source->signature); i++)
        if (tenon_result_types(source->signature)[i].kind == TENON_KIND_BOOL ||
            !tenon_is_number_kind(tenon_result_types(source->signature)[i].kind))
            return false;
    return source->call != NULL;
}

static tenon_status fill_in_place(struct stream *stream, struct ArrowArray *batch, size_t *row)
{
    tenon_source *source = stream->source;
    tenon_vector vectors[batch->n_children];
    const tenon_value none = tenon_null();
    const tenon_value *args = source->has_begun ? NULL : source->args ? source->args : &none;

    for (int i = 0; i < batch->n_children; i++)
        vectors[i] = arrow_vector(batch->children[i], &tenon_result_types(source->signature)[i]);
    if (source->has_begun)
        tenon_direct_clear(source->call);
    source->has_begun = true;
    return tenon_direct_fill(source->call, args, source->argc, vectors, row, stream->rows);
}

static tenon_status take_row(tenon_source *source, tenon_value *slots)
{
    const tenon_function *function = source->signature->function;

    if (TENON_LIKELY(source->call && source->has_begun))
        return tenon_direct_next(source->call, slots);
    source->has_begun = true;
    if (source->call)
        return tenon_direct_call(source->call, source->args, source->argc, slots);

    tenon_status status = tenon_resume(source->generator, slots);

    if (status != TENON_RESULT)
        return status;

    const tenon_value *cells = function->n_columns ? tenon_columns_of(function, *slots) : slots;

    for (int i = 0; cells && i < tenon_count_results(source->signature); i++) {
        size_t size;
        const char *bytes = tenon_bytes_of(cells[i], &size);

        slots[i] = bytes ? tenon_span_slot(size, bytes) : cells[i];
    }
    return cells ? TENON_RESULT : TENON_ERROR;
}

/* A batch that is being filled by rows. */
struct filling {
    struct taker taker;
    struct stream *stream;
    struct ArrowArray *batch;
    size_t row, held; /* The next; and the bytes of spans so far. */
};

static bool has_room(const struct filling *filling, size_t rows)
{
    return filling->row + rows <= filling->stream->rows && filling->held < TENON_BATCH_MEMORY &&
           !filling->stream->error;
}

/* If it gives false, the stream has the error. */
static bool store_row(struct filling *filling)
{
    const tenon_value *slots = filling->taker.slots;
    struct stream *stream = filling->stream;
    const tenon_function *function = stream->source->signature->function;
    int column;
    const char *fault =
        arrow_store_row(filling->batch, filling->taker.types, filling->row, slots, &column);

    if (TENON_UNLIKELY(fault))
        return fault == arrow_no_memory
                   ? lack_memory(stream)
                   : refuse(stream, EINVAL, function->name, ": column '",
                            function->n_columns > 0 ? function->columns[column].name : "value",
                            "' must be ", fault);
    for (int i = 0; i < filling->batch->n_children; i++)
        filling->held += (size_t)Max(slots[i].dword, 0);
    filling->row++;
    return true;
}

static bool take_offer(struct taker *taker)
{
    struct filling *filling = (struct filling *)taker;

    return has_room(filling, 2) && store_row(filling);
}

static tenon_status fill_by_rows(struct stream *stream, struct ArrowArray *batch, size_t *row)
{
    tenon_source *source = stream->source;
    tenon_value slots[batch->n_children];
    struct filling filling = {make_taker(take_offer, source->signature, slots), stream, batch, *row,
                              0};
    tenon_status status = TENON_RESULT;

    while (status == TENON_RESULT && has_room(&filling, 1)) {
        if (source->call && can_offer_results(source->call)) {
            tenon_direct_clear(source->call);
            status = resume_offering(source->call, &filling.taker);
        } else {
            status = take_row(source, slots);
        }
        if (status <= TENON_LAST && (stream->error || !store_row(&filling)))
            status = TENON_ERROR;
    }
    *row = filling.row;
    return status;
}

/* Gives the number of rows. */
static size_t fill(struct stream *stream, struct ArrowArray *batch)
{
    const tenon_source *source = stream->source;
    bool needs_lock = !source->call || !source->signature->parallel;
    size_t rows = 0;

    if (!arrow_begin_batch(source->signature, stream->rows, batch) ||
        (needs_lock && !tenon_enter())) {
        lack_memory(stream);
        close_call(stream);
        return 0;
    }

    tenon_status status =
        (are_plain_numbers(source) ? fill_in_place : fill_by_rows)(stream, batch, &rows);

    if (status != TENON_RESULT) {
        note_ending(stream, status);
        close_call(stream);
    }
    if (needs_lock)
        tenon_leave();
    arrow_end_batch(source->signature, rows, batch);
    stream->rows = Min(4 * stream->rows, (size_t)MOST_ROWS);
    return rows;
}

static int get_next(struct ArrowArrayStream *outside, struct ArrowArray *batch)
{
    struct stream *stream = outside->private_data;
    tenon_source *source = stream->source;

    batch->release = NULL;
    if (stream->is_over)
        return stream->error;

    const char *refusal = source->begin_batch ? source->begin_batch(source) : NULL;

    if (refusal) {
        refuse(stream, EINVAL, source->signature->function->name, ": ", refusal);
        close_call(stream);
        return stream->error;
    }
    stream->is_reading = source->call || source->generator;
    stream->is_over = !stream->is_reading;

    size_t rows = stream->is_reading ? fill(stream, batch) : 0;

    if (source->end_batch)
        source->end_batch(source);
    if (rows == 0 && batch->release)
        batch->release(batch);
    return rows > 0 ? 0 : stream->error;
}

static int get_schema(struct ArrowArrayStream *outside, struct ArrowSchema *schema)
{
    const struct stream *stream = outside->private_data;

    if (arrow_describe(stream->source->signature, schema))
        return 0;
    if (schema->release)
        schema->release(schema);
    return ENOMEM;
}

static const char *get_last_error(struct ArrowArrayStream *outside)
{
    return ((const struct stream *)outside->private_data)->message;
}

static void release(struct ArrowArrayStream *outside)
{
    struct stream *stream = outside->private_data;

    close_call(stream);
    if (stream->source->release)
        stream->source->release(stream->source);
    free(stream->message);
    free(stream);
    outside->release = NULL;
}

bool tenon_make_stream(tenon_source *source, struct ArrowArrayStream *stream)
{
    struct stream *state = malloc(sizeof *state);

    if (state) {
        *state = (struct stream){source, .rows = FIRST_ROWS};
        *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release, state};
    }
    return state != NULL;
}
