/* What a plugin says about itself: a description of each function and handle type, and the lists of
 * them that the loader reads. */
#include <string.h>

#include "rtt/emit/emitter.h"

static const char *content_name(const rtt_type *type)
{
    return type->form == RTT_TEXT_TYPE    ? "TENON_TEXT"
           : type->form == RTT_BYTES_TYPE ? "TENON_BYTES"
                                          : "TENON_UNDECLARED";
}

static void emit_identity(rtt_emitter *e)
{
    const rtt_definition *definition = e->definition;
    const rtt_token *name = rtt_token_at(definition, definition->name);

    rtt_write(&e->w, "    .name = \"%s\", .file = ", name->name->text);
    rtt_quote(e->w.out, name->origin->file);
    rtt_write(&e->w, ", .line = %d,\n", (int)name->line);
    for (int at = 0; at < definition->start; at++) {
        const char *text = rtt_text_at(definition, at);

        rtt_write(&e->w, "%s", at == 0 ? "    .doc = " : "           ");

        /* A strict C compiler would take two question marks for the start of a trigraph. */
        for (const char *pair; (pair = strstr(text, "??")); text = pair + 1)
            rtt_write(&e->w, "%s\\", arena_strndup(definition->arena, text, pair + 1 - text));
        rtt_write(&e->w, "%s%s\n", text, at == definition->start - 1 ? "," : "");
    }
}

/* One that the C compiler may skip leaves a macro to say that it did not. */
static void list_entry(rtt_emitter *e, struct buffer *list, const char *prefix, const char *name,
                       const char *member)
{
    rtt_writer entries = {.out = list};

    if (e->definition->conditional)
        rtt_write(&e->w, "#define RTT_HAS_%s%s\n", prefix, name);
    if (e->definition->repeated)
        return;
    if (e->definition->conditional)
        rtt_write(&entries, "#ifdef RTT_HAS_%s%s\n    &%s%s%s,\n#endif\n", prefix, name, prefix,
                  name, member);
    else
        rtt_write(&entries, "    &%s%s%s,\n", prefix, name, member);
}

static void emit_source_text(rtt_emitter *e, const rtt_node *node)
{
    struct buffer text = {.arena = e->definition->arena};

    for (int at = node->first; at < node->end; at++) {
        const rtt_token *token = rtt_token_at(e->definition, at);

        if (at > node->first && token->flags & (RTT_SPACE_BEFORE | RTT_LINE_START))
            buffer_putc(&text, ' ');
        buffer_puts(&text, token->name->text);
    }
    rtt_quote(e->w.out, buffer_text(&text));
}

/* As in "const double[]", or for a callback, "bool(text, int)". */
static void spell_type(rtt_emitter *e, const rtt_type *type, const rtt_prototype *prototype)
{
    if (type->form == RTT_TEXT_TYPE || type->form == RTT_BYTES_TYPE)
        rtt_write(&e->w, "%s", type->form == RTT_TEXT_TYPE ? "text" : "bytes");
    else if (type->form == RTT_ARRAY_TYPE)
        rtt_write(&e->w, "%s%s[]", type->is_const ? "const " : "", type->c_type);
    else
        rtt_write(&e->w, "%s%s", type->c_type ? type->c_type : "void", prototype ? "(" : "");
    for (int i = 0; prototype && i < prototype->count; i++) {
        rtt_write(&e->w, "%s", i > 0 ? ", " : "");
        spell_type(e, &prototype->types[i], NULL);
    }
    if (prototype)
        rtt_write(&e->w, ")");
}

