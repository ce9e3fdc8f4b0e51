/* A program's life, and the calls by which the machine links it a piece at a time. */
#include "link/names.h"

#include <stdlib.h>
#include <string.h>

bool icon_attempt(icon_program *program, void (*action)(icon_program *program, void *data),
                  void *data)
{
    struct diagnostics *diagnostics = &program->context.diagnostics;
    jmp_buf *const outer = diagnostics->escape;
    const int errors = diagnostics->errors;
    volatile bool finished = false;
    jmp_buf escape;

    diagnostics->escape = &escape;
    if (setjmp(escape) == 0) {
        action(program, data);
        finished = true;
    }
    diagnostics->escape = outer;
    program->class_depth = 0;
    return finished && diagnostics->errors == errors;
}

static void start(icon_program *program, void *unused)
{
    icon_context *context = &program->context;

    (void)unused;
    icon_context_start(context);
    program->standard = icon_new_shelf(program, program->library);
    program->io = icon_intern(context, "io", strlen("io"));
    program->default_word = icon_intern(context, "default", strlen("default"));
    icon_symbol_of(program->default_word)->starts_package = true;
}

icon_program *icon_new_program(const char *command, icon_strictness strictness,
                               icon_builtin_finder *find_builtin, const icon_library *library)
{
    icon_program *program = malloc(sizeof *program);

    if (!program) {
        perror(command);
        return NULL;
    }
    *program = (icon_program){.context.diagnostics = {.stream = stderr, .program = command},
                              .strictness = strictness,
                              .find_builtin = find_builtin,
                              .library = library};
    if (icon_attempt(program, start, NULL))
        return program;
    icon_free_program(program);
    return NULL;
}

void icon_free_program(icon_program *program)
{
    if (!program)
        return;
    arena_free(&program->context.brief);
    arena_free(&program->context.arena);
    free(program);
}

icon_unit *icon_new_unit(icon_program *program, const char *text, icon_origin origin)
{
    static const icon_file unknown = {"?", "?"}; /* until the text's first marker */
    icon_unit *unit = arena_new(&program->context.arena, icon_unit);

    unit->start = (icon_place){&unknown, text, 1};
    unit->origin = origin;
    unit->eager = program->strictness != ICON_TRUSTING;
    return unit;
}

static void refuse_clashes(icon_program *program, const icon_global *global)
{
    const icon_global *earlier = icon_global_in(program, global->package, global->name);

    if (icon_builtin_named(program, global->name)) {
        icon_error(&program->context, global->place,
                   "Global symbol uses name of builtin function: %s", global->name->text);
    } else if (!icon_lacks(program, global->package, global->name)) {
        icon_error(&program->context, global->place, "Global redeclaration: %s", global->full_name);
        icon_note(&program->context, earlier->place, "it is also declared here");
    }
}

void icon_add_unit(icon_program *program, icon_unit *unit)
{
    struct arena *arena = &program->context.arena;

    unit->position = program->units.count;
    vector_push(arena, &program->units, unit);
    for (size_t i = 0; i < unit->globals.count; i++) {
        icon_global *global = unit->globals.items[i];
        icon_symbol *symbol = icon_symbol_of(global->name);

        if (program->strictness != ICON_TRUSTING)
            refuse_clashes(program, global);
        vector_push(arena, &program->user_globals, global);
        global->namesake = symbol->globals;
        symbol->globals = global;
    }
}

void icon_add_text(icon_program *program, const char *text)
{
    icon_unit *unit = icon_new_unit(program, text, ICON_FROM_COMMAND);

    icon_parse_unit(&program->context, unit);
    icon_add_unit(program, unit);
}

void icon_add_stored(icon_program *program, const icon_library *stored)
{
    program->stored = icon_new_shelf(program, stored);
}

void icon_withdraw_units(icon_program *program, size_t first)
{
    while (program->units.count > first) {
        const icon_unit *unit = vector_pop(&program->units);

        while (program->user_globals.count && vector_last(&program->user_globals)->unit == unit) {
            icon_global *global = vector_pop(&program->user_globals);

            icon_symbol_of(global->name)->globals = global->namesake;
        }
    }
}

bool icon_has_package(const icon_program *program, const icon_name *package)
{
    for (size_t i = 0; i < program->units.count; i++)
        if (program->units.items[i]->package == package &&
            program->units.items[i]->origin != ICON_BORROWED)
            return true;
    return icon_library_has_package(program->library, package->text, package->length);
}

static void bind_body(icon_program *program, void *procedure)
{
    icon_bind_body(program, procedure);
}

const icon_body *icon_body_of(icon_program *program, icon_procedure *procedure)
{
    if (!procedure->body)
        icon_attempt(program, bind_body, procedure);
    return procedure->body;
}

void icon_release_tree(icon_program *program, icon_procedure *procedure)
{
    icon_drop_tree(&program->context, procedure);
}

static void complete_class(icon_program *program, void *type)
{
    icon_complete_class(program, type);
}

bool icon_link_class(icon_program *program, icon_class *type)
{
    if (type->state != ICON_LINKED)
        icon_attempt(program, complete_class, type);
    return type->state == ICON_LINKED;
}

struct query {
    const char *text;
    size_t length; /* or, with no text, an index */
    void *answer;
};

static bool has_word(const icon_library *library, const char *text, size_t length)
{
    return library && (icon_library_has_name(library, text, length) ||
                       icon_library_has_package(library, text, length));
}

/* A program may try any number of strings, so one that names nothing must not use up memory. */
static icon_name *known_name(icon_program *program, const char *text, size_t length)
{
    if (map_find(&program->context.symbols, text, length) ||
        has_word(program->library, text, length) || has_word(program->stored.library, text, length))
        return icon_intern(&program->context, text, length);
    return NULL;
}

static void find_global(icon_program *program, void *data)
{
    struct query *query = data;
    size_t start = query->length;

    while (start > 0 && query->text[start - 1] != '.')
        start--;

    icon_name *package = start ? known_name(program, query->text, start - 1) : NULL;
    icon_name *name = known_name(program, query->text + start, query->length - start);
    if (name && (package || !start))
        query->answer = icon_global_in(program, package, name);
}

icon_global *icon_find_global(icon_program *program, const char *full_name, size_t length)
{
    struct query query = {full_name, length, NULL};

    icon_attempt(program, find_global, &query);
    return query.answer;
}

static void find_stored(icon_program *program, void *data)
{
    struct query *query = data;

    query->answer = icon_stored_global(program, query->length);
}

icon_global *icon_user_global(icon_program *program, size_t index)
{
    struct query query = {.length = index};

    if (!program->stored.library)
        return index < program->user_globals.count ? program->user_globals.items[index] : NULL;
    icon_attempt(program, find_stored, &query);
    return query.answer;
}

icon_procedure *icon_main_procedure(icon_program *program)
{
    const icon_global *global = icon_find_global(program, "main", strlen("main"));

    return global && global->kind == ICON_GLOBAL_PROCEDURE ? global->as.procedure : NULL;
}

void icon_require_main(icon_program *program)
{
    if (!icon_main_procedure(program))
        icon_fatal(&program->context, ICON_NOWHERE,
                   "No main procedure found: it must be in a file that has no package line");
}
