/* Scalar functions: a plain function over a chunk of rows, a generator's results as a LIST for each
 * row, or a constructor. */
#include "hosts/duckdb/host.h"

/* DuckDB cannot interrupt a chunk, so a generator that never ends has to be stopped here. */
enum { LONGEST_LIST = 100 * 1000 * 1000, RESULTS_AT_ONCE = 2048 };

struct chunk {
    const tenon_signature *signature;
    int n_parameters;
    size_t n_rows;
    duckdb_vector result;
    struct inputs inputs;
    struct outputs outputs;
    tenon_direct call;
};

/* Each function that takes a chunk gives NULL, or an error's message. */

static const char *store(struct chunk *chunk, size_t first, size_t count)
{
    const char *refused = store_outputs(&chunk->outputs, first, &count);

    return refused ? blame(&chunk->call, refused) : NULL;
}

/* A STRUCT is NULL if all of its fields are, as they are when a call fails or is skipped. */
static const char *store_rows(struct chunk *chunk, bool are_structs)
{
    for (size_t row = 0; are_structs && row < chunk->n_rows; row++)
        if (is_null_row(&chunk->outputs, row))
            store_null(chunk->result, row);
    return store(chunk, 0, chunk->n_rows);
}

static void skip_row(struct chunk *chunk, size_t row)
{
    for (int i = 0; i < chunk->outputs.count; i++)
        make_output_null(&chunk->outputs, i, row);
}

/* Has the function itself refuse the row, so that the message is the usual one. */
static const char *refuse_row(struct chunk *chunk, size_t row)
{
    tenon_value args[chunk->n_parameters + 1], results[chunk->outputs.count];

    if (!read_row(&chunk->inputs, row, args))
        return chunk->inputs.problem;
    return explain_status(
        &chunk->call, tenon_direct_call(&chunk->call, args, chunk->n_parameters, results), args);
}

/* For a function that is not pure, the batch entry treats a NULL as SQL does. */
static const char *map_rows(struct chunk *chunk)
{
    const tenon_function *function = chunk->signature->function;
    tenon_vector args[chunk->n_parameters + 1];
    size_t n_read = read_vectors(&chunk->inputs, chunk->n_rows, args), row = 0;
    bool has_gaps = function->flags & TENON_PURE && has_nulls(&chunk->inputs);
    struct gaps gaps = {.n_whole = n_read};

    if (n_read < chunk->n_rows)
        return refuse_row(chunk, n_read);
    if (has_gaps && !close_gaps(&gaps, &chunk->inputs, n_read, args))
        return no_memory;
    choose_targets(&chunk->outputs, chunk->result, function->n_columns > 0);
    aim_outputs(&chunk->outputs, 0);

    tenon_status status =
        tenon_direct_map(&chunk->call, args, chunk->outputs.vectors, &row, gaps.n_whole);

    if (status != TENON_LAST)
        return explain_status(&chunk->call, status, NULL);
    if (has_gaps)
        reopen_gaps(&gaps, &chunk->outputs, n_read);
    return store_rows(chunk, function->n_columns > 0);
}

/* Adds a call's results to the elements of the lists, of which there are `*total`. */
static const char *list_results(struct chunk *chunk, const tenon_value *args, size_t *total)
{
    size_t first = *total;

    for (tenon_status status = TENON_RESULT; status == TENON_RESULT; args = NULL) {
        size_t count = 0;

        tenon_direct_clear(&chunk->call);
        if (*total - first > LONGEST_LIST)
            return blame(&chunk->call, "it has more than 100,000,000 results, too many for a LIST");
        duckdb_list_vector_reserve(chunk->result, *total + RESULTS_AT_ONCE);
        aim_outputs(&chunk->outputs, *total);
        status = tenon_direct_fill(&chunk->call, args, chunk->n_parameters, chunk->outputs.vectors,
                                   &count, RESULTS_AT_ONCE);

        const char *problem = explain_status(&chunk->call, status, count == 0 ? args : NULL);

        if (problem || (problem = store(chunk, *total, count)))
            return problem;
        duckdb_list_vector_set_size(chunk->result, *total += count);
    }
    return NULL;
}

static const char *list_rows(struct chunk *chunk)
{
    duckdb_list_entry *lists = duckdb_vector_get_data(chunk->result);
    size_t total = duckdb_list_vector_get_size(chunk->result);
    tenon_value args[chunk->n_parameters + 1];

    choose_targets(&chunk->outputs, duckdb_list_vector_get_child(chunk->result),
                   chunk->signature->function->n_columns > 0);
    for (size_t row = 0; row < chunk->n_rows; row++) {
        lists[row] = (duckdb_list_entry){total, 0};
        if (is_skipped(&chunk->inputs, row)) {
            store_null(chunk->result, row);
            continue;
        }

        const char *problem = read_row(&chunk->inputs, row, args)
                                  ? list_results(chunk, args, &total)
                                  : chunk->inputs.problem;

        if (problem)
            return problem;
        lists[row].length = total - lists[row].offset;
        tenon_direct_close(&chunk->call);
    }
    return NULL;
}

