/* Checks the native methods that an Icon file declares against a plugin's functions. */
#include <string.h>

#include "cli/inspect/declarations.h"
#include "cli/inspect/report.h"
#include "commands/sources.h"
#include "support/spelling.h"
#include "vm/lifecycle.h"

struct check {
    struct arena *arena;
    struct report *report;
    struct map functions; /* the plugin's, by name */
    const char *path;
    const icon_unit *unit;
};

static const char *explain_unbound(const struct check *check, const char *sought)
{
    const tenon_contents *contents = &check->report->contents;
    struct spelling spelling = {.written = sought};

    for (size_t i = 0; i < contents->n_functions; i++)
        spelling_offer(&spelling, contents->functions[i]->name);
    return arena_printf(check->arena, "is unbound: the library has no function %s%s", sought,
                        spelling_hint(check->arena, &spelling));
}

static const char *compare_parameters(struct arena *arena, const icon_procedure *method,
                                      const tenon_function *function)
{
    int passed = method->has_self + method->parameter_count - method->variadic;
    bool takes_rest = function->flags & TENON_VARARGS;
    int taken = function->n_parameters - takes_rest;

    if (method->variadic ? takes_rest : takes_rest ? passed >= taken : passed == taken)
        return NULL;

    bool names_self = function->n_parameters && strcmp(function->parameters[0].name, "self") == 0;
    const char *hint = "";
    if (method->has_self && !names_self && passed == taken + 1)
        hint = "; an instance method's function needs a first parameter for the object";
    if (!method->has_self && names_self)
        hint = "; a static method is given no object";
    return arena_printf(arena, "has %s%d parameter%s%s, but is bound to %s%s",
                        method->has_self ? "self and " : "", method->parameter_count,
                        method->parameter_count == 1 ? "" : "s", method->variadic ? " with []" : "",
                        declared_header(arena, function), hint);
}

static void check_method(struct check *check, const icon_member *member)
{
    struct arena *arena = check->arena;
    const char *method =
        arena_printf(arena, "%s.%s", member->owner->global->full_name, member->name->text);
    char *sought = arena_strdup(arena, method);

    for (char *dot = sought; (dot = strchr(dot, '.'));)
        *dot = '_';

    const tenon_function *function = map_get(&check->functions, sought);
    vector_push(arena, &check->report->natives,
                {
                    .method = method,
                    .function = sought,
                    .file = arena_strdup(arena, member->place.file->name),
                    .line = member->place.line,
                    .bound = function != NULL,
                    .problem = function ? compare_parameters(arena, member->method, function)
                                        : explain_unbound(check, sought),
                });
}

static void check_class(struct check *check, const icon_class *type)
{
    for (int i = 0; i < type->own_member_count; i++)
        if (type->own_members[i].modifiers & ICON_MOD_NATIVE)
            check_method(check, &type->own_members[i]);
}

static void parse(icon_program *program, void *data)
{
    struct check *check = data;

    check->unit =
        icon_parse_file(&(icon_sources){.program = program}, check->path, ICON_FROM_COMMAND);
}

static void free_program(void *program)
{
    icon_free_program(program);
}

void report_natives(struct invocation *invocation, struct report *report, const char *path)
{
    struct arena *arena = invocation->arena;
    struct check check = {.arena = arena, .report = report, .functions.arena = arena, .path = path};
    icon_program *program =
        icon_new_program("tenon", ICON_TRUSTING, icon_find_builtin, &icon_standard_library);

    arena_defer(arena, free_program, program);
    if (!program || !icon_attempt(program, parse, &check))
        diag_stop(invocation->diagnostics);

    for (size_t i = 0; i < report->contents.n_functions; i++)
        map_put(&check.functions, report->contents.functions[i]->name,
                report->contents.functions[i]);
    for (size_t i = 0; i < check.unit->globals.count; i++)
        if (check.unit->globals.items[i]->kind == ICON_GLOBAL_CLASS)
            check_class(&check, check.unit->globals.items[i]->as.type);
}
