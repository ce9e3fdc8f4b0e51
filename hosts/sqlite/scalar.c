/* A plain function as a scalar SQL function. */
#include "hosts/sqlite/host.h"

/* SQLite's default limit on the arguments of a function. */
enum { MAX_ARGUMENTS = 127 };

/* From 3.45 a function has to say that it sets a subtype. Earlier releases ignore the flag. */
#ifndef SQLITE_RESULT_SUBTYPE
#define SQLITE_RESULT_SUBTYPE 0x001000000
#endif

static void call_scalar(sqlite3_context *context, int argc, sqlite3_value **argv)
{
    struct routine *routine = sqlite3_user_data(context);
    tenon_value args[MAX_ARGUMENTS], result;
    tenon_status status = TENON_RESULT;

    if (argc > MAX_ARGUMENTS) {
        sqlite3_result_error(context, "too many arguments for a plugin's function", -1);
        return;
    }
    if (!is_pure(routine) && refuse_if_a_constraint_calls(context, routine))
        return;
    tenon_enter();
    for (int i = 0; i < argc && status == TENON_RESULT; i++)
        status = read_argument(routine, i, argv[i], &args[i]);

    bool is_called = status == TENON_RESULT;

    if (is_called && (status = tenon_call(routine->value, args, argc, &result)) == TENON_ERROR)
        tenon_explain_call(&tenon_sql_wording, routine->signature, args, argc);

    if (status == TENON_RESULT) {
        if (routine->function->n_columns > 0 && !tenon_columns_of(routine->function, result))
            give_latest_error(context);
        else
            give_result(context, result, routine->function->content,
                        &(struct call){routine, argc, argv});
    } else if (is_called || status == TENON_ERROR) {
        int code;
        char *message = explain_status(routine, status, &code);

        if (message)
            sqlite3_result_error(context, message, -1);
        else if (code != SQLITE_OK)
            sqlite3_result_error_code(context, code);
        sqlite3_free(message);
    }
    tenon_leave();
}

int register_scalar(sqlite3 *db, struct routine *routine)
{
    int flags = is_pure(routine) ? SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS : SQLITE_DIRECTONLY;

    return sqlite3_create_function(db, routine->name, -1,
                                   SQLITE_UTF8 | SQLITE_SUBTYPE | SQLITE_RESULT_SUBTYPE | flags,
                                   routine, call_scalar, NULL, NULL);
}
