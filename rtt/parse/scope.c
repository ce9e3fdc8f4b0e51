/* C's scopes. A name points at its innermost symbol, and that at the one it hides. */
#include "rtt/parse/parser.h"

rtt_binding *rtt_bind(rtt_parser *p, rtt_name *name)
{
    if (!name->meaning)
        name->meaning = rtt_allocate(p->unit, sizeof(rtt_binding));
    return name->meaning;
}

static rtt_symbol **innermost(rtt_parser *p, const rtt_symbol *symbol)
{
    rtt_binding *binding = rtt_bind(p, symbol->name);

    return symbol->kind == RTT_TAG ? &binding->tag : &binding->ordinary;
}

void rtt_open_scope(rtt_parser *p)
{
    p->scope++;
}

void rtt_close_scope(rtt_parser *p)
{
    while (p->visible.count > 0 && vector_last(&p->visible)->scope == p->scope) {
        rtt_symbol *symbol = vector_pop(&p->visible), *hidden = symbol->shadowed;

        *innermost(p, symbol) = hidden;
        symbol->end_suspension = (int)p->definition.suspensions.count;

        /* A suspension here could not name the hidden variable to save it. */
        if (hidden && hidden->scope > 0 && symbol->end_suspension > symbol->first_suspension)
            *(hidden->parameter ? &hidden->parameter->hidden : &hidden->escapes) = true;
    }
    p->scope--;
}

rtt_symbol *rtt_new_symbol(rtt_parser *p, rtt_symbol_kind kind, rtt_name *name)
{
    rtt_symbol *symbol = arena_new(p->scope > 0 ? &p->scratch : p->unit->arena, rtt_symbol);

    symbol->kind = kind;
    symbol->name = name;
    symbol->scope = p->scope;
    symbol->in_declare = p->context.in_declare;
    symbol->first_suspension = (int)p->definition.suspensions.count;
    symbol->loop_depth = p->context.loop_depth;
    if (p->scope > 0)
        vector_push(&p->scratch, &p->definition.locals, symbol);
    return symbol;
}

void rtt_make_visible(rtt_parser *p, rtt_symbol *symbol)
{
    rtt_symbol **binding = innermost(p, symbol);

    symbol->shadowed = *binding;
    symbol->scope = p->scope;
    *binding = symbol;
    if (p->scope > 0)
        vector_push(p->unit->arena, &p->visible, symbol);
}

rtt_symbol *rtt_declare(rtt_parser *p, rtt_symbol_kind kind, int at)
{
    rtt_symbol *symbol = rtt_new_symbol(p, kind, token_at(p, at)->name);

    symbol->at = at;
    p->definition.slots[at].symbol = symbol;
    rtt_make_visible(p, symbol);
    return symbol;
}

bool rtt_peek_type_name(rtt_parser *p, int ahead)
{
    const rtt_symbol *symbol = peek_symbol(p, ahead);

    if (symbol && !rtt_is_api(symbol))
        return symbol->kind == RTT_TYPE || symbol->kind == RTT_HANDLE_TYPE;
    return peek(p, ahead)->name->is_type_name;
}

bool rtt_peek_variable(rtt_parser *p, int ahead)
{
    const rtt_symbol *symbol = peek_symbol(p, ahead);

    return symbol && (symbol->kind == RTT_VARIABLE || symbol->kind == RTT_STATIC);
}
