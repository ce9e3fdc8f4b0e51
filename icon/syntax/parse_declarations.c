/* Parses a file's package, imports and declarations.
 *
 * It checks only what can be told from that file's text: every name of something elsewhere is left
 * to the linker. A body can be skipped, and parsed when it is first wanted. */
#include "syntax/parser.h"

#include <string.h>

#include "support/buffer.h"
#include "syntax/literals.h"

static icon_reference parse_reference(struct parser *parser, const char *expected);
static icon_global *add_global(struct parser *parser, icon_global_kind kind, icon_name *name,
                               icon_place place);

/* Procedures and methods. */

static void begin_body(struct parser *parser, icon_procedure *procedure)
{
    parser->procedure = procedure;
    parser->context->nodes_before_body = parser->context->nodes;
    parser->draft = arena_new(&parser->context->arena, icon_draft);
}

static void parse_locals(struct parser *parser)
{
    const icon_procedure *procedure = parser->procedure;
    icon_body *body = &parser->draft->body;
    icon_variables locals = {0};
    icon_variables statics = {0};

    if (procedure->has_self) {
        icon_name *self = icon_intern(parser->context, "self", strlen("self"));

        icon_declare_variable(parser, body, &locals,
                              (icon_variable){.name = self, .place = procedure->place});
    }
    for (int i = 0; i < procedure->parameter_count; i++)
        icon_declare_variable(parser, body, &locals, procedure->parameters[i]);
    for (;;) {
        if (skip(parser, TOKEN_LOCAL))
            icon_parse_variables(parser, body, &locals);
        else if (skip(parser, TOKEN_STATIC))
            icon_parse_variables(parser, body, &statics);
        else if (!skip(parser, ';'))
            break;
    }
    body->locals = locals.items;
    body->local_count = (int)locals.count;
    body->statics = statics.items;
    body->static_count = (int)statics.count;
}

static void finish_body(struct parser *parser, size_t mark)
{
    icon_body *body = &parser->draft->body;
    icon_node *all = icon_finish_node(parser, ICON_SEQUENCE, parser->procedure->place, mark);

    body->statements = all->children;
    body->statement_count = all->count;
    body->end = current(parser)->place;
    parser->procedure->draft = parser->draft;
}

/* Stops at the `end`. */
static void parse_body(struct parser *parser, icon_procedure *procedure)
{
    size_t mark = icon_mark_children(parser);

    begin_body(parser, procedure);
    parse_locals(parser);

    bool has_initial = skip(parser, TOKEN_INITIAL);
    if (has_initial)
        parser->draft->body.initial = icon_parse_expression(parser);
    if (!has_initial || skip(parser, ';') || current(parser)->starts_statement)
        icon_parse_sequence(parser);

    int kind = current(parser)->kind;
    if (kind == TOKEN_LOCAL || kind == TOKEN_STATIC || kind == TOKEN_INITIAL)
        icon_fatal(parser->context, current(parser)->place,
                   "Syntax error: '%s' must come before the statements of a body",
                   current(parser)->name->text);
    if (kind != TOKEN_END) {
        bool end_is_missing = kind == TOKEN_END_OF_TEXT || kind > TOKEN_NAME;
        icon_syntax_error(parser, "';' or 'end'", end_is_missing ? &procedure->place : NULL);
    }
    finish_body(parser, mark);
}

static void parse_briefly(struct parser *parser, icon_procedure *procedure)
{
    icon_context *context = parser->context;

    context->trees = &context->brief;
    context->brief_trees++;
    parse_body(parser, procedure);
    context->trees = &context->arena;
    procedure->has_brief_tree = true;
}

void icon_drop_tree(icon_context *context, icon_procedure *procedure)
{
    if (procedure->has_brief_tree && --context->brief_trees == 0)
        arena_free(&context->brief);
    procedure->has_brief_tree = false;
}

