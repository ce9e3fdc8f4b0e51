/* Adds each entry to the running program as a file of its own. Statements become a procedure that
 * suspends their results, under a name that no program can declare. */
#include "commands/session.h"

#include <string.h>

#include "link/names.h"

#define ENTRY_NAME "<entry>"

/* A failure is silent, like any other lack of results, unless it leaves a reason. */
static const char prelude[] =
    "\n#line 1 \"tenon\"\n"
    "package prompt\n"
    "import io, lang, util\n"
    "procedure show()\n"
    "   local reason, result, shown\n"
    "   reason := &why\n"
    "   every result := \"" ENTRY_NAME "\"() do\n"
    "      shown := write(case type(result) of {\n"
    "         \"integer\": result\n"
    "         \"list\" | \"set\" | \"table\" | \"record\": to_string(result)\n"
    "         default: image(result)\n"
    "      })\n"
    "   if /shown & reason ~== &why then ewrite(\"failed: \", &why)\n"
    "end";

static void start(icon_program *program, void *data)
{
    icon_session *session = data;

    session->preprocessor = icon_preprocessor_for(&session->sources);
    icon_add_text(program, prelude + 1);
    session->latest = vector_last(&program->units);
    session->show = session->latest->globals.items[0]->as.procedure;
}

bool icon_start_session(icon_session *session)
{
    return icon_attempt(session->sources.program, start, session);
}

static void inherit_imports(struct arena *arena, icon_unit *entry, const icon_unit *earlier)
{
    size_t own = entry->imports.count;

    for (size_t i = 0; i < earlier->imports.count; i++) {
        bool repeated = false;

        for (size_t j = 0; j < own; j++)
            repeated |= entry->imports.items[j].package == earlier->imports.items[i].package;
        if (!repeated)
            vector_push(arena, &entry->imports, earlier->imports.items[i]);
    }
}

static bool is_among(const icon_name *name, const icon_variable *variables, int count)
{
    for (int i = 0; i < count; i++)
        if (variables[i].name == name)
            return true;
    return false;
}

/* Assigning to a new name declares it. A name that is only read must exist, so slips are caught. */
static void declare_targets(icon_program *program, icon_unit *entry, const icon_body *body,
                            const icon_node *node)
{
    for (int i = 0; i < node->count; i++)
        declare_targets(program, entry, body, node->children[i]);
    if (node->kind != ICON_ASSIGN || node->children[0]->kind != ICON_IDENTIFIER)
        return;

    icon_name *name = node->children[0]->as.name;
    const icon_global *known = icon_resolve(program, entry, (icon_reference){.name = name}).global;
    bool is_taken = known && (known->kind == ICON_GLOBAL_VARIABLE || !icon_is_library(known));
    if (!is_taken && !is_among(name, body->locals, body->local_count) &&
        !is_among(name, body->statics, body->static_count))
        icon_add_text(program,
                      arena_printf(&program->context.arena, "\nglobal %s", name->text) + 1);
}

static bool redeclares(const icon_unit *entry)
{
    for (size_t i = 0; i < entry->globals.count; i++)
        for (icon_global *old = entry->globals.items[i]->namesake; old; old = old->namesake)
            if (!old->package)
                return true;
    return false;
}

/* Declares the earlier procedures afresh, so that they will call the new version of a name. */
static void renew_procedures(icon_program *program, const icon_unit *entry)
{
    for (size_t i = 0, count = program->user_globals.count; i < count; i++) {
        icon_global *global = program->user_globals.items[i];

        if (global->kind != ICON_GLOBAL_PROCEDURE || global->package || !global->start.at ||
            global->unit == entry || icon_global_in(program, NULL, global->name) != global)
            continue;

        icon_unit *unit = icon_new_unit(program, global->unit->start.at, ICON_FROM_COMMAND);
        unit->imports = global->unit->imports;
        icon_parse_declaration(&program->context, unit, global->start);
        icon_add_unit(program, unit);
    }
}

static void add_entry(icon_program *program, void *data)
{
    icon_session *session = data;
    icon_context *context = &program->context;
    size_t first_file = session->sources.loaded.count;
    icon_unit *entry = icon_new_unit(program, icon_preprocess(session->preprocessor, session->text),
                                     ICON_FROM_COMMAND);

    entry->eager = true;
    session->has_statements = !icon_starts_with_declaration(context, entry);
    if (session->has_statements)
        icon_parse_statements(context, entry, icon_intern(context, ENTRY_NAME, strlen(ENTRY_NAME)));
    else
        icon_parse_unit(context, entry);
    context->more_may_follow = false;
    icon_load_imports(&session->sources, entry);
    icon_link_files(&session->sources, first_file);
    inherit_imports(&context->arena, entry, session->latest);

    if (session->has_statements) {
        const icon_body *body = &entry->globals.items[0]->as.procedure->draft->body;

        for (int i = 0; i < body->statement_count; i++)
            declare_targets(program, entry, body, body->statements[i]);
    }
    icon_add_unit(program, entry);
    icon_check_files(&session->sources, session->sources.loaded.count, entry);
    if (context->diagnostics.errors > 0)
        return;
    if (!session->has_statements && redeclares(entry))
        renew_procedures(program, entry);
    session->latest = entry;
}

icon_entry_outcome icon_enter(icon_session *session, const struct source *text,
                              bool more_may_follow)
{
    icon_program *program = session->sources.program;
    icon_context *context = &program->context;

    /* The last statements have run, and nothing can name them. What they borrowed must stay. */
    if (session->has_statements && vector_last(&program->units) == session->latest)
        icon_withdraw_units(program, program->units.count - 1);
    session->has_statements = false;

    size_t units = program->units.count;
    size_t files = session->sources.loaded.count;

    session->text = text;
    context->diagnostics.errors = 0;
    context->more_may_follow = more_may_follow;
    context->ran_out = false;

    bool added = icon_attempt(program, add_entry, session);
    context->more_may_follow = false;
    if (added)
        return session->has_statements ? ICON_ENTRY_RUNNABLE : ICON_ENTRY_DECLARED;

    session->has_statements = false;
    icon_withdraw_units(program, units);
    icon_forget_files(&session->sources, files);
    return context->ran_out && context->diagnostics.errors == 0 ? ICON_ENTRY_UNFINISHED
                                                                : ICON_ENTRY_REFUSED;
}
