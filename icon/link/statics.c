/* Checks, before a program runs, the members that it reaches through the name of a class. */
#include "link/names.h"

#include <string.h>

/* Object Icon's FilePath finds the rules of paths in Files.FS, which Files makes if it can. */
static void borrow_for(icon_program *program, const icon_member *member)
{
    static const char needed[] = "UnixFileSystem";

    if (!program->lender.lend || !icon_is_library(member->owner->global) ||
        strcmp(member->name->text, "FS") != 0)
        return;

    icon_name *name = icon_intern(&program->context, needed, strlen(needed));
    if (!icon_global_in(program, program->io, name))
        program->lender.lend(program->lender.data, program->io, name);
}

/* A class's name is a constant, so C.m is certain to be error 207 if C has no m. It is only a
 * warning in code that the user did not name, and in a co-expression, where errors are caught. */
static void refuse_member(icon_program *program, const icon_unit *unit, const icon_mention *mention,
                          const icon_class *type, const icon_node *field)
{
    icon_context *context = &program->context;
    icon_origin origin = unit->origin;
    bool is_own = origin == ICON_FROM_COMMAND || origin == ICON_FROM_LIBRARY;
    bool is_error = is_own && !mention->in_create;
    struct spelling spelling = {.written = field->as.name->text};

    if (!is_error && program->strictness != ICON_WARNING)
        return;
    (is_error ? icon_error : icon_warning)(context, field->place, "Class %s has no member '%s'",
                                           type->global->full_name, field->as.name->text);

    /* -W is about the user's own files. Object Icon's library has a few such slips. */
    if (!is_own)
        context->diagnostics.warnings--;
    for (int i = 0; i < type->member_count; i++)
        spelling_offer(&spelling, type->members[i]->name->text);
    icon_suggest(context, &spelling);
}

void icon_check_class_member(icon_program *program, const icon_unit *unit,
                             const icon_mention *mention)
{
    const icon_node *field = mention->dotted;

    if (field->kind != ICON_FIELD)
        return;
    while (field->children[0]->kind == ICON_FIELD)
        field = field->children[0];

    const icon_node *owner = field->children[0];
    if (owner->kind != ICON_GLOBAL || owner->as.global->kind != ICON_GLOBAL_CLASS ||
        !icon_complete_class(program, owner->as.global->as.type))
        return;

    const icon_member *member = icon_find_member(owner->as.global->as.type, field->as.name);
    if (member)
        borrow_for(program, member);
    else
        refuse_member(program, unit, mention, owner->as.global->as.type, field);
}
