/* Throws the runtime's errors, and functions' reasons for failing, as JavaScript's. */
#include "hosts/node/host.h"

const tenon_wording wording = {"null",
                               "true",
                               "false",
                               "a boolean",
                               "an integer",
                               "a number",
                               "a string",
                               "a function",
                               "an array",
                               "a Set",
                               "a Map or an object",
                               "a Buffer or a string"};

static const char *class_for(tenon_error_kind kind)
{
    switch (kind) {
    case TENON_WRONG_TYPE:
    case TENON_NO_SUCH_FIELD:
        return "TypeError";
    case TENON_WRONG_VALUE:
    case TENON_DIVISION_BY_ZERO:
    case TENON_OVERFLOW:
    case TENON_TOO_DEEP:
    case TENON_NO_MEMORY:
        return "RangeError";
    default:
        return "Error";
    }
}

static napi_value throw_value(napi_env env, napi_value exception)
{
    if (exception)
        napi_throw(env, exception);
    return NULL;
}

/* If an exception is pending already, no helper can be called, and so that one stands. */
static napi_value throw_new(struct realm *realm, const char *class, const char *message, int number)
{
    napi_env env = realm->env;

    return throw_value(env,
                       HELP(realm, makeError, make_name(env, class), make_name(env, message),
                            make_number(env, number), make_number(env, tenon_errno_of(message))));
}

bool keep_thrown(struct realm *realm, napi_value exception)
{
    return !napi_set_element(realm->env, referent(realm->env, realm->thrown), 0, exception);
}

static napi_value take_thrown(struct realm *realm)
{
    napi_value exception = NULL;

    napi_get_element(realm->env, referent(realm->env, realm->thrown), 0, &exception);
    keep_thrown(realm, make_number(realm->env, 0));
    return exception;
}

napi_value throw_error(struct realm *realm, const tenon_error *error)
{
    if (error && error->origin == realm)
        return throw_value(realm->env, take_thrown(realm));
    return error ? throw_new(realm, class_for(error->kind), error->message, error->number) : NULL;
}

napi_value throw_latest(struct realm *realm)
{
    return throw_error(realm, tenon_last_error());
}

napi_value throw_failure(struct realm *realm, const char *reason)
{
    return throw_new(realm, "Failure", reason, -1);
}

napi_value throw_message(struct realm *realm, tenon_error_kind kind, const char *message)
{
    return throw_new(realm, class_for(kind), message, -1);
}

napi_value throw_no_memory(struct realm *realm)
{
    return throw_message(realm, TENON_NO_MEMORY, "Out of memory");
}

napi_value take_exception(napi_env env)
{
    bool is_pending = false;
    napi_value exception = NULL;

    napi_is_exception_pending(env, &is_pending);
    if (is_pending)
        napi_get_and_clear_last_exception(env, &exception);
    return exception;
}

bool enter(struct realm *realm)
{
    return tenon_enter() || throw_no_memory(realm);
}
