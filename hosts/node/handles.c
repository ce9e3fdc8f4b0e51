/* Objects and functions for the values that are used by reference. Each value has one at a time. */
#include "hosts/node/host.h"

static void release_value(struct held *held)
{
    tenon_counted_release(held->counted);
    if (held->ref)
        tenon_ref_drop(held->ref);
    free(held);
}

static struct held *new_held(struct realm *realm, const void *key, tenon_value value)
{
    struct held *held = malloc(sizeof *held);

    if (!held) {
        throw_no_memory(realm);
        return NULL;
    }
    *held = (struct held){.realm = realm, .key = key, .release = release_value, .value = value};
    return hold(held) ? held : NULL;
}

static napi_value give_to(struct held *held, napi_value object)
{
    if (object && watch(held, object))
        return object;
    let_go(held);
    return NULL;
}

/* A class is known to scripts by its address. */
static napi_value make_handle(struct held *held, const void *class)
{
    napi_env env = held->realm->env;

    return give_to(held, HELP(held->realm, makeHandle, make_number(env, number_for(held)),
                              make_number(env, number_for(class))));
}

napi_value make_counted(struct realm *realm, void *body)
{
    napi_value object = find_held(realm, body);
    struct held *held = object ? NULL : new_held(realm, body, tenon_null());

    if (!held)
        return object;
    tenon_counted_retain(held->counted = body);
    return make_handle(held, tenon_counted_type(body)->runtime_class);
}

static napi_value make_function(struct held *held, const tenon_function *function)
{
    napi_env env = held->realm->env;
    const tenon_signature *signature = held->signature = tenon_signature_of(function);
    const char *form = signature && signature->aggregate ? "aggregate"
                       : function && function->start     ? "generator"
                                                         : "plain";
    char access[MOST_ANNOUNCED + 1] = "";

    for (int i = 0; signature && i < signature->function->n_parameters && i < MOST_ANNOUNCED; i++)
        access[i] = signature->parameters[i].qualifiers & TENON_CONST ? 'r' : 'w';
    choose_way(held);
    return give_to(held, HELP(held->realm, makeFunction, make_number(env, number_for(held)),
                              make_name(env, function ? function->name : ""), make_name(env, form),
                              make_number(env, function ? function->n_columns : 0),
                              make_number(env, signature && signature->parallel &&
                                                   !tenon_takes_callbacks(signature)),
                              make_name(env, access)));
}

/* A library is never unloaded, so its functions are kept. `value` may be null. */
static napi_value make_lasting(struct realm *realm, const tenon_library *library,
                               const tenon_function *function, tenon_value value)
{
    napi_value object = find_held(realm, function);
    struct held *held = object ? NULL : new_held(realm, function, value);

    if (!held)
        return object;
    held->library = library;
    if ((object = make_function(held, function)))
        napi_reference_ref(realm->env, held->object, NULL);
    return object;
}

napi_value make_library_function(struct realm *realm, const tenon_library *library,
                                 const tenon_function *function)
{
    const tenon_signature *signature = tenon_own_signature(function);
    tenon_value value = tenon_null();

    if (!(signature && tenon_has_direct_entry(signature)) &&
        !tenon_lookup(library, function->name, &value))
        return throw_no_memory(realm);
    return make_lasting(realm, library, function, value);
}

napi_value make_reference(struct realm *realm, tenon_value value)
{
    const tenon_function *function = tenon_function_of(value);
    napi_value original = unwrap_function(realm, value);
    void *body = tenon_counted_of(value);

    if (original)
        return original;
    if (function && function->proc == tenon_identity_of(value))
        return make_lasting(realm, NULL, function, value);

    napi_value object =
        body ? make_counted(realm, body) : find_held(realm, tenon_identity_of(value));
    struct held *held = body || object ? NULL : new_held(realm, tenon_identity_of(value), value);

    tenon_counted_release(body);
    if (!held)
        return object;
    if (!(held->ref = tenon_ref_new(value)))
        return give_to(held, throw_latest(realm));
    return tenon_is_function(value) ? make_function(held, function)
                                    : make_handle(held, tenon_identity_of(tenon_class_of(value)));
}

bool value_of_held(struct held *held, tenon_value *out)
{
    if (held->counted)
        return tenon_from_counted(held->counted, out);
    if (held->value.dword == TENON_NULL &&
        !tenon_lookup(held->library, held->signature->function->name, &held->value))
        return false;
    *out = held->value;
    return true;
}

static bool close_in_heap(tenon_value handle)
{
    tenon_value name, method, result;

    for (size_t at = 0; tenon_next_method(tenon_class_of(handle), &at, &name, &method);)
        if (name.dword == sizeof "close" - 1 && memcmp(name.vword.sptr, "close", name.dword) == 0)
            return tenon_call(method, &handle, 1, &result) != TENON_ERROR;
    return true;
}

napi_value native_close(napi_env env, napi_callback_info info)
{
    struct realm *realm = realm_of(env);
    const struct held *held = address_in(realm->wire->subject);

    (void)info;
    if (held->counted) {
        if (!tenon_counted_close(held->counted))
            throw_latest(realm);
    } else if (enter(realm)) {
        if (!close_in_heap(held->value))
            throw_latest(realm);
        tenon_leave();
    }
    return NULL;
}

/* For a class that no library has described: its name, then the name and function of each method.
 */
napi_value native_describe_class(napi_env env, napi_callback_info info)
{
    struct realm *realm = realm_of(env);
    struct held *held = address_in(realm->wire->subject);
    tenon_value instance, name, method;
    napi_value list = NULL;

    (void)info;
    if (!enter(realm))
        return NULL;
    if (value_of_held(held, &instance)) {
        tenon_value class = tenon_class_of(instance);

        list =
            HELP(realm, listOf,
                 class.dword == TENON_CLASS ? make_value(realm, tenon_class_name(class), TENON_TEXT)
                                            : make_name(env, "Value"));
        for (size_t at = 0;
             list && class.dword == TENON_CLASS && tenon_next_method(class, &at, &name, &method);)
            list = HELP(realm, append, list, make_value(realm, name, TENON_TEXT),
                        make_reference(realm, method));
    } else {
        throw_latest(realm);
    }
    tenon_leave();
    return list;
}
