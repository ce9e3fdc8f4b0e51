/* Parses, checks and writes one definition at a time, so memory does not grow with the file. */
#include "rtt/emit/generate.h"

#include <string.h>

#include "rtt/check/check.h"
#include "rtt/emit/emitter.h"
#include "rtt/parse/parse.h"

static void emit_includes(rtt_emitter *e)
{
    const rtt_options *options = e->unit->options;
    const char *folder = options->header_directory;
    const char *header = rtt_wraps(e) ? "tenon/wrappers.h" : "tenon/rtl.h";

    if (options->import_table)
        rtt_write(&e->w, "#define TENON_USE_TABLE\n");
    if (rtt_wraps(e))
        rtt_write(&e->w, "#define TENON_HAS_EXCEPTIONS %d\n#define TENON_CHECKS_MEMORY %d\n",
                  options->catches, options->checks_memory);
    if (!folder || !*folder) {
        rtt_write(&e->w, "#include <%s>\n\n", header);
        return;
    }

    /* A header's name has no escapes, so these cannot be written in one. */
    if (strpbrk(folder, "\"\n"))
        rtt_fail(e->unit, NULL,
                 "C cannot include from a folder with a quote or newline in its name");
    rtt_write(&e->w, "#include \"%s%s%s\"\n\n", folder,
              folder[strlen(folder) - 1] == '/' ? "" : "/", header);
}

/* After `#passthru #undef`, an API name is a header's macro if there is one. */
static void emit_uncertain_names(rtt_emitter *e)
{
    const rtt_symbols *symbols = &e->definition->maybe_foreign;

    for (size_t i = 0; i < symbols->count; i++)
        symbols->items[i]->last_use = (int)i;
    for (size_t i = 0; i < symbols->count; i++) {
        const char *name = symbols->items[i]->name->text, *alias = symbols->items[i]->spelling;

        if (symbols->items[i]->last_use != (int)i)
            continue;
        rtt_end_line(&e->w);
        rtt_write(&e->w,
                  "#undef %s\n#ifdef %s\n#define %s %s\n#else\n#define %s tenon_%s\n#endif\n",
                  alias, name, alias, name, alias, name);
    }
}

static void emit_forward_declarations(rtt_emitter *e)
{
    const rtt_definition *definition = e->definition;

    for (size_t i = 0; i < definition->callables.count; i++) {
        rtt_end_line(&e->w);
        rtt_write(&e->w, "extern TENON_HIDDEN tenon_extended_function rtt_function_%s;\n",
                  rtt_text_at(definition, definition->callables.items[i]->number));
    }
}

static void emit_definition(rtt_emitter *e)
{
    const rtt_definition *definition = e->definition;

    e->next_passed_line = 0;
    e->placeholders = 0;
    rtt_emit_passed_lines(e, 0);
    emit_uncertain_names(e);
    emit_forward_declarations(e);
    if (definition->kind == RTT_FUNCTION) {
        rtt_emit_function(e);
        rtt_emit_function_entry(e);
    } else if (definition->kind == RTT_HANDLE) {
        rtt_emit_handle(e);
    } else if (definition->tree) {
        rtt_emit(e, definition->tree);
    }
    rtt_emit_passed_lines(e, definition->end - 1);
}

void rtt_generate(rtt_unit *unit, rtt_preprocessor *preprocessor, rtt_output *out)
{
    rtt_parser *parser = rtt_new_parser(unit, preprocessor);
    rtt_emitter e = {
        .w = {.out = &out->text, .line_directives = !unit->options->no_line_directives},
        .unit = unit,
        .functions = {.arena = unit->arena},
        .handles = {.arena = unit->arena},
    };

    emit_includes(&e);
    do {
        e.definition = rtt_parse_definition(parser);
        rtt_check(e.definition);
        emit_definition(&e);
        if (rtt_drain_output(out))
            e.w.after_token = 0;
    } while (e.definition->kind != RTT_END_OF_FILE);
    rtt_emit_manifest(&e, out->lines_written);
}
