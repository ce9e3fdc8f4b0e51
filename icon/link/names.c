/* Decides which global or built-in function a name means in a file. */
#include "link/names.h"

#include <string.h>

const void *icon_builtin_named(icon_program *program, icon_name *name)
{
    icon_symbol *symbol = icon_symbol_of(name);

    if (!symbol->builtin_sought)
        symbol->builtin = program->find_builtin(name->text);
    symbol->builtin_sought = true;
    return symbol->builtin;
}

icon_global *icon_global_in(icon_program *program, const icon_name *package, icon_name *name)
{
    for (icon_global *global = icon_globals_named(program, name); global; global = global->namesake)
        if (global->package == package)
            return global;
    return icon_library_global(program, package, name);
}

bool icon_lacks(icon_program *program, const icon_name *package, icon_name *name)
{
    const icon_global *known = icon_global_in(program, package, name);

    return !known || icon_is_library_private(known);
}

static bool is_hidden_from(const icon_global *global, const icon_unit *unit)
{
    return global->package != unit->package && icon_is_private(global);
}

/* The library sees only itself, even in a package that a user has added to. */
static icon_global *visible_global(icon_program *program, const icon_unit *unit,
                                   const icon_name *package, icon_name *name)
{
    icon_global *global = unit->origin == ICON_FROM_LIBRARY
                              ? icon_library_global(program, package, name)
                              : icon_global_in(program, package, name);

    if (global && unit->origin == ICON_BORROWED && icon_is_library_private(global))
        return NULL;
    return global && !is_hidden_from(global, unit) ? global : NULL;
}

static icon_import *import_of(const icon_unit *unit, const icon_name *package)
{
    for (size_t i = 0; i < unit->imports.count; i++)
        if (unit->imports.items[i].package == package)
            return &unit->imports.items[i];
    return NULL;
}

bool icon_may_qualify(const icon_program *program, const icon_unit *unit, const icon_name *package)
{
    return package == program->default_word || package == unit->package || import_of(unit, package);
}

static icon_variable *listing_of(const icon_import *import, const icon_name *name)
{
    for (size_t i = 0; i < import->listed.count; i++)
        if (import->listed.items[i].name == name)
            return &import->listed.items[i];
    return NULL;
}

static bool admits(const icon_import *import, const icon_name *name)
{
    return (import->mode == ICON_IMPORT_ONLY) == (listing_of(import, name) != NULL);
}

static icon_global *imported_global(icon_program *program, const icon_unit *unit,
                                    icon_import *import, icon_name *name)
{
    if (!admits(import, name))
        return NULL;

    icon_variable *listed = listing_of(import, name);
    icon_global *global = visible_global(program, unit, import->package, name);
    import->used |= global != NULL;
    if (listed)
        listed->used |= global != NULL;
    return global;
}

/* The library grows, so against one of its names the program's own wins, with a warning. */
static void refuse_ambiguity(icon_program *program, icon_reference reference,
                             const icon_global *first, const icon_global *second)
{
    bool is_error = icon_is_library(first) == icon_is_library(second);

    if (is_error || program->strictness == ICON_WARNING)
        (is_error ? icon_error : icon_warning)(
            &program->context, reference.place,
            "Symbol '%s' resolves to multiple targets: write %s%s or %s", reference.name->text,
            first->package ? "" : "default.", first->full_name, second->full_name);
}

static bool is_borrowed(const icon_global *global)
{
    return global->unit->origin == ICON_BORROWED;
}

/* What one file has borrowed must not change what a name means in another. */
static int precedence(const icon_global *global)
{
    return is_borrowed(global) ? 0 : icon_is_library(global) ? 1 : 2;
}

static icon_global *resolve_short(icon_program *program, icon_unit *unit, icon_reference reference)
{
    icon_global *found = visible_global(program, unit, unit->package, reference.name);

    for (size_t i = 0; i < unit->imports.count; i++) {
        icon_global *other =
            imported_global(program, unit, &unit->imports.items[i], reference.name);

        if (!other || other == found)
            continue;
        if (found && program->strictness != ICON_TRUSTING && !is_borrowed(found) &&
            !is_borrowed(other))
            refuse_ambiguity(program, reference, found, other);
        if (!found || precedence(other) > precedence(found))
            found = other;
    }
    return found;
}

static icon_global *resolve_full(icon_program *program, icon_unit *unit, icon_reference reference)
{
    icon_import *import = import_of(unit, reference.package);
    bool is_default = reference.package == program->default_word;

    if (import)
        import->used = true;
    if (!icon_may_qualify(program, unit, reference.package))
        return NULL;
    return visible_global(program, unit, is_default ? NULL : reference.package, reference.name);
}

/* A borrowed declaration borrows in turn, from any package, so that it brings in no more than it
 * names. Returns whether the name was lent. */
