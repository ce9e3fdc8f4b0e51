/* Tells the scripts what a loaded library has. */
#include "hosts/node/host.h"

static const char *name_of_role(tenon_role role)
{
    static const char *const names[] = {"",         "constant", "aggregate", "constructor",
                                        "property", "length",   "index",     "iterator"};

    return (size_t)role < sizeof names / sizeof *names ? names[role] : "";
}

static napi_value describe_function(struct realm *realm, const tenon_library *library,
                                    const tenon_function *function, const char *name)
{
    const tenon_signature *signature = tenon_own_signature(function);

    return HELP(realm, listOf, make_name(realm->env, name),
                make_library_function(realm, library, function),
                make_name(realm->env, name_of_role(signature ? signature->role : TENON_ROLE_NONE)));
}

static napi_value describe_handle(struct realm *realm, const tenon_library *library,
                                  const tenon_handle_type *type)
{
    const tenon_contents *contents = tenon_contents_of(library);
    const tenon_function *maker = tenon_function_in_role(contents, type, TENON_ROLE_CONSTRUCTOR);
    napi_value members = call_helper(realm, HELPER_listOf, 0, NULL);

    for (size_t i = 0; members && i < contents->n_functions; i++) {
        const tenon_function *function = contents->functions[i];
        const char *name = function == maker ? "" : tenon_method_name(type, function);

        if (name)
            members =
                HELP(realm, append, members, describe_function(realm, library, function, name));
    }
    return HELP(realm, listOf, make_name(realm->env, type->name),
                make_number(realm->env, number_for(type->runtime_class)), members);
}

napi_value describe_library(struct realm *realm, const tenon_library *library)
{
    const tenon_contents *contents = tenon_contents_of(library);
    napi_value functions = call_helper(realm, HELPER_listOf, 0, NULL);
    napi_value handles = call_helper(realm, HELPER_listOf, 0, NULL);

    for (size_t i = 0; functions && i < contents->n_functions; i++)
        functions = HELP(realm, append, functions,
                         describe_function(realm, library, contents->functions[i],
                                           contents->functions[i]->name));
    for (size_t i = 0; handles && i < contents->n_handles; i++)
        handles =
            HELP(realm, append, handles, describe_handle(realm, library, contents->handles[i]));
    return HELP(realm, listOf, make_number(realm->env, number_for(library)), functions, handles);
}