static void emit_parameter(rtt_emitter *e, const rtt_parameter *parameter)
{
    const rtt_type *type = &parameter->type;
    const rtt_node *test = parameter->documented;
    const rtt_node *fallback = test && test->fallback ? test->fallback : parameter->fallback;

    rtt_write(&e->w, "\n        {\"%s\", ", rtt_text_at(e->definition, parameter->at));
    if (type->form != RTT_UNTYPED) {
        rtt_write(&e->w, "\"");
        spell_type(e, type, parameter->prototype);
        rtt_write(&e->w, "\", ");
    } else if (test) {
        rtt_write(&e->w, "\"%s%s\", ", test->exact ? "(exact)" : "",
                  test->handle ? test->handle->name->text : test->type->name);
    } else {
        rtt_write(&e->w, "NULL, ");
    }
    if (fallback)
        emit_source_text(e, fallback);
    else
        rtt_write(&e->w, "NULL");
    rtt_write(&e->w, "},");
}

static void emit_header(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    if (function->argument_count > 0) {
        rtt_write(&e->w, "    .n_parameters = %d, .parameters = (const tenon_parameter[]){",
                  function->argument_count);
        for (size_t i = 0; i < function->parameters.count; i++) {
            const rtt_parameter *parameter = function->parameters.items[i];

            if (!parameter->copy_of && !parameter->counted)
                emit_parameter(e, parameter);
        }
        rtt_write(&e->w, "\n    },\n");
    }
    if (rtt_is_span(&function->result))
        rtt_write(&e->w, "    .content = %s,\n", content_name(&function->result));
    if (function->columns.count > 0) {
        rtt_write(&e->w, "    .n_columns = %d, .columns = (const tenon_column[]){",
                  (int)function->columns.count);
        for (size_t i = 0; i < function->columns.count; i++)
            rtt_write(&e->w, "\n        {\"%s\", %s},",
                      rtt_text_at(function, function->columns.items[i].at),
                      content_name(&function->columns.items[i].type));
        rtt_write(&e->w, "\n    },\n");
    }
}

static void emit_flags(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const struct {
        bool is_set;
        const char *name;
    } flags[] = {
        {function->has_rest, "TENON_VARARGS"},
        {function->has_underef, "TENON_UNDEREF"},
        {function->typed || function->direct, "TENON_TYPED"},
        {function->pure, "TENON_PURE"},
        {rtt_owes_nothing(function) && !rtt_keeps_views(e), "TENON_OWES_NOTHING"},
        {function->direct, "TENON_EXTENDED"},
        {function->stackful, "TENON_STACKFUL"},
    };
    bool any = false;

    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (flags[i].is_set)
            rtt_write(&e->w, "%s%s", any ? " | " : "    .flags = ", flags[i].name);
        any |= flags[i].is_set;
    }
    if (any)
        rtt_write(&e->w, ",\n");
}

/* The C that follows sees a constant as a macro, so that it is constant wherever its value is. */
static void emit_constant(rtt_emitter *e)
{
    const rtt_definition *constant = e->definition;
    const rtt_node *value = constant->tree->child->body;
    bool is_number = constant->result.form == RTT_NUMBER_TYPE;

    rtt_write(&e->w, "#define %s ", constant->symbol->spelling);
    if (is_number)
        rtt_write(&e->w, "((%s)(", constant->result.c_type);
    for (int at = value->first; at < value->end; at++)
        rtt_write(&e->w, "%s ",
                  constant->slots[at].symbol ? rtt_spelling(constant->slots[at].symbol)
                                             : rtt_text_at(constant, at));
    rtt_write(&e->w, "%s\n", is_number ? "))" : "");
}

void rtt_emit_function_entry(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);
    const char *entry = function->direct ? arena_printf(function->arena, "rtt_typed_%s_boxed%s",
                                                        name, rtt_is_leaf(e) ? "_leaf" : "")
                                         : rtt_first_entry(e);

    rtt_end_line(&e->w);
    rtt_write(&e->w, "TENON_HIDDEN tenon_extended_function rtt_function_%s = {.function = {\n",
              name);
    emit_identity(e);
    if (rtt_is_generator(function))
        rtt_write(&e->w, "    .start = %s, .frame_size = TENON_FRAME_SIZE(rtt_frame_%s),\n", entry,
                  name);
    else
        rtt_write(&e->w, "    .call = %s,\n", entry);
    emit_flags(e);
    emit_header(e);
    if (function->direct)
        rtt_write(&e->w, "}, .signature = &rtt_typed_%s_signature};\n", name);
    else
        rtt_write(&e->w, "}};\n");
    list_entry(e, &e->functions, "rtt_function_", name, ".function");
    if (function->symbol)
        emit_constant(e);
}