static void parse_eagerly(struct parser *parser, icon_procedure *procedure)
{
    if (parser->context->nodes < ICON_KEPT_NODES) {
        parse_body(parser, procedure);
        return;
    }
    parse_briefly(parser, procedure);
    icon_drop_tree(parser->context, procedure);
    procedure->draft = NULL;
}

icon_draft *icon_draft_of(icon_context *context, icon_procedure *procedure)
{
    if (!procedure->draft) {
        struct parser parser;

        icon_start_parser(&parser, context, procedure->global->unit, procedure->body_start);
        parse_briefly(&parser, procedure);
    }
    return procedure->draft;
}

static void parse_parameters(struct parser *parser, icon_procedure *procedure)
{
    icon_variables parameters = {0};

    icon_expect(parser, '(', "'('", NULL);
    if (current(parser)->kind != ')') {
        /* No scope: the body checks them for repeats, along with its locals. */
        icon_parse_variables(parser, NULL, &parameters);
        procedure->variadic = skip(parser, '[');
        if (procedure->variadic)
            icon_expect(parser, ']', "']'", NULL);
    }
    procedure->parameters = parameters.items;
    procedure->parameter_count = (int)parameters.count;
    procedure->body_start = parser->lexer.next;
    if (!parser->unit->limit || current(parser)->kind != ')' ||
        !icon_jump_over_body(&parser->lexer, parser->unit->limit, &procedure->body_start))
        icon_expect(parser, ')', procedure->variadic ? "')'" : "',' or ')'", NULL);
}

/* Starts after the name. */
static icon_procedure *parse_procedure(struct parser *parser, icon_global *global,
                                       icon_member *member)
{
    icon_procedure *procedure = arena_new(&parser->context->arena, icon_procedure);
    unsigned modifiers = member ? member->modifiers : global->modifiers;

    procedure->global = global;
    procedure->member = member;
    procedure->place = member ? member->place : global->place;
    procedure->has_self = member && !(modifiers & ICON_MOD_STATIC);
    parse_parameters(parser, procedure);
    if (modifiers & ICON_MOD_BODILESS)
        return procedure;

    if (parser->unit->eager)
        parse_eagerly(parser, procedure);
    else
        icon_skip_to_end(&parser->lexer);
    icon_expect(parser, TOKEN_END, "'end'", &procedure->place);
    return procedure;
}

void icon_parse_statements(icon_context *context, icon_unit *unit, icon_name *name)
{
    struct parser parser;
    icon_procedure *procedure = arena_new(&context->arena, icon_procedure);

    icon_start_parser(&parser, context, unit, unit->start);
    procedure->place = current(&parser)->place;
    procedure->global = add_global(&parser, ICON_GLOBAL_PROCEDURE, name, procedure->place);
    procedure->global->as.procedure = procedure;

    begin_body(&parser, procedure);
    parse_locals(&parser);
    icon_parse_sequence(&parser);
    icon_expect(&parser, TOKEN_END_OF_TEXT, "';' or the end of the line", NULL);

    icon_node *last = vector_pop(&context->unplaced_nodes);
    if (last->kind != ICON_EMPTY) {
        icon_node *nothing = icon_new_leaf(context, ICON_EMPTY, last->place);

        last = icon_new_node(&parser, ICON_SUSPEND, last->place, last, nothing);
        parser.draft->body.has_suspend = true;
    }
    icon_add_child(&parser, last);
    finish_body(&parser, 0);
}

/* Classes. */

enum {
    ACCESS = ICON_MOD_PUBLIC | ICON_MOD_PRIVATE | ICON_MOD_PROTECTED | ICON_MOD_PACKAGE,
    METHODS_ONLY = ICON_MOD_FINAL | ICON_MOD_OVERRIDE | ICON_MOD_BODILESS,
    VARIABLES_ONLY = ICON_MOD_CONST | ICON_MOD_READABLE
};

