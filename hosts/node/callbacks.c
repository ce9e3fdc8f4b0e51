/* JavaScript's functions as values that a plugin can call.
 *
 * A plugin may keep one for longer than its thread lives, and any thread may call or release it.
 * Only its own can run it or delete its reference, so the others get an error, or leave it on a
 * list. */
#include "hosts/node/host.h"

static struct callback *new_callback(struct realm *realm, napi_value object)
{
    struct callback *callback = calloc(1, sizeof *callback);

    if (!callback || napi_create_reference(realm->env, object, 1, &callback->object) != napi_ok) {
        free(callback);
        throw_no_memory(realm);
        return NULL;
    }
    callback->realm = realm;
    atomic_fetch_add(&realm->users, 1);
    return callback;
}

void forget_released(struct realm *realm)
{
    for (struct callback *next, *each = atomic_exchange(&realm->released, NULL); each;
         each = next) {
        next = each->next;
        if (realm->env)
            napi_delete_reference(realm->env, each->object);
        free(each);
    }
}

static void release_callback(void *data)
{
    struct callback *callback = data;
    struct realm *realm = callback->realm;

    callback->next = atomic_load(&realm->released);
    while (!atomic_compare_exchange_weak(&realm->released, &callback->next, callback))
        continue;
    if (is_realms_thread(realm))
        forget_released(realm);
    leave_realm(realm);
}

/* One visit to JavaScript. A cleanup may make one while an exception is on its way out. */
struct visit {
    struct realm *realm;
    napi_handle_scope scope;
    napi_value object, earlier_exception;
};

static bool begin_visit(struct visit *visit, const struct callback *callback)
{
    struct realm *realm = visit->realm = callback->realm;

    if (!is_realms_thread(realm)) {
        tenon_callback_error("A JavaScript function can be called only on its own thread", NULL);
        return false;
    }
    napi_open_handle_scope(realm->env, &visit->scope);
    visit->earlier_exception = take_exception(realm->env);
    visit->object = referent(realm->env, callback->object);
    return true;
}

static tenon_status end_visit(const struct visit *visit, tenon_status status)
{
    if (visit->earlier_exception)
        napi_throw(visit->realm->env, visit->earlier_exception);
    napi_close_handle_scope(visit->realm->env, visit->scope);
    return status;
}

/* Makes an exception the runtime's latest error, or its reason if it is a Failure. */
static tenon_status report(struct realm *realm, napi_value exception)
{
    tenon_parked *parked = tenon_pause();
    napi_value words = HELP(realm, wordsFor, exception);
    bool is_failure = words && !realm->wire->has_thrown;
    char text[1024] = "The JavaScript function cannot run: it has been collected, or the stack is "
                      "full, or its thread is ending";

    take_exception(realm->env);
    tenon_unpause(parked);
    if (words)
        napi_get_value_string_utf8(realm->env, words, text, sizeof text, NULL);
    if (is_failure)
        return tenon_callback_failure(text);
    return tenon_callback_error(text, keep_thrown(realm, exception) ? realm : NULL);
}

static tenon_status read_result(struct realm *realm, const struct argument *argument,
                                tenon_value *result, tenon_status status)
{
    if (read_value(realm, argument, TENON_KIND_ANY, result))
        return status;

    napi_value exception = take_exception(realm->env);

    return exception ? report(realm, exception) : TENON_ERROR;
}

static tenon_status step_iterator(struct realm *realm, napi_value iterator, tenon_value *result)
{
    struct argument argument;
    tenon_parked *parked = tenon_pause();
    napi_value value = HELP(realm, nextOf, iterator);
    bool is_done = realm->wire->count == 0;

    tenon_unpause(parked);
    if (value && is_done)
        return tenon_callback_failure(NULL);
    if (!value || !describe(realm, value, &argument))
        return report(realm, take_exception(realm->env));
    return read_result(realm, &argument, result, TENON_RESULT);
}

static void close_iterator(void *iteration)
{
    struct visit visit;

    if (is_realms_thread(((struct callback *)iteration)->realm) && begin_visit(&visit, iteration)) {
        tenon_parked *parked = tenon_pause();

        HELP(visit.realm, endOf, visit.object);
        take_exception(visit.realm->env);
        tenon_unpause(parked);
        end_visit(&visit, TENON_FAILED);
    }
    release_callback(iteration);
}

static tenon_status begin_iteration(struct realm *realm, napi_value iterator, tenon_value *result,
                                    void **iteration)
{
    tenon_status status = step_iterator(realm, iterator, result);

    if (status == TENON_FAILED)
        *iteration = realm;
    if (status == TENON_RESULT && !(*iteration = new_callback(realm, iterator)))
        return report(realm, take_exception(realm->env));
    return status;
}

static napi_value invoke(const struct visit *visit, const tenon_value *args, int argc)
{
    struct realm *realm = visit->realm;

    if (argc > MOST_ARGUMENTS)
        return throw_message(realm, TENON_OVERFLOW, "too many arguments for a callback");

    napi_value values[argc + 1];

    for (int i = 0; i < argc; i++)
        if (!(values[i] = make_value(realm, args[i], TENON_UNDECLARED)))
            return NULL;

    tenon_parked *parked = tenon_pause();

    pace(realm);

    napi_value result = call_script(realm->env, visit->object, argc, values);

    tenon_unpause(parked);
    return result;
}

static tenon_status call_function(void *data, const tenon_value *args, int argc,
                                  tenon_value *result, void **iteration)
{
    struct visit visit;
    struct argument outcome;

    if (!begin_visit(&visit, data))
        return TENON_ERROR;

    struct realm *realm = visit.realm;
    napi_value value = invoke(&visit, args, argc);

    if (!value || !describe(realm, value, &outcome))
        return end_visit(&visit, report(realm, take_exception(realm->env)));
    return end_visit(&visit, outcome.tag == TAG_ITERATOR
                                 ? begin_iteration(realm, value, result, iteration)
                                 : read_result(realm, &outcome, result, TENON_LAST));
}

static tenon_status resume_iterator(void *iteration, tenon_value *result)
{
    struct visit visit;

    return begin_visit(&visit, iteration)
               ? end_visit(&visit, step_iterator(visit.realm, visit.object, result))
               : TENON_ERROR;
}

const tenon_callback node_callback = {call_function, resume_iterator, close_iterator,
                                      release_callback};

bool wrap_function(struct realm *realm, napi_value function, tenon_value *out)
{
    struct callback *callback = new_callback(realm, function);

    forget_released(realm);
    if (callback && tenon_from_callback(&node_callback, callback, "javascript", out)) {
        tenon_drop_on_leaving();
        return true;
    }
    if (callback)
        release_callback(callback);
    return false;
}

napi_value unwrap_function(struct realm *realm, tenon_value value)
{
    const struct callback *callback = tenon_callback_data(value, &node_callback);

    return callback && callback->realm == realm ? referent(realm->env, callback->object) : NULL;
}