/* The files of a library that declare the same handle type share one description, by its name. Two
 * that differ must not, so the name has a digest of the declaration in it. */
static const char *shared_name(const rtt_emitter *e)
{
    const rtt_definition *handle = e->definition;
    uint32_t digest = 2166136261U;

    for (int at = handle->start; at < handle->end; at++)
        for (const char *c = rtt_text_at(handle, at); *c; c++)
            digest = (digest ^ (unsigned char)*c) * 16777619U;
    return arena_printf(e->unit->arena, "rtt_type_%s_%08x", definition_name(e), (unsigned)digest);
}

void rtt_emit_handle(rtt_emitter *e)
{
    const rtt_definition *handle = e->definition;
    const rtt_node *fields = handle->tree;
    const rtt_token *at = rtt_token_at(handle, handle->name);
    const char *name = definition_name(e);

    handle->symbol->member = shared_name(e);
    rtt_start_line(&e->w, at);
    rtt_write(&e->w, "typedef struct rtt_handle_%s *%s; struct rtt_handle_%s", name, name, name);
    rtt_emit_range(e, fields, fields->first, fields->end - 1);
    rtt_write(&e->w, "%s };", fields->child ? "" : " char _nothing;");
    rtt_write(&e->w, " TENON_CHECK_ALIGNMENT(struct rtt_handle_%s);\n", name);

    if (handle->cleanup)
        rtt_write(&e->w, "static void rtt_release_%s(void *);\n", name);
    rtt_write(&e->w, "TENON_SHARED tenon_handle_type %s = {\n", handle->symbol->member);
    emit_identity(e);
    rtt_write(&e->w, "    .size = sizeof(struct rtt_handle_%s)%s,\n", name,
              rtt_checks_memory(e) ? " + TENON_FENCE" : "");
    if (handle->cleanup)
        rtt_write(&e->w, "    .cleanup = rtt_release_%s,\n", name);
    rtt_write(&e->w, "};\n");
    list_entry(e, &e->handles, "", handle->symbol->member, "");

    if (handle->cleanup) {
        rtt_start_line(&e->w, rtt_token_at(handle, handle->cleanup->first));
        rtt_emit_heading(e, "release", "void *_body");
        rtt_write(&e->w, " { TENON_UNUSED %s self = _body;", name);
        rtt_emit(e, handle->cleanup);
        rtt_write(&e->w, " }");
    }
}

static const char *emit_list(rtt_emitter *e, const char *type, const char *name,
                             struct buffer *entries)
{
    if (entries->length == 0)
        return "NULL";
    rtt_write(&e->w, "static %s *const %s[] = {\n%s    NULL\n};\n", type, name,
              buffer_text(entries));
    return name;
}

void rtt_emit_manifest(rtt_emitter *e, size_t lines_written)
{
    rtt_end_line(&e->w);
    rtt_write(&e->w, "\n");
    if (e->w.line_directives) {
        int line = (int)(lines_written + count_newlines(e->w.out->bytes, e->w.out->length) + 2);

        rtt_write(&e->w, "#line %d ", line);
        rtt_quote(e->w.out, e->unit->output_path);
        rtt_write(&e->w, "\n");
    }

    const char *functions = emit_list(e, "tenon_function", "rtt_functions", &e->functions);
    const char *handles = emit_list(e, "tenon_handle_type", "rtt_handles", &e->handles);

    rtt_write(&e->w, "TENON_UNIT(%s, %s);\n", functions, handles);
    if (!e->unit->options->subsidiary)
        rtt_write(&e->w, "TENON_PLUGIN;\n");
}