/* In the order of their bits. */
static const struct {
    unsigned char token;
    char word[sizeof "protected"];
    unsigned short excludes;
} modifier_words[] = {
    {TOKEN_PUBLIC, "public", ICON_MOD_READABLE},
    {TOKEN_PRIVATE, "private", ICON_MOD_FINAL | ICON_MOD_ABSTRACT | ICON_MOD_OPTIONAL},
    {TOKEN_PROTECTED, "protected", 0},
    {TOKEN_PACKAGE, "package", 0},
    {TOKEN_STATIC, "static", METHODS_ONLY & ~ICON_MOD_NATIVE},
    {TOKEN_CONST, "const", 0},
    {TOKEN_READABLE, "readable", 0},
    {TOKEN_FINAL, "final", ICON_MOD_ABSTRACT | ICON_MOD_OPTIONAL},
    {TOKEN_OVERRIDE, "override", 0},
    {TOKEN_ABSTRACT, "abstract", ICON_MOD_OPTIONAL | ICON_MOD_NATIVE},
    {TOKEN_OPTIONAL, "optional", ICON_MOD_NATIVE},
    {TOKEN_NATIVE, "native", 0},
};

enum { MODIFIER_COUNT = sizeof modifier_words / sizeof *modifier_words };

/* For the lowest bit that is set. */
static const char *modifier_word(unsigned modifiers)
{
    return modifier_words[__builtin_ctz(modifiers)].word;
}

static unsigned parse_modifiers(struct parser *parser)
{
    for (unsigned modifiers = 0;;) {
        unsigned bit = 0;

        while (bit < MODIFIER_COUNT && !skip(parser, modifier_words[bit].token))
            bit++;
        if (bit == MODIFIER_COUNT)
            return modifiers;
        modifiers |= 1U << bit;
    }
}

/* Returns what is wrong with a member's modifiers, or NULL. */
static const char *fault_in(struct arena *arena, const icon_member *member)
{
    unsigned modifiers = member->modifiers;
    unsigned misplaced = modifiers & (member->method ? VARIABLES_ONLY : METHODS_ONLY);
    unsigned needless = modifiers & (ICON_MOD_FINAL | ICON_MOD_OPTIONAL);
    const char *kind = member->method ? "method" : "class variable";
    bool is_static = modifiers & ICON_MOD_STATIC;

    if (__builtin_popcount(modifiers & ACCESS) != 1)
        return "A field must specify exactly one of public, private, protected or package";
    if (misplaced)
        return arena_printf(arena, "A %s cannot be %s", kind, modifier_word(misplaced));
    for (unsigned bit = 0; bit < MODIFIER_COUNT; bit++)
        if (modifiers & 1U << bit && modifiers & modifier_words[bit].excludes)
            return arena_printf(arena, "A %s %s cannot be %s", modifier_words[bit].word, kind,
                                modifier_word(modifiers & modifier_words[bit].excludes));
    if (needless && member->owner->global->modifiers & ICON_MOD_FINAL)
        return arena_printf(arena, "A method cannot be %s in a class marked final",
                            modifier_word(needless));
    if (strcmp(member->name->text, "init") == 0 &&
        !(member->method && is_static && modifiers & ICON_MOD_PRIVATE))
        return "The init field must be a private static method";
    if (strcmp(member->name->text, "new") == 0 && (!member->method || is_static))
        return "The new field must be a non-static method";
    return NULL;
}

static void check_members(icon_context *context, const icon_class *type)
{
    for (int i = 0; i < type->own_member_count; i++) {
        const icon_member *member = &type->own_members[i];
        icon_symbol *symbol = icon_symbol_of(member->name);
        const char *fault = symbol->declared_in == type ? "Duplicate class field"
                                                        : fault_in(&context->arena, member);

        symbol->declared_in = type;
        if (fault)
            icon_error(context, member->place, "%s: %s in class %s", fault, member->name->text,
                       type->global->full_name);
    }
}

