/* A plain function as a scalar SQL function. */
#include "hosts/sqlite/host.h"

/* SQLite's default limit on the arguments of a function. */
enum { MAX_ARGUMENTS = 127 };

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
        if (!read_argument(argv[i], &args[i]))
            status = TENON_ERROR;
    if (status == TENON_RESULT)
        status = tenon_call(routine->value, args, argc, &result);

    if (status == TENON_RESULT) {
        give_result(context, result, routine->function->content,
                    &(struct call){routine, argc, argv});
    } else {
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

    return sqlite3_create_function(db, routine->name, -1, SQLITE_UTF8 | flags, routine, call_scalar,
                                   NULL, NULL);
}
