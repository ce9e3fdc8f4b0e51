/* Links all of a file at once, so that its faults are found before the program runs. */
#include "link/names.h"

static bool wants_warnings(const icon_program *program, const icon_unit *unit)
{
    return program->strictness == ICON_WARNING &&
           (unit->origin == ICON_FROM_COMMAND || unit->origin == ICON_FROM_LIBRARY);
}

static void warn_of_unused(icon_program *program, const icon_procedure *procedure,
                           const icon_variable *variables, int first, int count)
{
    for (int i = first; i < count; i++)
        if (!variables[i].used)
            icon_warning(&program->context, variables[i].place, "Unused local variable: '%s' in %s",
                         variables[i].name->text, icon_describe_procedure(program, procedure));
}

static void check_procedure(icon_program *program, icon_procedure *procedure, unsigned modifiers)
{
    if (!procedure || modifiers & ICON_MOD_BODILESS)
        return;
    icon_bind_body(program, procedure);

    const icon_body *body = procedure->body;
    if (body && wants_warnings(program, procedure->global->unit)) {
        warn_of_unused(program, procedure, body->locals,
                       procedure->has_self + procedure->parameter_count, body->local_count);
        warn_of_unused(program, procedure, body->statics, 0, body->static_count);
    }
    if (procedure->has_brief_tree) {
        icon_drop_tree(&program->context, procedure);
        procedure->body = NULL;
    }
}

static void check_global(icon_program *program, const icon_global *global)
{
    if (global->kind == ICON_GLOBAL_PROCEDURE)
        check_procedure(program, global->as.procedure, global->modifiers);
    if (global->kind != ICON_GLOBAL_CLASS || !icon_complete_class(program, global->as.type))
        return;
    for (int i = 0; i < global->as.type->own_member_count; i++) {
        const icon_member *member = &global->as.type->own_members[i];

        check_procedure(program, member->method, member->modifiers);
    }
}

static void check_invocable(icon_program *program, icon_unit *unit, icon_reference reference)
{
    icon_meaning meaning = icon_resolve(program, unit, reference);

    if (!meaning.global && !meaning.builtin)
        icon_error(&program->context, reference.place, "Couldn't resolve invocable '%s'",
                   icon_spell(program, reference));
}

static void warn_of_import(icon_context *context, const icon_import *import)
{
    if (!import->used) {
        icon_warning(context, import->place, "Unused import: %s", import->package->text);
        return;
    }
    for (size_t i = 0; import->mode == ICON_IMPORT_ONLY && i < import->listed.count; i++)
        if (!import->listed.items[i].used)
            icon_warning(context, import->listed.items[i].place, "Unused import symbol: %s",
                         import->listed.items[i].name->text);
}

void icon_check_unit(icon_program *program, icon_unit *unit)
{
    int errors = program->context.diagnostics.errors;

    program->checking = true;
    for (size_t i = 0; i < unit->globals.count; i++)
        check_global(program, unit->globals.items[i]);
    for (size_t i = 0; i < unit->invocables.count; i++)
        check_invocable(program, unit, unit->invocables.items[i]);
    program->checking = false;

    /* An error can hide the very use that an import is for. */
    if (program->context.diagnostics.errors == errors && wants_warnings(program, unit))
        for (size_t i = 0; i < unit->imports.count; i++)
            warn_of_import(&program->context, &unit->imports.items[i]);
}
