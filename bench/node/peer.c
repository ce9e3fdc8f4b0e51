/* plain.c, wrapped by hand for Node-API. Iterators are instances of classes that are defined once,
 * and their steps are also offered bare, for peers.js.
 *
 * The experimental version is the fastest: it can keep the keys of a step, and finalizes at once.
 */
#define NAPI_VERSION NAPI_VERSION_EXPERIMENTAL

#include <node_api.h>
#include <stdlib.h>

#include "plain.h"

enum { COUNT, ONES, WORDS, N_ITERATORS };

static napi_ref classes[N_ITERATORS], value_key, done_key;

static napi_value refuse(napi_env env)
{
    napi_throw_type_error(env, NULL, "wrong argument");
    return NULL;
}

static napi_value integer(napi_env env, int64_t n)
{
    napi_value value;

    napi_create_int64(env, n, &value);
    return value;
}

static napi_value only_argument(napi_env env, napi_callback_info info)
{
    napi_value argument;

    napi_get_cb_info(env, info, &(size_t){1}, &argument, NULL, NULL);
    return argument;
}

static napi_value call_add(napi_env env, napi_callback_info info)
{
    napi_value args[2];
    int64_t a, b;

    napi_get_cb_info(env, info, &(size_t){2}, args, NULL, NULL);
    if (napi_get_value_int64(env, args[0], &a) || napi_get_value_int64(env, args[1], &b))
        return refuse(env);
    return integer(env, add(a, b));
}

static napi_value sum_calls(napi_env env, napi_callback_info info)
{
    napi_value args[2], undefined;
    int64_t n, sum = 0;

    napi_get_cb_info(env, info, &(size_t){2}, args, NULL, NULL);
    napi_get_undefined(env, &undefined);
    if (napi_get_value_int64(env, args[1], &n))
        return refuse(env);
    for (int64_t i = 1, reply; i <= n; i++, sum += reply) {
        napi_handle_scope scope;

        napi_open_handle_scope(env, &scope);

        napi_value value = integer(env, i);
        bool has_failed = napi_call_function(env, undefined, args[0], 1, &value, &value) ||
                          napi_get_value_int64(env, value, &reply);

        napi_close_handle_scope(env, scope);
        if (has_failed)
            return refuse(env);
    }
    return integer(env, sum);
}

static napi_value call_spaces(napi_env env, napi_callback_info info)
{
    napi_value string = only_argument(env, info);
    char few[256], *text = few;
    size_t length;

    if (napi_get_value_string_utf8(env, string, few, sizeof few, &length))
        return refuse(env);
    if (length + 4 >= sizeof few) {
        napi_get_value_string_utf8(env, string, NULL, 0, &length);
        if (!(text = malloc(length + 1)))
            return refuse(env);
        napi_get_value_string_utf8(env, string, text, length + 1, &length);
    }

    int count = spaces(text);

    if (text != few)
        free(text);
    return integer(env, count);
}

static napi_value call_last_byte(napi_env env, napi_callback_info info)
{
    uint8_t *bytes;
    size_t size;

    if (napi_get_buffer_info(env, only_argument(env, info), (void **)&bytes, &size))
        return refuse(env);
    return integer(env, last_byte(bytes, size));
}

static napi_value squares(napi_env env, napi_callback_info info)
{
    napi_value list;
    uint32_t n;

    if (napi_get_value_uint32(env, only_argument(env, info), &n))
        return refuse(env);
    napi_create_array_with_length(env, n, &list);
    for (uint32_t i = 0; i < n; i++)
        napi_set_element(env, list, i, integer(env, (int64_t)i * i));
    return list;
}

static void finalize(napi_env env, void *state, void *hint)
{
    (void)env, (void)hint;
    free(state);
}

/* The constructor of every class. It takes a number, a string or nothing. */
static napi_value construct(napi_env env, napi_callback_info info)
{
    napi_value argument, self;
    size_t length = 0;
    int64_t end = 0;

    napi_get_cb_info(env, info, &(size_t){1}, &argument, &self, NULL);
    if (napi_get_value_int64(env, argument, &end))
        napi_get_value_string_utf8(env, argument, NULL, 0, &length);

    struct state *state = malloc(sizeof *state + length + 1);

    if (!state)
        return refuse(env);
    *state = (struct state){0, end + (int64_t)length};
    if (length)
        napi_get_value_string_utf8(env, argument, state->text, length + 1, NULL);
    napi_wrap(env, self, state, finalize, NULL, NULL);
    return self;
}

static napi_value iterate(napi_env env, napi_callback_info info)
{
    napi_value argument, class, iterator;
    napi_ref *ref;

    napi_get_cb_info(env, info, &(size_t){1}, &argument, NULL, (void **)&ref);
    napi_get_reference_value(env, *ref, &class);
    napi_new_instance(env, class, 1, &argument, &iterator);
    return iterator;
}

