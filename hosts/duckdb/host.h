/* The DuckDB host's parts, as they call one another.
 *
 * A function is known to DuckDB by its signature alone, which lasts as long as the process, so
 * nothing here belongs to a database. A call's record lives for one chunk, or one scan of a table.
 *
 * DuckDB never says when it drops a value, so it cannot hold a handle. It holds a STRUCT of the
 * arguments of the handle's pure constructor instead, and each chunk makes the handle again.
 *
 * When memory runs out, DuckDB's C API throws a C++ exception. So these files are compiled with
 * -fexceptions, and what a callback holds is released by a variable's cleanup. */
#ifndef HOSTS_DUCKDB_HOST_H
#define HOSTS_DUCKDB_HOST_H

#include <duckdb_extension.h>
#include <tenon.h>

DUCKDB_EXTENSION_EXTERN

TENON_UNUSED static const tenon_wording duckdb_wording = {
    "NULL", "true",       "false",  "a BOOLEAN", "an integer", "a number",
    "text", "a function", "a LIST", "a LIST",    "a MAP",      "a BLOB"};

static inline bool enter_for(const tenon_signature *signature)
{
    return TENON_HAS_HEAP && !signature->parallel && tenon_enter();
}

static inline void leave_if(const bool *has_entered)
{
    if (TENON_HAS_HEAP && *has_entered)
        tenon_leave();
}

/* Holds the lock until the block ends, if the function needs it. */
#define LOCK_FOR(signature) \
    TENON_UNUSED __attribute__((cleanup(leave_if))) const bool has_entered = enter_for(signature)

static inline bool is_valid(const uint64_t *validity, size_t row)
{
    return !validity || validity[row / 64] >> row % 64 & 1;
}

/* It looks at whole words, so it may see one that is just past the rows. */
static inline bool has_null(const uint64_t *validity, size_t n_rows)
{
    uint64_t all = UINT64_MAX;

    for (size_t word = 0; word * 64 < n_rows; word++)
        all &= validity[word];
    return all != UINT64_MAX;
}

/* types.c */

/* DuckDB casts an argument only to a wider type, so a function is registered in several forms, and
 * its entry refuses what does not fit. In the last two, an array is a BLOB, or JSON. */
enum form { AS_DECLARED, WIDENED, PACKED, SPELT };

/* The C type that stands for one of Icon's conversions; any other kind itself. */
tenon_kind plain_kind(int kind);

/* The kind of number that a DuckDB type is, or TENON_KIND_ANY. */
tenon_kind kind_of_type(duckdb_type type);

/* The caller destroys each of these. */
duckdb_logical_type value_type(const tenon_declared *type);
duckdb_logical_type parameter_type(const tenon_declared *type, enum form form);
duckdb_logical_type result_type(const tenon_signature *signature);

/* Whether it takes anything in that form that it does not in the earlier ones. */
bool has_form(const tenon_declared *type, enum form form);

/* NULL unless it has one that DuckDB can use. */
const tenon_signature *constructor_of(const tenon_handle_type *type);

static const char no_memory[] TENON_UNUSED = "Out of memory";

/* slots.c. What they convert is allocated in `scratch`. */

tenon_value hugeint_slot(duckdb_hugeint n);

/* For a VARCHAR or a BLOB. */
tenon_value string_slot(tenon_direct *scratch, const tenon_declared *type, duckdb_type came,
                        const char *bytes, size_t size);

/* Calls a constructor whose record is open, and which keeps the handle. If it gives an unfit slot,
 * `*problem` is why. */
tenon_value handle_slot(tenon_direct *constructor, const tenon_value *args, const char **problem);

/* Why a call gave `status` and no result, for as long as its record holds that; or NULL for a plain
 * failure. `args` is NULL unless the call has just been given them. */
const char *explain_status(tenon_direct *call, tenon_status status, const tenon_value *args);

/* "FUNCTION: `text`", in the record's memory. */
const char *blame(tenon_direct *call, const char *text);

/* inputs.c: a chunk's arguments. */

