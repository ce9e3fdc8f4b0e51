/* Makes the values of procedures and methods, and finds the native ones that the library has. */
#include "vm/routines.h"

#include "runtime/loader/loader.h"
#include "syntax/context.h"

extern tenon_manifest tenon_plugin;

static const tenon_shape routine_shape = {.trace = tenon_trace_proc};

static struct b_proc *kept(struct b_proc *proc)
{
    struct descrip value;

    MakeDesc(D_Proc, proc, &value);
    tenon_keep(value);
    return proc;
}

/* What is called in place of a method that has no body. */
static tenon_outcome call_missing(struct b_proc *callee, const struct descrip *args, int argc,
                                  dptr result)
{
    const icon_member *member = ((icon_routine *)callee)->declaration->member;
    unsigned modifiers = member ? member->modifiers : ICON_MOD_NATIVE;

    (void)args;
    (void)argc;
    (void)result;
    if (!(modifiers & ICON_MOD_NATIVE))
        return tenon_runerr(modifiers & ICON_MOD_OPTIONAL ? 612 : 614, NULL);

    char *symbol = tenon_buffstr(&callee->name);

    for (char *dot = symbol; (dot = strchr(dot, '.'));)
        *dot = '_';
    tenon_set_error(629, NULL);
    tenon_explain_error("%.*s needs a function called %s, in a library that its class loads",
                        StrF(callee->name), symbol);
    return (tenon_outcome){TENON_ERROR};
}

bool icon_is_unbound(const struct b_proc *proc)
{
    return proc->function->call == call_missing;
}

/* Looks in the host's own manifest, by RTL name. A procedure's owner is its package. */
static const tenon_function *find_native(const icon_procedure *declaration)
{
    static tenon_library *library;
    const icon_global *global = declaration->global;
    const icon_name *name = declaration->member ? declaration->member->name : global->name;
    struct descrip owner, text;

    if (!global->package)
        return NULL;
    CMakeStr(declaration->member ? global->full_name : global->package->text, &owner);
    MakeStr(name->text, name->length, &text);
    if (!library)
        library = tenon_open_linked_library("the Icon library", &tenon_plugin);
    return library ? tenon_find_native_method(library, &owner, &text) : NULL;
}

struct b_proc *icon_new_routine(icon_procedure *declaration, struct b_class *owner)
{
    const icon_global *global = declaration->global;
    const icon_member *member = declaration->member;
    unsigned modifiers = member ? member->modifiers : global->modifiers;
    const char *text = member ? icon_join_names(&icon_vm.arena, global->full_name, member->name)
                              : global->full_name;
    struct descrip name;

    CMakeStr(text, &name);

    const char *kind = modifiers & ICON_MOD_OPTIONAL             ? "optional method"
                       : member && modifiers & ICON_MOD_ABSTRACT ? "abstract method"
                       : member                                  ? "method"
                                                                 : "procedure";
    icon_routine *routine =
        (icon_routine *)kept(tenon_new_proc(&routine_shape, sizeof *routine, NULL, kind, name));
    const tenon_function *native = modifiers & ICON_MOD_NATIVE ? find_native(declaration) : NULL;

    routine->function = (tenon_function){
        .flags = declaration->variadic ? TENON_VARARGS : 0,
        .n_parameters = declaration->parameter_count + declaration->has_self,
        .name = text,
        .file = declaration->place.file->name,
        .line = declaration->place.line,
    };
    if (modifiers & ICON_MOD_BODILESS) {
        routine->function.call = call_missing;
    } else {
        routine->function.start = icon_start_callback;
        routine->function.frame_size = sizeof(icon_callback);
    }
    routine->proc.function = native ? native : &routine->function;
    routine->proc.owner = owner;
    routine->declaration = declaration;
    declaration->runtime = routine;
    return &routine->proc;
}

icon_procedure *icon_procedure_declaration(const struct b_proc *proc)
{
    return proc->shape == &routine_shape ? ((const icon_routine *)proc)->declaration : NULL;
}

const icon_body *icon_routine_body(const icon_routine *routine)
{
    const icon_body *body = routine->declaration->body;

    if (!body && !(body = icon_body_of(icon_vm.program, routine->declaration)))
        tenon_ffatalerr("Cannot translate %s", routine->function.name);
    return body;
}

struct b_proc *icon_builtin_proc(tenon_function *function, const char *kind, const char *prefix,
                                 const char *name)
{
    struct descrip text;

    if (!function->proc) {
        CMakeStr(arena_printf(&icon_vm.arena, "%s%s", prefix, name), &text);
        function->proc = kept(tenon_new_proc(NULL, sizeof(struct b_proc), function, kind, text));
    }
    return function->proc;
}
