/* A plain function as a scalar SQL function. */
#include "hosts/sqlite/host.h"

/* From 3.45 a function has to say that it sets a subtype. Earlier releases ignore the flag. */
#ifndef SQLITE_RESULT_SUBTYPE
#define SQLITE_RESULT_SUBTYPE 0x001000000
#endif

int function_flags(const struct routine *routine)
{
    bool may_use_json = !routine->signature->parallel || routine->function->n_columns > 0;

    return SQLITE_UTF8 | (may_use_json ? SQLITE_SUBTYPE | SQLITE_RESULT_SUBTYPE : 0) |
           (is_pure(routine) ? SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS : SQLITE_DIRECTONLY);
}

void refuse_surplus(sqlite3_context *context, const struct routine *routine, int argc)
{
    char *message = sqlite3_mprintf("%s: Too many arguments: it takes %d, and was given %d",
                                    routine->name, routine->most_arguments, argc);

    sqlite3_result_error(context, message ? message : "too many arguments", -1);
    sqlite3_free(message);
}

static TENON_ALWAYS_INLINE bool may_call(sqlite3_context *context, struct routine *routine,
                                         int argc)
{
    if (TENON_LIKELY(argc <= routine->most_arguments))
        return is_pure(routine) || !refuse_if_a_constraint_calls(context, routine);
    refuse_surplus(context, routine, argc);
    return false;
}

static void call_with_values(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    struct routine *routine = sqlite3_user_data(context);
    struct source source = {routine, NULL, argc, argv};
    tenon_value args[MAX_ARGUMENTS], result;

    if (!may_call(context, routine, argc))
        return;
    tenon_enter();

    tenon_status status = pass_values(routine, NULL, argc, argv, NULL, args);

    if (status != TENON_RESULT) {
        give_status(context, &source, status, NULL);
    } else if ((status = tenon_call(routine->value, args, argc, &result)) != TENON_RESULT) {
        give_status(context, &source, status, args);
    } else if (routine->function->n_columns > 0 && !tenon_columns_of(routine->function, result)) {
        give_latest_error(context);
    } else {
        give_result(context, &source, -1, result);
    }
    tenon_leave();
}

/* `results` has room for the function's columns. */
static TENON_ALWAYS_INLINE void call_directly(sqlite3_context *context, struct routine *routine,
                                              int argc, sqlite3_value **argv, tenon_value *results,
                                              bool has_columns)
{
    tenon_value args[MAX_ARGUMENTS];
    struct record record;

    if (!may_call(context, routine, argc))
        return;
    open_record(&record, sizeof record, routine->signature);

    tenon_status status = pass_values(routine, &record, argc, argv, context, args);

    if (TENON_UNLIKELY(status != TENON_RESULT))
        give_status(context, &(struct source){routine, &record, argc, argv}, status, NULL);
    else if (TENON_UNLIKELY((status = tenon_direct_call(&record.call, args, argc, results)) >
                            TENON_LAST))
        give_status(context, &(struct source){routine, &record, argc, argv}, status, args);
    else if (has_columns || !give_number(context, results))
        give_results(context, &(struct source){routine, &record, argc, argv}, results);
    tenon_direct_close(&record.call);
}

static void call_typed(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    struct routine *routine = sqlite3_user_data(context);
    tenon_value results[routine->function->n_columns + 1];

    enter_for(routine);
    call_directly(context, routine, argc, argv, results, routine->function->n_columns > 0);
    leave_for(routine);
}

/* The same, for a parallel function that has one result. */
static void call_parallel(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    tenon_value result;

    call_directly(context, sqlite3_user_data(context), argc, argv, &result, false);
}

int register_scalar(sqlite3 *db, struct routine *routine)
{
    const tenon_signature *signature = routine->signature;

    return sqlite3_create_function(db, routine->name, -1, function_flags(routine), routine,
                                   !tenon_has_direct_entry(signature) ? call_with_values
                                   : signature->parallel && routine->function->n_columns == 0
                                       ? call_parallel
                                       : call_typed,
                                   NULL, NULL);
}
