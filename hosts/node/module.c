/* require("tenon"): the module that loads any plugin. */
#include "hosts/node/host.h"

enum { MOST_VARIABLES = 256 };

/* A string as C's, in the heap. If it gives NULL, the runtime has the error. */
static const char *read_name(struct realm *realm, napi_value string, tenon_value *kept)
{
    struct argument argument;

    /* The script has put a NUL after it. */
    return describe(realm, string, &argument) &&
                   read_value(realm, &argument, TENON_KIND_STRING, kept)
               ? kept->vword.sptr
               : NULL;
}

static TENON_NOINLINE napi_value load(struct realm *realm, const napi_value *arguments)
{
    tenon_value kept;
    const char *name = read_name(realm, arguments[0], &kept);
    const tenon_library *library = name ? tenon_load(name) : NULL;

    return library ? describe_library(realm, library) : throw_latest(realm);
}

/* Reads an array of names, of which the first is a class's and the rest are its variables'. */
static int read_names(struct realm *realm, napi_value array, const char **names, tenon_value *kept)
{
    uint32_t count = 0;
    napi_value name;

    napi_get_array_length(realm->env, array, &count);
    if (count > 1 + MOST_VARIABLES)
        return throw_message(realm, TENON_OVERFLOW, "a class has up to 256 variables") != NULL;
    for (uint32_t i = 0; i < count; i++)
        if (napi_get_element(realm->env, array, i, &name) != napi_ok ||
            !(names[i] = read_name(realm, name, &kept[i])))
            return 0;
    return (int)count;
}

/* Takes a library's address and the names. */
static TENON_NOINLINE napi_value bind_class(struct realm *realm, const napi_value *arguments)
{
    const char *names[1 + MOST_VARIABLES] = {NULL};
    tenon_value kept[1 + MOST_VARIABLES], class;
    int count = read_names(realm, arguments[1], names, kept);
    double library = 0;

    napi_get_value_double(realm->env, arguments[0], &library);
    return count && tenon_bind_class(address_in(library), names[0], names + 1, count - 1, &class)
               ? make_reference(realm, class)
               : throw_latest(realm);
}

/* Takes an object, and the name and the value of one of its variables. */
static TENON_NOINLINE napi_value set_variable(struct realm *realm, const napi_value *arguments)
{
    struct argument object, argument;
    tenon_value kept, value;
    const char *name = read_name(realm, arguments[1], &kept);

    if (!name || !describe(realm, arguments[0], &object) ||
        !describe(realm, arguments[2], &argument) ||
        !read_value(realm, &argument, TENON_KIND_ANY, &value))
        return throw_latest(realm);
    *tenon_variable_of(((struct held *)address_in(object.number))->value, name) = value;
    return NULL;
}

static napi_value call_locked(napi_env env, napi_callback_info info)
{
    napi_value arguments[3], (*body)(struct realm *, const napi_value *);

    napi_get_cb_info(env, info, &(size_t){3}, arguments, NULL, (void **)&body);
    if (!enter(realm_of(env)))
        return NULL;

    napi_value result = body(realm_of(env), arguments);

    tenon_leave();
    return result;
}

TENON_EXPORT napi_value napi_register_module_v1(napi_env env, napi_value exports)
{
    static const napi_property_descriptor natives[] = {
        {"load", .method = call_locked, .data = (void *)load},
        {"bindClass", .method = call_locked, .data = (void *)bind_class},
        {"setVariable", .method = call_locked, .data = (void *)set_variable},
    };

    if (find_node_api() && open_realm(env, exports)) {
        napi_define_properties(env, exports, sizeof natives / sizeof *natives, natives);
        napi_set_named_property(env, exports, "version", make_name(env, tenon_version()));
    }
    return exports;
}
