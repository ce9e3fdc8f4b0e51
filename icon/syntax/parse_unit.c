/* Parses the top level of a file: its package, imports and declarations. */
#include "syntax/parser.h"

#include <string.h>

#include "support/buffer.h"

icon_reference icon_parse_reference(struct parser *parser, const char *expected)
{
    icon_reference reference = {.name = current(parser)->name, .place = current(parser)->place};
    struct buffer package = {.arena = &parser->context->arena};

    if (current(parser)->kind != TOKEN_DEFAULT || icon_peek(parser) != '.')
        icon_expect_name(parser, expected);
    else
        advance(parser);
    while (continues_with(parser, '.')) {
        advance(parser);
        if (package.length > 0)
            buffer_putc(&package, '.');
        buffer_puts(&package, reference.name->text);
        reference.name = icon_expect_name(parser, "a name");
    }
    if (package.length > 0)
        reference.package = icon_intern(parser->context, package.bytes, package.length);
    return reference;
}

static const char *join_names(icon_context *context, const icon_name *package,
                              const icon_name *name)
{
    if (!package)
        return name->text;

    char *text = arena_alloc(&context->arena, package->length + name->length + 2);
    memcpy(text, package->text, package->length);
    text[package->length] = '.';
    memcpy(text + package->length + 1, name->text, name->length);
    return text;
}

static icon_name *parse_package_name(struct parser *parser)
{
    if (current(parser)->kind != TOKEN_NAME)
        icon_syntax_error(parser, "the name of a package", NULL);
    icon_symbol_of(current(parser)->name)->starts_package = true;

    icon_reference dotted = icon_parse_reference(parser, "the name of a package");
    const char *text = join_names(parser->context, dotted.package, dotted.name);
    return icon_intern(parser->context, text, strlen(text));
}

/* A package may be imported again only to list more names in the same way. */
static icon_import *entry_for(struct parser *parser, icon_import import)
{
    icon_unit *unit = parser->unit;

    for (size_t i = 0; i < unit->imports.count; i++) {
        icon_import *earlier = &unit->imports.items[i];

        if (earlier->package != import.package)
            continue;
        if (earlier->mode != import.mode)
            icon_error(parser->context, import.place,
                       "Package already imported with different import mode: %s",
                       import.package->text);
        else if (import.mode == ICON_IMPORT_ALL)
            icon_error(parser->context, import.place, "Duplicate import: %s", import.package->text);
        return earlier;
    }
    vector_push(&parser->context->arena, &unit->imports, import);
    return &vector_last(&unit->imports);
}

static void parse_import(struct parser *parser)
{
    icon_import import = {.place = current(parser)->place};

    import.package = parse_package_name(parser);
    if (current(parser)->kind == '(')
        import.mode = ICON_IMPORT_ONLY;
    else if (current(parser)->op == ICON_OP_SUBTRACT && skip(parser, TOKEN_OPERATOR))
        import.mode = ICON_IMPORT_EXCEPT;

    icon_import *entry = entry_for(parser, import);
    if (import.mode != ICON_IMPORT_ALL) {
        icon_expect(parser, '(', "'('", NULL);
        if (current(parser)->kind != ')')
            icon_parse_variables(parser, NULL, &entry->listed);
        icon_expect(parser, ')', "',' or ')'", NULL);
    }
}

static void parse_heading(struct parser *parser)
{
    if (current(parser)->kind == TOKEN_PACKAGE && icon_peek(parser) == TOKEN_NAME) {
        advance(parser);
        parser->unit->package = parse_package_name(parser);
    }
    while (skip(parser, TOKEN_IMPORT))
        do
            parse_import(parser);
        while (skip(parser, ','));
}

static icon_reference parse_quoted_reference(struct parser *parser)
{
    const char *text = current(parser)->literal->as.string.bytes;
    const char *dot = strrchr(text, '.');
    const char *name = dot ? dot + 1 : text;

    return (icon_reference){.package = dot ? icon_intern(parser->context, text, dot - text) : NULL,
                            .name = icon_intern(parser->context, name, strlen(name)),
                            .place = advance(parser)};
}

/* Nothing is ever dropped from a program, so all that matters is that the globals exist. */
static void parse_invocable(struct parser *parser)
{
    if (skip(parser, '.')) {
        icon_expect_name(parser, "the name of a method");
        return;
    }

    const icon_node *literal = current(parser)->literal;
    icon_reference reference = literal && literal->kind == ICON_STRING
                                   ? parse_quoted_reference(parser)
                                   : icon_parse_reference(parser, "the name of a global");
    const char *word = reference.package ? "" : reference.name->text;
    if (strcmp(word, "all") != 0 && strcmp(word, "methods") != 0)
        vector_push(&parser->context->arena, &parser->unit->invocables, reference);
}

icon_global *icon_add_global(struct parser *parser, icon_global_kind kind, icon_name *name,
                             icon_place place)
{
    icon_unit *unit = parser->unit;
    icon_global *global = arena_new(&parser->context->arena, icon_global);

    *global = (icon_global){.kind = kind,
                            .name = name,
                            .package = unit->package,
                            .full_name = join_names(parser->context, unit->package, name),
                            .place = place,
                            .unit = unit};
    vector_push(&parser->context->arena, &unit->globals, global);
    return global;
}