static void parse_members(struct parser *parser, icon_class *type)
{
    VECTOR(icon_member) members = {0};

    while (!skip(parser, TOKEN_END)) {
        if (skip(parser, ';'))
            continue;

        unsigned modifiers = parse_modifiers(parser);
        if (!modifiers)
            icon_syntax_error(parser, "'public', 'private', 'protected', 'package' or 'end'",
                              &type->global->place);

        icon_member member;
        do {
            member = (icon_member){.owner = type, .modifiers = modifiers};
            member.place = current(parser)->place;
            member.name = icon_expect_name(parser, "the name of a variable or method");
            if (current(parser)->kind == '(')
                member.method = parse_procedure(parser, type->global, &member);
            vector_push(&parser->context->arena, &members, member);
        } while (!member.method && skip(parser, ','));
    }

    /* Only now have the members stopped moving. */
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].method)
            members.items[i].method->member = &members.items[i];
    type->own_members = members.items;
    type->own_member_count = (int)members.count;
}

/* Starts after the name. */
static icon_class *parse_class(struct parser *parser, icon_global *global)
{
    icon_class *type = arena_new(&parser->context->arena, icon_class);
    VECTOR(icon_reference) parents = {0};

    type->global = global;
    if (global->modifiers & ICON_MOD_FINAL && global->modifiers & ICON_MOD_PROTECTED)
        icon_error(parser->context, global->place, "A final class cannot be protected: class %s",
                   global->full_name);

    icon_expect(parser, '(', "'(' and any superclasses", NULL);
    if (!skip(parser, ')')) {
        do
            vector_push(&parser->context->arena, &parents,
                        parse_reference(parser, "the name of a superclass"));
        while (skip(parser, ','));
        icon_expect(parser, ')', "',' or ')'", NULL);
    }
    type->parent_names = parents.items;
    type->parent_count = (int)parents.count;
    parse_members(parser, type);
    check_members(parser->context, type);
    return type;
}

/* The top level of a file. */

static icon_reference parse_reference(struct parser *parser, const char *expected)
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
    return icon_join_names(&context->arena, package ? package->text : NULL, name);
}

static icon_name *parse_package_name(struct parser *parser)
{
    if (current(parser)->kind != TOKEN_NAME)
        icon_syntax_error(parser, "the name of a package", NULL);
    icon_symbol_of(current(parser)->name)->starts_package = true;

    icon_reference dotted = parse_reference(parser, "the name of a package");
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

/* Nothing is ever dropped from a program, so all that matters is that the globals exist, or are
 * borrowed. */
static void parse_invocable(struct parser *parser)
{
    if (skip(parser, '.')) {
        icon_expect_name(parser, "the name of a method");
        return;
    }

    const icon_node *literal = current(parser)->literal;
    icon_reference reference = literal && literal->kind == ICON_STRING
                                   ? parse_quoted_reference(parser)
                                   : parse_reference(parser, "the name of a global");
    const char *word = reference.package ? "" : reference.name->text;
    if (strcmp(word, "all") == 0)
        parser->unit->invocable_all = true;
    else if (strcmp(word, "methods") != 0)
        vector_push(&parser->context->arena, &parser->unit->invocables, reference);
}

static icon_global *add_global(struct parser *parser, icon_global_kind kind, icon_name *name,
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
    unsigned modifiers = parse_modifiers(parser);
    icon_global_kind kind = kind_declared(parser);
    unsigned refused = modifiers & ~modifiers_allowed(parser->unit, kind, modifiers);

    if (refused)
        icon_fatal(parser->context, start, "A %s cannot be %s%s", current(parser)->name->text,
                   modifier_word(refused),
                   refused == ICON_MOD_PACKAGE ? " in a file with no package line" : "");
    advance(parser);
    do {
        icon_place place = current(parser)->place;
        icon_global *global = add_global(parser, kind, icon_expect_name(parser, "a name"), place);

        global->modifiers = modifiers;
        global->start = start;
        if (kind == ICON_GLOBAL_PROCEDURE)
            global->as.procedure = parse_procedure(parser, global, NULL);
        else if (kind == ICON_GLOBAL_RECORD)
            global->as.record = parse_record(parser);
        else if (kind == ICON_GLOBAL_CLASS)
            global->as.type = parse_class(parser, global);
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
