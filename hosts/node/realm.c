/* What C keeps for one thread of JavaScript, and how the two call each other. */
#include "hosts/node/host.h"

static _Thread_local char this_thread;
struct first_realm first_realm;

bool is_realms_thread(const struct realm *realm)
{
    return realm->thread == &this_thread && realm->env;
}

napi_value call_script(napi_env env, napi_value function, size_t count, const napi_value *values)
{
    napi_value receiver, result;

    for (size_t i = 0; i < count; i++)
        if (!values[i])
            return NULL;
    napi_get_undefined(env, &receiver);
    return napi_call_function(env, receiver, function, count, values, &result) == napi_ok ? result
                                                                                          : NULL;
}

napi_value call_helper(struct realm *realm, enum helper helper, size_t count,
                       const napi_value *values)
{
    return call_script(realm->env, referent(realm->env, realm->helpers[helper]), count, values);
}

static napi_value native_connect(napi_env env, napi_callback_info info)
{
#define HELPER_NAME(name) #name,
    static const char *const names[] = {EACH_HELPER(HELPER_NAME)};
    napi_value helpers, helper;

    napi_get_cb_info(env, info, &(size_t){1}, &helpers, NULL, NULL);
    for (int i = 0; i < N_HELPERS; i++)
        if (napi_get_named_property(env, helpers, names[i], &helper) == napi_ok)
            napi_create_reference(env, helper, 1, &realm_of(env)->helpers[i]);
    return NULL;
}

void leave_realm(struct realm *realm)
{
    if (atomic_fetch_sub(&realm->users, 1) > 1)
        return;
    forget_released(realm);
    free(realm);
}

static void close_realm(napi_env env, void *data, void *hint)
{
    struct realm *realm = data;

    (void)hint;
    release_all(realm);
    forget_released(realm);
    for (int i = 0; i < N_HELPERS; i++)
        napi_delete_reference(env, realm->helpers[i]);
    napi_delete_reference(env, realm->wire_buffer);
    napi_delete_reference(env, realm->thrown);
    atomic_compare_exchange_strong(&first_realm.env, &env, NULL);
    realm->env = NULL;
    leave_realm(realm);
}

bool open_realm(napi_env env, napi_value exports)
{
    static const napi_property_descriptor natives[] = {
        {"connect", .method = native_connect},
        {"call", .method = native_call},
        {"start", .method = native_start},
        {"step", .method = native_step},
        {"stop", .method = native_stop},
        {"watch", .method = native_watch},
        {"prepare", .method = native_prepare},
        {"queue", .method = native_queue},
        {"begin", .method = native_begin},
        {"addRow", .method = native_add_row},
        {"addColumns", .method = native_add_columns},
        {"total", .method = native_total},
        {"close", .method = native_close},
        {"describeClass", .method = native_describe_class},
        {"collect", .method = native_collect},
    };
    struct realm *realm = calloc(1, sizeof *realm);
    napi_value wire, thrown;

    if (!realm || napi_set_instance_data(env, realm, close_realm, NULL) != napi_ok) {
        free(realm);
        napi_throw_error(env, NULL, "Out of memory");
        return false;
    }
    realm->env = env;
    realm->thread = &this_thread;
    atomic_init(&realm->users, 1);
    if (atomic_compare_exchange_strong(&first_realm.env, &(napi_env){NULL}, env))
        first_realm.realm = realm;
    return !napi_create_arraybuffer(env, sizeof *realm->wire, (void **)&realm->wire, &wire) &&
           !napi_create_reference(env, wire, 1, &realm->wire_buffer) &&
           !napi_create_array(env, &thrown) &&
           !napi_create_reference(env, thrown, 1, &realm->thrown) &&
           !napi_set_named_property(env, exports, "wire", wire) &&
           !napi_define_properties(env, exports, sizeof natives / sizeof *natives, natives);
}
