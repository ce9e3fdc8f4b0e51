/* The loader, for hosts: where Icon fails with a reason, these give an error. */
#include "runtime/loader/library.h"
#include "runtime/call/errors.h"
#include "runtime/host/entry.h"
#include "support/spelling.h"

struct loading {
    const char *name;
    tenon_library *library;
};

static void load(void *data)
{
    struct loading *loading = data;

    loading->library = tenon_open_library(loading->name ? loading->name : "");
    if (!loading->library) {
        tenon_errorf("%.*s", StrF(tenon_reason));
        tenon_throw();
    }
    host_shut_down_at_exit();
}

tenon_library *tenon_load(const char *name)
{
    struct loading loading = {.name = name};

    return host_run(load, &loading) ? loading.library : NULL;
}

const tenon_contents *tenon_contents_of(const tenon_library *library)
{
    return &library->contents;
}

tenon_function *tenon_function_in_role(const tenon_contents *contents,
                                       const tenon_handle_type *type, tenon_role role)
{
    for (size_t i = 0; i < contents->n_functions; i++) {
        const tenon_signature *signature = tenon_own_signature(contents->functions[i]);

        if (signature && signature->role == role &&
            (role == TENON_ROLE_CONSTRUCTOR ? &signature->result : signature->parameters)->handle ==
                type)
            return contents->functions[i];
    }
    return NULL;
}

struct lookup {
    const tenon_library *library;
    const char *name;
    tenon_value *function;
};

static void refuse_name(struct arena *scratch, void *data)
{
    const struct lookup *lookup = data;
    const tenon_contents *contents = &lookup->library->contents;
    struct spelling spelling = {.written = lookup->name};

    for (size_t i = 0; i < contents->n_functions; i++)
        spelling_offer(&spelling, contents->functions[i]->name);
    tenon_errorf("Symbol '%s' not found in library %s%s", lookup->name, contents->path,
                 spelling_hint(scratch, &spelling));
    tenon_throw();
}

static void look_up(void *data)
{
    const struct lookup *lookup = data;
    struct descrip name;

    CMakeStr(lookup->name, &name);
    tenon_function *function = tenon_find_function(lookup->library, &name);
    if (function)
        MakeDesc(D_Proc, tenon_proc_for(function), lookup->function);
    else
        loader_with_scratch(refuse_name, data);
}

bool tenon_lookup(const tenon_library *library, const char *name, tenon_value *function)
{
    if (TENON_HAS_HEAP)
        return host_run(look_up, &(struct lookup){library, name, function});

    /* package.c has made every procedure. */
    struct descrip key;

    CMakeStr(name, &key);

    const tenon_function *found = tenon_find_function(library, &key);

    if (found)
        MakeDesc(D_Proc, found->proc, function);
    return found;
}