struct input {
    const tenon_declared *type;
    duckdb_type came;
    void *data; /* NULL if the argument is left out. */
    uint64_t *validity;
    struct input *parts; /* A LIST's elements, or a STRUCT's fields. */
    struct maker *maker; /* For a handle. */
};

struct inputs {
    int count;
    struct input *columns;
    const char *problem; /* Why they cannot be read, or NULL. */
    tenon_direct scratch;
};

/* Enough for a column of strings and one of numbers, so that the usual chunk needs no malloc(). */
struct room {
    _Alignas(16) char bytes[64 << 10];
};

/* Gives false with a `problem`. They need closing either way, before `room` goes. */
bool open_inputs(struct inputs *inputs, struct room *room, const tenon_signature *signature,
                 duckdb_data_chunk chunk);
void close_inputs(struct inputs *inputs);

bool has_nulls(const struct inputs *inputs);

/* Whether a NULL in that row means that there is no call. */
bool is_skipped(const struct inputs *inputs, size_t row);

/* Fills a slot for each parameter. Gives false with a `problem`. */
bool read_row(struct inputs *inputs, size_t row, tenon_value *args);

/* Fills a vector for each parameter. Gives `n_rows`; or the first row that has a `problem`, or a
 * number that does not fit. */
size_t read_vectors(struct inputs *inputs, size_t n_rows, tenon_vector *vectors);

/* outputs.c: a batch of results. Numbers go straight to DuckDB's vectors, and the rest by slots. */

struct outputs {
    int count;
    const tenon_declared *types;
    size_t room; /* In rows. */
    duckdb_vector *targets;
    tenon_vector *vectors; /* For the batch entry. */
};

static inline size_t words_for(size_t rows)
{
    return rows / 64 + 1;
}

/* They last as long as `scratch` and `validities`, which has words_for(room) for each. Gives false
 * if memory runs out. */
bool open_outputs(struct outputs *outputs, tenon_direct *scratch, uint64_t *validities,
                  const tenon_declared *types, int count, size_t room);

/* Sets the targets to the fields of a STRUCT, or else to the vector itself. */
void choose_targets(struct outputs *outputs, duckdb_vector vector, bool is_struct);

/* The batch's row 0 is to be the targets' row `first`. */
void aim_outputs(struct outputs *outputs, size_t first);

/* Stores the batch's first `*count` rows. Gives NULL; or what DuckDB cannot hold, and then `*count`
 * is how many came before that. */
const char *store_outputs(struct outputs *outputs, size_t first, size_t *count);

static inline uint64_t *validity_of(const struct outputs *outputs, int column)
{
    return (uint64_t *)outputs->vectors[column].validity;
}

void make_output_null(struct outputs *outputs, int column, size_t row);
bool is_null_row(const struct outputs *outputs, size_t row);
void store_null(duckdb_vector vector, size_t row);

/* gaps.c */

struct gaps {
    uint64_t *whole; /* A bit for each row that has no NULL. */
    size_t n_whole, n_moves;
    uint32_t *rows, *places; /* Which rows have moved, and to where. */
};

/* Makes the whole rows the first of `args`. Gives false if memory runs out. */
bool close_gaps(struct gaps *gaps, struct inputs *inputs, size_t n_rows, tenon_vector *args);

/* Puts their results in the rows that they are for, and makes the others null. */
void reopen_gaps(const struct gaps *gaps, struct outputs *outputs, size_t n_rows);

/* scalar.c, table.c. As a scalar, a generator gives a LIST of its results. */

bool register_scalar(duckdb_connection connection, const tenon_signature *signature,
                     const char *name);
bool register_table(duckdb_connection connection, const tenon_signature *signature,
                    const char *name);

/* constants.c: a table's arguments. */

/* `constructor` is an unopened record, which the caller closes if it has gained a signature. */
tenon_value constant_slot(tenon_direct *scratch, const tenon_declared *type, duckdb_value value,
                          tenon_direct *constructor, const char **problem);

#endif