static bool borrow_from(icon_program *program, const icon_unit *unit, const icon_name *package,
                        icon_name *name)
{
    if (!package || (unit->origin != ICON_BORROWED &&
                     !icon_library_has_package(program->library, package->text, package->length)))
        return false;
    return icon_lacks(program, package, name) &&
           program->lender.lend(program->lender.data, package, name);
}

static bool borrow(icon_program *program, const icon_unit *unit, icon_reference reference)
{
    if (reference.package)
        return icon_may_qualify(program, unit, reference.package) &&
               borrow_from(program, unit, reference.package, reference.name);
    if (borrow_from(program, unit, unit->package, reference.name))
        return true;
    for (size_t i = 0; i < unit->imports.count; i++)
        if (admits(&unit->imports.items[i], reference.name) &&
            borrow_from(program, unit, unit->imports.items[i].package, reference.name))
            return true;
    return false;
}

icon_meaning icon_resolve(icon_program *program, icon_unit *unit, icon_reference reference)
{
    icon_global *(*search)(icon_program *, icon_unit *, icon_reference) =
        reference.package ? resolve_full : resolve_short;
    bool may_be_builtin = !reference.package || reference.package == program->default_word;

    /* Only a user's global can hide a built-in function. */
    bool is_known = icon_globals_named(program, reference.name) != NULL;
    icon_meaning meaning = {.global = is_known ? search(program, unit, reference) : NULL};
    if (!meaning.global && may_be_builtin)
        meaning.builtin = icon_builtin_named(program, reference.name);
    if (meaning.global || meaning.builtin)
        return meaning;

    meaning.global = is_known ? NULL : search(program, unit, reference);
    if (!meaning.global && !reference.package)
        meaning.global = visible_global(program, unit, program->io, reference.name);
    if (!meaning.global && program->lender.lend && borrow(program, unit, reference))
        meaning.global = search(program, unit, reference);
    return meaning;
}

const char *icon_spell(icon_program *program, icon_reference reference)
{
    if (!reference.package)
        return reference.name->text;
    return arena_printf(&program->context.arena, "%s.%s", reference.package->text,
                        reference.name->text);
}

/* Returns whether a global of exactly this name exists, having said why it cannot be seen. */
static bool explain_unseen(icon_program *program, const icon_unit *unit, icon_reference reference)
{
    const icon_global *global = icon_symbol_of(reference.name)->globals;

    if (!global)
        return false;
    if (is_hidden_from(global, unit))
        icon_note(&program->context, ICON_NOWHERE, "%s is private to its package",
                  global->full_name);
    else if (!global->package || import_of(unit, global->package))
        icon_note(&program->context, ICON_NOWHERE, "did you mean '%s%s'?",
                  global->package ? "" : "default.", global->full_name);
    else
        icon_note(&program->context, ICON_NOWHERE, "%s needs 'import %s'", global->full_name,
                  global->package->text);
    return true;
}

void icon_suggest(icon_context *context, struct spelling *spelling)
{
    if (spelling->count > 0)
        icon_note(context, ICON_NOWHERE, "%s",
                  spelling_hint(&context->arena, spelling) + strlen("; "));
}

static bool imports_library(const icon_program *program, const icon_unit *unit)
{
    for (size_t i = 0; i < unit->imports.count; i++) {
        const icon_name *package = unit->imports.items[i].package;

        if (icon_library_has_package(program->library, package->text, package->length))
            return true;
    }
    return false;
}

void icon_explain_undeclared(icon_program *program, const icon_unit *unit, icon_reference reference,
                             struct spelling *spelling)
{
    icon_context *context = &program->context;
    const icon_library *library = program->library;

    for (size_t i = 0; i < program->user_globals.count; i++)
        spelling_offer(spelling, program->user_globals.items[i]->name->text);
    for (size_t i = 0; i < library->entry_count; i++) {
        const char *name = library->text + library->entries[i].name;
        const char *text = icon_library_package_of(library, &library->entries[i]);
        const icon_name *package = icon_intern(context, text, strlen(text));

        if (strcmp(name, reference.name->text) == 0)
            icon_library_global(program, package, reference.name);
        else if (package == program->io || import_of(unit, package))
            spelling_offer(spelling, name);
    }
    if (explain_unseen(program, unit, reference))
        return;
    if (icon_has_package(program, reference.name))
        icon_note(context, ICON_NOWHERE, "a full name needs 'import %s'", reference.name->text);
    else if (spelling->count > 0)
        icon_suggest(context, spelling);
    else if (imports_library(program, unit) && program->lender.lend)
        icon_note(context, ICON_NOWHERE,
                  "if it is in Object Icon's library, put that on OI_PATH, as its paths.sh does");
}
