/* A plain function as a scalar SQL function. */
#include "hosts/sqlite/quick.h"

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
    char *message = sqlite3_mprintf("%s: wrong number of arguments: it takes %d, and was given %d",
                                    routine->name, routine->most_arguments, argc);

    sqlite3_result_error(context, message ? message : "too many arguments", -1);
    sqlite3_free(message);
}

static bool may_call(sqlite3_context *context, struct routine *routine, int argc)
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

static void give_outcome(sqlite3_context *context, const struct source *source, tenon_status status,
                         const tenon_value *args, const tenon_value *results)
{
    if (status <= TENON_LAST)
        give_results(context, source, results);
    else
        give_status(context, source, status, args);
}

static TENON_NOINLINE void call_with_slots(sqlite3_context *context, int argc, sqlite3_value **argv,
                                           struct routine *routine)
{
    tenon_value args[MAX_ARGUMENTS], results[routine->function->n_columns + 1];
    struct record record;
    struct source source = {routine, &record, argc, argv};

    if (!may_call(context, routine, argc))
        return;
    enter_for(routine);
    open_record(&record, sizeof record, routine->signature);

    tenon_status status = pass_values(routine, &record, argc, argv, context, args);

    if (status != TENON_RESULT)
        give_status(context, &source, status, NULL);
    else
        give_outcome(context, &source, tenon_direct_call(&record.call, args, argc, results), args,
                     results);
    tenon_direct_close(&record.call);
    leave_for(routine);
}

static void call_directly(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    call_with_slots(context, argc, argv, sqlite3_user_data(context));
}

/* What all of a function's quick calls on one connection use. With nothing on the stack, giving
 * the result is a jump. */
struct quick {
    struct routine *routine;
    uint8_t takes[QUICK_ARGUMENTS];
    tenon_value args[QUICK_ARGUMENTS], result;
    struct record record;
};

static TENON_NOINLINE void finish_call(sqlite3_context *context, int argc, sqlite3_value **argv,
                                       struct quick *quick, tenon_status status)
{
    give_outcome(context, &(struct source){quick->routine, &quick->record, argc, argv}, status,
                 quick->args, &quick->result);
    tenon_direct_close(&quick->record.call);
}

static TENON_ALWAYS_INLINE void call_quickly(sqlite3_context *context, int argc,
                                             sqlite3_value **argv)
{
    struct quick *quick = sqlite3_user_data(context);
    tenon_direct *call = &quick->record.call;

    if (TENON_UNLIKELY(!pass_quickly(quick->takes, argc, argv, quick->args))) {
        call_with_slots(context, argc, argv, quick->routine);
        return;
    }

    tenon_status status = call->entry(call, quick->args, argc, &quick->result).status;

    if (TENON_UNLIKELY(status != TENON_LAST || !is_clear(call)) ||
        !give_number(context, &quick->result))
        finish_call(context, argc, argv, quick, status);
}

QUICK_ENTRIES(quick_calls, call_quickly);

int register_scalar(sqlite3 *db, struct routine *routine)
{
    int flags = function_flags(routine);
    int code = sqlite3_create_function(
        db, routine->name, -1, flags, routine,
        tenon_has_direct_entry(routine->signature) ? call_directly : call_with_values, NULL, NULL);

    if (!has_quick_entry(routine, 1) || routine->function->n_columns > 0 ||
        (!is_pure(routine) && constraints_need_guarding()))
        return code;
    if (!(routine->quick = new_with_record(offsetof(struct quick, record), routine->signature)))
        return SQLITE_NOMEM;
    routine->quick->routine = routine;
    memcpy(routine->quick->takes, routine->takes, sizeof routine->takes);
    for (int argc = 1; code == SQLITE_OK && has_quick_entry(routine, argc); argc++)
        code = sqlite3_create_function(db, routine->name, argc, flags, routine->quick,
                                       quick_calls[argc], NULL, NULL);
    return code;
}
