/* Declarations inside functions, which may gain an initial value or lose a variable to the frame.
 */
#include "rtt/emit/emitter.h"

static const rtt_symbol *variable_of(const rtt_node *declarator)
{
    const rtt_symbol *symbol = declarator->symbol;

    return symbol && symbol->kind == RTT_VARIABLE ? symbol : NULL;
}

/* Saving a variable that has no value yet would draw a warning. */
static const char *initial_value(const rtt_symbol *symbol)
{
    if (symbol->tended)
        return symbol->shape == RTT_DESCRIPTOR ? "TENON_NULL_VALUE"
               : symbol->holds_text            ? "(char *)\"\""
                                               : "NULL";
    if (symbol->shape == RTT_OPAQUE || (!symbol->in_declare && symbol->storage != RTT_SAVED))
        return NULL;
    return symbol->shape == RTT_DESCRIPTOR ? "{0}" : "0";
}

static void emit_initialiser(rtt_emitter *e, const rtt_node *declarator)
{
    const rtt_symbol *variable = variable_of(declarator);

    if (declarator->body)
        rtt_emit_range(e, declarator, declarator->number, declarator->end);
    else if (variable && initial_value(variable))
        rtt_write(&e->w, " = %s", initial_value(variable));
}

void rtt_emit_declarator(rtt_emitter *e, const rtt_node *declarator)
{
    rtt_emit_range(e, declarator, declarator->first, declarator->number);
    emit_initialiser(e, declarator);
}

/* A variable that is restored cannot be const, and a descriptor is copied through its address. */
static bool must_be_split(const rtt_emitter *e, const rtt_node *declaration)
{
    if (!e->definition->framed)
        return false;

    bool no_address = rtt_has_word(e->definition, declaration->subject, WORD_REGISTER);
    for (const rtt_node *node = declaration->subject->next; node; node = node->next) {
        const rtt_symbol *variable = variable_of(node);

        if (variable && (variable->storage == RTT_IN_FRAME ||
                         (variable->storage == RTT_SAVED && (variable->const_at || no_address))))
            return true;
    }
    return false;
}

static bool needs_zeroing(const rtt_symbol *variable)
{
    return variable->in_declare && variable->shape == RTT_OPAQUE && !variable->declarator->body;
}

bool rtt_declaration_grows(const rtt_emitter *e, const rtt_node *declaration)
{
    if (declaration->kind != RTT_DECLARATION)
        return false;

    const rtt_node *first = declaration->subject->next;
    return must_be_split(e, declaration) || (first && first->symbol && first->symbol->tended);
}

static void emit_follow_up(rtt_emitter *e, const rtt_symbol *variable)
{
    if (!variable || variable->storage == RTT_IN_FRAME)
        return;

    const char *name = rtt_spelling(variable);
    if (variable->tended)
        rtt_write(&e->w, " TENON_TEND(%s);", name);
    else if (needs_zeroing(variable))
        rtt_write(&e->w, " TENON_ZERO(%s);", name);
    else if (variable->has_placeholder)
        rtt_write(&e->w, " (void)sizeof %s;", name);
}

/* C initialises in ways that it cannot assign, so those go through a temporary. */
static void emit_member_initialiser(rtt_emitter *e, const rtt_symbol *member)
{
    const rtt_node *declarator = member->declarator, *value = declarator->body;

    if (!value && !member->tended)
        return;
    rtt_emit_at(e, declarator->first);
    if (member->shape != RTT_OPAQUE &&
        (!value || rtt_kind_at(e->definition, value->first) != '{')) {
        rtt_write(&e->w, "%s", member->spelling);
        if (!value && member->shape == RTT_DESCRIPTOR)
            rtt_write(&e->w, " = (struct descrip)TENON_NULL_VALUE");
        else
            emit_initialiser(e, declarator);
        rtt_write(&e->w, "; ");
        return;
    }
    rtt_write(&e->w, "{ ");
    rtt_emit_typed(e, member, "_initial");
    emit_initialiser(e, declarator);
    rtt_write(&e->w, "; TENON_INITIALISE(%s, _initial); } ", member->spelling);
}

static void emit_split(rtt_emitter *e, const rtt_node *declaration)
{
    const rtt_node *specifiers = declaration->subject;

    rtt_emit_at(e, declaration->first);
    if (rtt_kind_at(e->definition, declaration->first - 1) == ':')
        rtt_write(&e->w, "; ");
    for (const rtt_node *node = specifiers->next; node; node = node->next) {
        const rtt_symbol *variable = variable_of(node);

        if (variable && variable->storage == RTT_IN_FRAME) {
            emit_member_initialiser(e, variable);
            continue;
        }
        if (variable) {
            rtt_emit_typed(e, variable, rtt_spelling(variable));
            emit_initialiser(e, node);
        } else {
            rtt_emit(e, specifiers);
            rtt_emit(e, node);
        }
        rtt_write(&e->w, ";");
        emit_follow_up(e, variable);
        rtt_write(&e->w, " ");
    }
}

/* One that declares only a tag would hide the hoisted tag with a new one. */
static bool has_moved(const rtt_emitter *e, const rtt_node *declaration)
{
    const rtt_node *specifiers = declaration->subject;
    rtt_word first = rtt_word_at(e->definition, specifiers->first);

    if (e->hoisting || !e->definition->hoists_types)
        return false;
    return declaration->hoisted ||
           (!specifiers->next && (first == WORD_STRUCT || first == WORD_ENUM));
}

void rtt_emit_declaration(rtt_emitter *e, const rtt_node *declaration)
{
    if (has_moved(e, declaration))
        return;
    if (must_be_split(e, declaration)) {
        emit_split(e, declaration);
        return;
    }
    rtt_emit_range(e, declaration, declaration->first, declaration->end);
    for (const rtt_node *node = declaration->subject->next; node; node = node->next)
        emit_follow_up(e, variable_of(node));
}

void rtt_emit_tag_body(rtt_emitter *e, const rtt_node *node)
{
    if (!node->hoisted) {
        rtt_emit_range(e, node, node->first, node->end);
        return;
    }
    rtt_emit_token(e, node->first);
    if (node->symbol)
        rtt_write(&e->w, " %s", node->symbol->spelling);
    else
        rtt_write(&e->w, " rtt_%s_%d", definition_name(e), node->first);
    rtt_write(&e->w, " ");
}
