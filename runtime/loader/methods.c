/* Turns a library's functions into methods, by their names. */
#include <string.h>

#include "runtime/loader/library.h"
#include "support/buffer.h"

/* `T_name(T self, ...)` is the method `name` of handle T. Every handle already has a `close`. */
const char *tenon_method_name(const tenon_handle_type *type, const tenon_function *function)
{
    const char *receiver = function->n_parameters ? function->parameters[0].conversion : NULL;
    size_t length = strlen(type->name);

    if (!receiver || strcmp(receiver, type->name) != 0 ||
        strncmp(function->name, type->name, length) != 0 || function->name[length] != '_')
        return NULL;

    const char *name = function->name + length + 1;
    return *name && strcmp(name, "close") != 0 ? name : NULL;
}

struct handle_methods {
    tenon_handle_type *type;
    VECTOR(tenon_function *) functions;
};

static void define_class(const struct handle_methods *methods)
{
    struct b_class *class = tenon_new_handle_class(methods->type, (word)methods->functions.count);

    for (size_t i = 0; i < methods->functions.count; i++) {
        tenon_function *function = methods->functions.items[i];
        tenon_member member = {.flags = TENON_MEMBER_METHOD, .owner = class};

        CMakeStr(tenon_method_name(methods->type, function), &member.name);
        member.method = tenon_proc_for(function);
        tenon_add_member(class, member);
    }
}

static void count_declared(const tenon_declared *types, int count)
{
    for (int i = 0; i < count; i++)
        if (types[i].handle)
            types[i].handle->runtime_class->is_counted = true;
}

/* A handle that a parallel function can meet has to live outside the heap. */
static void count_handles_of(const tenon_signature *signature)
{
    count_declared(signature->parameters, signature->function->n_parameters);
    count_declared(signature->columns, signature->function->n_columns);
    count_declared(&signature->result, 1);
    for (int i = 0; i < signature->function->n_parameters; i++)
        if (signature->parameters[i].handle && !(signature->parameters[i].qualifiers & TENON_CONST))
            signature->parameters[i].handle->runtime_class->has_parallel_writer = true;
    for (tenon_handle_type *const *made = signature->makes; made && *made; made++)
        (*made)->runtime_class->is_counted = true;
}

static void define_handles(struct arena *scratch, void *data)
{
    const tenon_contents *contents = data;
    struct handle_methods *all = arena_array(scratch, contents->n_handles, sizeof *all);
    struct map by_name = {.arena = scratch};

    for (size_t i = 0; i < contents->n_handles; i++) {
        all[i].type = contents->handles[i];
        map_put(&by_name, all[i].type->name, &all[i]);
    }
    for (size_t i = 0; i < contents->n_functions; i++) {
        tenon_function *function = contents->functions[i];
        const char *receiver = function->n_parameters ? function->parameters[0].conversion : NULL;
        struct handle_methods *methods = receiver ? map_get(&by_name, receiver) : NULL;

        if (methods && tenon_method_name(methods->type, function))
            vector_push(scratch, &methods->functions, function);
    }
    for (size_t i = 0; i < contents->n_handles; i++)
        define_class(&all[i]);
    for (size_t i = 0; i < contents->n_functions; i++) {
        const tenon_signature *signature = tenon_own_signature(contents->functions[i]);

        if (signature && signature->parallel)
            count_handles_of(signature);
    }
}

void methods_define_handles(const tenon_library *library)
{
    if (library->contents.n_handles)
        loader_with_scratch(define_handles, (void *)&library->contents);
}

tenon_function *tenon_find_native_method(const tenon_library *library,
                                         const struct descrip *class_name,
                                         const struct descrip *name)
{
    static struct buffer symbol = {.arena = &loader_arena};
    struct descrip sought;

    symbol.length = 0;
    buffer_append(&symbol, StrLoc(*class_name), StrLen(*class_name));
    for (size_t i = 0; i < symbol.length; i++)
        if (symbol.bytes[i] == '.')
            symbol.bytes[i] = '_';
    buffer_putc(&symbol, '_');
    buffer_append(&symbol, StrLoc(*name), StrLen(*name));
    MakeStr(symbol.bytes, symbol.length, &sought);
    return tenon_find_function(library, &sought);
}

word tenon_bind_methods(const tenon_library *library, struct b_class *class)
{
    word bound = 0;

    for (word i = 0; i < class->n_members; i++) {
        tenon_member *member = &class->members[i];

        if (member->owner != class || !(member->flags & TENON_MEMBER_UNRESOLVED))
            continue;

        tenon_function *function = tenon_find_native_method(library, &class->name, &member->name);
        if (function) {
            member->method->function = function;
            member->flags &= ~(unsigned)TENON_MEMBER_UNRESOLVED;
            bound++;
        }
    }
    return bound;
}