static icon_record *parse_record(struct parser *parser)
{
    icon_record *record = arena_new(&parser->context->arena, icon_record);
    icon_variables fields = {0};

    icon_expect(parser, '(', "'('", NULL);
    if (current(parser)->kind != ')')
        icon_parse_variables(parser, record, &fields);
    icon_expect(parser, ')', "',' or ')'", NULL);
    record->fields = fields.items;
    record->field_count = (int)fields.count;
    return record;
}

static icon_global_kind kind_declared(struct parser *parser)
{
    switch (current(parser)->kind) {
    case TOKEN_GLOBAL:
        return ICON_GLOBAL_VARIABLE;
    case TOKEN_PROCEDURE:
        return ICON_GLOBAL_PROCEDURE;
    case TOKEN_RECORD:
        return ICON_GLOBAL_RECORD;
    case TOKEN_CLASS:
        return ICON_GLOBAL_CLASS;
    case TOKEN_IMPORT:
        icon_fatal(parser->context, current(parser)->place,
                   "Syntax error: imports must come before all declarations");
    case TOKEN_LINK:
        icon_fatal(parser->context, current(parser)->place,
                   "Syntax error: Object Icon has no link declaration; import a package instead");
    default:
        icon_syntax_error(parser, "'procedure', 'class', 'record' or 'global'", NULL);
    }
}

static unsigned modifiers_allowed(const icon_unit *unit, icon_global_kind kind, unsigned given)
{
    unsigned allowed = unit->package ? ICON_MOD_PACKAGE : 0;

    if (kind == ICON_GLOBAL_CLASS)
        return allowed | ICON_MOD_ABSTRACT | ICON_MOD_FINAL | ICON_MOD_PROTECTED;
    if (kind == ICON_GLOBAL_VARIABLE && given & ICON_MOD_PACKAGE)
        return allowed | ICON_MOD_READABLE;
    if (kind == ICON_GLOBAL_PROCEDURE && unit->origin == ICON_FROM_LIBRARY)
        return allowed | ICON_MOD_NATIVE;
    return allowed;
}

static void parse_declaration(struct parser *parser)
{
    icon_place start = current(parser)->place;
    unsigned modifiers = icon_parse_modifiers(parser);
    icon_global_kind kind = kind_declared(parser);
    unsigned refused = modifiers & ~modifiers_allowed(parser->unit, kind, modifiers);

    if (refused)
        icon_fatal(parser->context, start, "A %s cannot be %s%s", current(parser)->name->text,
                   icon_modifier_word(refused),
                   refused == ICON_MOD_PACKAGE ? " in a file with no package line" : "");
    advance(parser);
    do {
        icon_place place = current(parser)->place;
        icon_global *global =
            icon_add_global(parser, kind, icon_expect_name(parser, "a name"), place);

        global->modifiers = modifiers;
        global->start = start;
        if (kind == ICON_GLOBAL_PROCEDURE)
            global->as.procedure = icon_parse_procedure(parser, global, NULL);
        else if (kind == ICON_GLOBAL_RECORD)
            global->as.record = parse_record(parser);
        else if (kind == ICON_GLOBAL_CLASS)
            global->as.type = icon_parse_class(parser, global);
    } while (kind == ICON_GLOBAL_VARIABLE && skip(parser, ','));
}

void icon_parse_heading(icon_context *context, icon_unit *unit)
{
    struct parser parser;

    icon_start_parser(&parser, context, unit, unit->start);
    parse_heading(&parser);
}

void icon_parse_unit(icon_context *context, icon_unit *unit)
{
    struct parser parser;

    icon_start_parser(&parser, context, unit, unit->start);
    parse_heading(&parser);
    while (current(&parser)->kind != TOKEN_END_OF_TEXT) {
        if (skip(&parser, TOKEN_INVOCABLE)) {
            do
                parse_invocable(&parser);
            while (skip(&parser, ','));
        } else if (!skip(&parser, ';')) {
            parse_declaration(&parser);
        }
    }
}

void icon_parse_declaration(icon_context *context, icon_unit *unit, icon_place start)
{
    struct parser parser;

    icon_start_parser(&parser, context, unit, start);
    parse_declaration(&parser);
}

bool icon_starts_with_declaration(icon_context *context, const icon_unit *unit)
{
    icon_lexer lexer;

    icon_lex_from(&lexer, context, unit->start);
    switch (lexer.token.kind) {
    case TOKEN_ABSTRACT:
    case TOKEN_CLASS:
    case TOKEN_FINAL:
    case TOKEN_GLOBAL:
    case TOKEN_IMPORT:
    case TOKEN_INVOCABLE:
    case TOKEN_PROCEDURE:
    case TOKEN_PROTECTED:
    case TOKEN_RECORD:
    case TOKEN_END_OF_TEXT:
        return true;
    default:
        return false;
    }
}
