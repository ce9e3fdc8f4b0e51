/* Binds each identifier in a body: to a local, or else a member of the class, or else a global. */
#include "link/names.h"

#include "support/buffer.h"

struct binder {
    icon_program *program;
    icon_procedure *procedure;
    icon_body *body;
    const icon_class *type; /* NULL outside a method */
    bool put_off;           /* a name is missing, which matters only if the body is ever called */
};

const char *icon_describe_procedure(icon_program *program, const icon_procedure *procedure)
{
    const icon_member *member = procedure->member;

    return arena_printf(&program->context.arena, "%s %s%s%s", member ? "method" : "procedure",
                        procedure->global->full_name, member ? "." : "",
                        member ? member->name->text : "");
}

static void refuse_undeclared(const struct binder *binder, icon_reference reference)
{
    icon_program *program = binder->program;
    struct spelling spelling = {.written = reference.name->text};

    icon_error(&program->context, reference.place, "Undeclared identifier '%s' in %s",
               icon_spell(program, reference), icon_describe_procedure(program, binder->procedure));
    for (int i = 0; i < binder->body->local_count; i++)
        spelling_offer(&spelling, binder->body->locals[i].name->text);
    for (int i = 0; i < binder->body->static_count; i++)
        spelling_offer(&spelling, binder->body->statics[i].name->text);
    for (int i = 0; binder->type && i < binder->type->member_count; i++)
        spelling_offer(&spelling, binder->type->members[i]->name->text);
    icon_explain_undeclared(program, binder->procedure->global->unit, reference, &spelling);
}

static void bind_global(struct binder *binder, icon_node *node, icon_reference reference)
{
    icon_meaning meaning =
        icon_resolve(binder->program, binder->procedure->global->unit, reference);

    if (meaning.global) {
        *node = (icon_node){.kind = ICON_GLOBAL, .place = reference.place, .height = 1};
        node->as.global = meaning.global;
    } else if (meaning.builtin) {
        *node = (icon_node){.kind = ICON_BUILTIN, .place = reference.place, .height = 1};
        node->as.builtin.function = meaning.builtin;
        node->as.builtin.name = reference.name;
    } else if (binder->procedure->global->unit->may_lack_names && binder->program->checking) {
        binder->put_off = true;
    } else {
        refuse_undeclared(binder, reference);
    }
}

static void spell_dotted(struct buffer *text, const icon_node *node)
{
    if (node->kind == ICON_FIELD) {
        spell_dotted(text, node->children[0]);
        buffer_putc(text, '.');
    }
    buffer_puts(text, node->as.name->text);
}

/* In a.b.c, the longest run that names a usable package wins, even over a local called a. */
static bool bind_full_name(struct binder *binder, icon_mention *mention)
{
    icon_context *context = &binder->program->context;
    struct buffer text = {.arena = &context->arena};

    if (!icon_symbol_of(mention->identifier->as.name)->starts_package)
        return false;
    spell_dotted(&text, mention->dotted);
    for (icon_node *node = mention->dotted; node->kind == ICON_FIELD; node = node->children[0]) {
        text.length -= node->as.name->length + 1;

        const struct map_entry *prefix = map_find(&context->symbols, text.bytes, text.length);
        if (prefix &&
            icon_may_qualify(binder->program, binder->procedure->global->unit, prefix->value)) {
            bind_global(binder, node,
                        (icon_reference){prefix->value, node->as.name, mention->identifier->place});
            return true;
        }
    }
    return false;
}

static void bind_variable(icon_body *body, const icon_mention *mention, int slot)
{
    icon_variable *variable = slot < 0 ? &body->statics[~slot] : &body->locals[slot];

    mention->identifier->kind = slot < 0 ? ICON_STATIC : ICON_LOCAL;
    mention->identifier->as.slot = slot < 0 ? ~slot : slot;
    variable->used = true;
    variable->captured |= mention->in_create;
}

static void bind_member(const struct binder *binder, const icon_mention *mention,
                        icon_member *member)
{
    icon_node *node = mention->identifier;

    node->as.member = member;
    node->kind = member->modifiers & ICON_MOD_STATIC ? ICON_CLASS_STATIC : ICON_SELF_FIELD;
    if (node->kind == ICON_CLASS_STATIC)
        return;
    if (binder->procedure->has_self)
        binder->body->locals[0].captured |= mention->in_create;
    else
        icon_error(&binder->program->context, node->place,
                   "Can't implicitly reference a non-static field '%s' from static %s",
                   member->name->text, icon_describe_procedure(binder->program, binder->procedure));
}

static void bind_mention(struct binder *binder, icon_mention *mention)
{
    icon_node *node = mention->identifier;
    const icon_symbol *symbol = icon_symbol_of(node->as.name);

    if (mention->dotted != node && bind_full_name(binder, mention))
        return;
    if (symbol->bound_in == binder->body) {
        bind_variable(binder->body, mention, symbol->slot);
        return;
    }

    icon_member *member = binder->type ? icon_find_member(binder->type, node->as.name) : NULL;
    if (member)
        bind_member(binder, mention, member);
    else
        bind_global(binder, node, (icon_reference){NULL, node->as.name, node->place});
}

static void enter_variable(const icon_body *body, const icon_variable *variable, int slot)
{
    icon_symbol_of(variable->name)->bound_in = body;
    icon_symbol_of(variable->name)->slot = slot;
}

void icon_bind_body(icon_program *program, icon_procedure *procedure)
{
    icon_class *type = procedure->member ? procedure->member->owner : NULL;
    int errors = program->context.diagnostics.errors;

    if (procedure->body || (type && !icon_complete_class(program, type)))
        return;

    icon_draft *draft = icon_draft_of(&program->context, procedure);
    icon_body *body = &draft->body;
    struct binder binder = {program, procedure, body, type, false};

    /* Binding spends a draft. If it goes wrong, a second try starts again from the text. */
    procedure->draft = NULL;
    for (int i = 0; i < body->local_count; i++)
        enter_variable(body, &body->locals[i], i);
    for (int i = 0; i < body->static_count; i++)
        enter_variable(body, &body->statics[i], ~i);
    for (size_t i = 0; i < draft->mentions.count; i++) {
        bind_mention(&binder, &draft->mentions.items[i]);
        if (program->checking)
            icon_check_class_member(program, procedure->global->unit, &draft->mentions.items[i]);
    }
    if (program->context.diagnostics.errors == errors && !binder.put_off)
        procedure->body = body;
}