/* The handle is made only to find what is wrong with the arguments, which are the result. */
static const char *construct_rows(struct chunk *chunk)
{
    struct outputs *fields = &chunk->outputs;
    tenon_value args[fields->count], handle;

    choose_targets(fields, chunk->result, true);
    aim_outputs(fields, 0);
    for (size_t row = 0; row < chunk->n_rows; row++) {
        tenon_status status = TENON_FAILED;

        tenon_direct_close(&chunk->call);
        if (!is_skipped(&chunk->inputs, row)) {
            read_row(&chunk->inputs, row, args);
            status = tenon_direct_call(&chunk->call, args, fields->count, &handle);
        }

        const char *problem = explain_status(&chunk->call, status, args);

        if (problem)
            return problem;
        if (status != TENON_LAST) {
            skip_row(chunk, row);
            store_null(chunk->result, row);
        }
        for (int i = 0; i < fields->count && status == TENON_LAST; i++) {
            if (tenon_is_absent(args[i]))
                make_output_null(fields, i, row);
            else
                tenon_pack(plain_kind(fields->types[i].kind), args[i],
                           (char *)fields->vectors[i].data +
                               (ptrdiff_t)row * fields->vectors[i].stride);
        }
    }
    return store(chunk, 0, chunk->n_rows);
}

static const char *run(struct chunk *chunk)
{
    const tenon_signature *signature = chunk->signature;
    bool constructs = signature->role == TENON_ROLE_CONSTRUCTOR;
    int count = constructs ? chunk->n_parameters : tenon_count_results(signature);
    size_t room = signature->function->start ? RESULTS_AT_ONCE : chunk->n_rows;
    uint64_t
        validities[(size_t)count * words_for(room)]; /* A chunk of numbers needs no malloc(). */

    if (!open_outputs(&chunk->outputs, &chunk->inputs.scratch, validities,
                      constructs ? signature->parameters : tenon_result_types(signature), count,
                      room))
        return no_memory;
    return constructs                   ? construct_rows(chunk)
           : signature->function->start ? list_rows(chunk)
                                        : map_rows(chunk);
}

static void close_chunk(struct chunk *chunk)
{
    tenon_direct_close(&chunk->call);
    close_inputs(&chunk->inputs);
}

static void call_scalar(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector result)
{
    const tenon_signature *signature = duckdb_scalar_function_get_extra_info(info);
    struct room room;
    LOCK_FOR(signature);
    __attribute__((cleanup(close_chunk))) struct chunk chunk = {
        signature, signature->function->n_parameters, duckdb_data_chunk_get_size(input),
        .result = result};

    tenon_direct_open(&chunk.call, sizeof chunk.call, signature);

    const char *problem =
        open_inputs(&chunk.inputs, &room, signature, input) ? run(&chunk) : chunk.inputs.problem;

    if (problem)
        duckdb_scalar_function_set_error(info, problem);
}

static bool add_overload(duckdb_scalar_function_set set, const tenon_signature *signature,
                         const char *name, int count, enum form form)
{
    duckdb_scalar_function function = duckdb_create_scalar_function();
    duckdb_logical_type type = result_type(signature);

    duckdb_scalar_function_set_name(function, name);
    duckdb_scalar_function_set_return_type(function, type);
    duckdb_destroy_logical_type(&type);
    for (int i = 0; i < count; i++) {
        type = parameter_type(&signature->parameters[i], form);
        duckdb_scalar_function_add_parameter(function, type);
        duckdb_destroy_logical_type(&type);
    }
    if (!(signature->function->flags & TENON_PURE)) {
        duckdb_scalar_function_set_volatile(function);
        duckdb_scalar_function_set_special_handling(function); /* A NULL may select a default. */
    }
    duckdb_scalar_function_set_extra_info(function, (void *)signature, NULL);
    duckdb_scalar_function_set_function(function, call_scalar);

    bool is_added = duckdb_add_scalar_function_to_set(set, function) == DuckDBSuccess;

    duckdb_destroy_scalar_function(&function);
    return is_added;
}

static bool is_needed(const tenon_signature *signature, int count, enum form form)
{
    bool is_new = form == AS_DECLARED;

    for (int i = 0; i < count; i++)
        is_new |= has_form(&signature->parameters[i], form);
    return is_new;
}

bool register_scalar(duckdb_connection connection, const tenon_signature *signature,
                     const char *name)
{
    duckdb_scalar_function_set set = duckdb_create_scalar_function_set(name);
    int count = signature->function->n_parameters;
    bool is_sound = true;

    do {
        for (enum form form = AS_DECLARED; form <= SPELT; form++)
            if (is_needed(signature, count, form))
                is_sound &= add_overload(set, signature, name, count, form);
    } while (count > 0 && signature->parameters[--count].qualifiers & TENON_OPTIONAL);
    is_sound = is_sound && duckdb_register_scalar_function_set(connection, set) == DuckDBSuccess;
    duckdb_destroy_scalar_function_set(&set);
    return is_sound;
}