static napi_value itself(napi_env env, napi_callback_info info)
{
    napi_value self;

    napi_get_cb_info(env, info, NULL, NULL, &self, NULL);
    return self;
}

static struct state *state_of(napi_env env, napi_callback_info info)
{
    void *state;

    napi_unwrap(env, itself(env, info), &state);
    return state;
}

static napi_value step(napi_env env, napi_value value)
{
    napi_property_descriptor members[] = {{.attributes = napi_default_jsproperty},
                                          {.value = value, .attributes = napi_default_jsproperty}};
    napi_value result;

    napi_get_reference_value(env, done_key, &members[0].name);
    napi_get_reference_value(env, value_key, &members[1].name);
    napi_get_boolean(env, !value, &members[0].value);
    napi_create_object(env, &result);
    napi_define_properties(env, result, value ? 2 : 1, members);
    return result;
}

static napi_value step_to(napi_env env, int64_t n)
{
    return step(env, n ? integer(env, n) : NULL);
}

static napi_value step_count(napi_env env, napi_callback_info info)
{
    return step_to(env, next_count(state_of(env, info)));
}

static napi_value step_one(napi_env env, napi_callback_info info)
{
    return step_to(env, next_one(state_of(env, info)));
}

static napi_value step_word(napi_env env, napi_callback_info info)
{
    struct state *state = state_of(env, info);
    napi_value word = NULL;

    for (int64_t start = state->at; !word && state->at < state->end; state->at++)
        if (state->text[state->at] == ' ')
            napi_create_string_utf8(env, state->text + start, state->at - start, &word);
    return step(env, word);
}

static napi_value call_bump(napi_env env, napi_callback_info info)
{
    return integer(env, bump(state_of(env, info)));
}

/* A number is the cheapest form that an address can take. */
static struct state *state_in(napi_env env, napi_callback_info info)
{
    int64_t address = 0;

    napi_get_value_int64(env, only_argument(env, info), &address);
    return (struct state *)(intptr_t)address;
}

static napi_value call_new_state(napi_env env, napi_callback_info info)
{
    int64_t end;
    struct state *state =
        napi_get_value_int64(env, only_argument(env, info), &end) ? NULL : new_state(end);

    return state ? integer(env, (intptr_t)state) : refuse(env);
}

static napi_value call_free_state(napi_env env, napi_callback_info info)
{
    free_state(state_in(env, info));
    return NULL;
}

static napi_value call_next_count(napi_env env, napi_callback_info info)
{
    return integer(env, next_count(state_in(env, info)));
}

static napi_value call_next_one(napi_env env, napi_callback_info info)
{
    return integer(env, next_one(state_in(env, info)));
}

NAPI_MODULE_INIT()
{
    static const napi_callback steps[] = {step_count, step_one, step_word};
    napi_value symbol, class, key;

    napi_create_string_utf8(env, "value", NAPI_AUTO_LENGTH, &key);
    napi_create_reference(env, key, 1, &value_key);
    napi_create_string_utf8(env, "done", NAPI_AUTO_LENGTH, &key);
    napi_create_reference(env, key, 1, &done_key);
    napi_get_global(env, &symbol);
    napi_get_named_property(env, symbol, "Symbol", &symbol);
    napi_get_named_property(env, symbol, "iterator", &symbol);
    for (int i = 0; i < N_ITERATORS; i++) {
        napi_property_descriptor methods[] = {{"next", .method = steps[i]},
                                              {.name = symbol, .method = itself}};

        napi_define_class(env, "Iterator", NAPI_AUTO_LENGTH, construct, NULL, 2, methods, &class);
        napi_create_reference(env, class, 1, &classes[i]);
    }
    napi_define_class(env, "Counter", NAPI_AUTO_LENGTH, construct, NULL, 1,
                      &(napi_property_descriptor){"bump", .method = call_bump}, &class);

    napi_property_descriptor members[] = {
        {"add", .method = call_add},
        {"old_add", .method = call_add},
        {"spaces", .method = call_spaces},
        {"last_byte", .method = call_last_byte},
        {"sum_calls", .method = sum_calls},
        {"squares", .method = squares},
        {"count_to", .method = iterate, .data = &classes[COUNT]},
        {"impure_count_to", .method = iterate, .data = &classes[COUNT]},
        {"ones", .method = iterate, .data = &classes[ONES]},
        {"words", .method = iterate, .data = &classes[WORDS]},
        {"new_state", .method = call_new_state},
        {"free_state", .method = call_free_state},
        {"next_count", .method = call_next_count},
        {"next_one", .method = call_next_one},
        {"Counter", .value = class},
    };

    napi_define_properties(env, exports, sizeof members / sizeof *members, members);
    return exports;
}
