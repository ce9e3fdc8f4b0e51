/* Finds, in one pass over a function's tokens, how long each local is needed and whether anything
 * may keep its address. Both answers err on the safe side. */
#include <limits.h>
#include <string.h>

#include "rtt/check/check.h"
#include "support/text.h"

typedef struct scan {
    rtt_definition *function;
    rtt_nodes loops; /* that are around the current token, outermost first */
    size_t next_loop;
    VECTOR(int) parentheses;
} scan;

static const rtt_symbol *symbol_at(const scan *s, int at)
{
    return s->function->slots[at].symbol;
}

static bool is_accessor(const scan *s, int at)
{
    const rtt_symbol *symbol = symbol_at(s, at);

    return symbol && symbol->kind == RTT_API_MACRO && (symbol->unchecked || symbol->spelling);
}

static bool ends_operand(const scan *s, int at)
{
    int kind = rtt_kind_at(s->function, at);

    return kind == RTT_NUMBER || kind == RTT_CHARACTER || kind == ']' ||
           (kind == RTT_IDENTIFIER && symbol_at(s, at) && !rtt_is_api(symbol_at(s, at)));
}

/* Returns where the callee's name is, if the tokens from `first` to `last` are a whole argument. */
static int callee_of(const scan *s, int first, int last)
{
    int before = rtt_kind_at(s->function, first - 1), after = rtt_kind_at(s->function, last + 1);
    size_t open = s->parentheses.count;

    while (open > 0 && s->parentheses.items[open - 1] >= first)
        open--;
    if ((before != '(' && before != ',') || (after != ')' && after != ',') || open == 0)
        return 0;

    int callee = s->parentheses.items[open - 1] - 1;
    return rtt_kind_at(s->function, callee) == RTT_IDENTIFIER ? callee : 0;
}

/* The API forgets an address when it returns, but for the one function whose job is not to, and the
 * macros that put their operands in the descriptor that comes last. */
static bool only_lent(const scan *s, int ampersand, int at)
{
    int callee = callee_of(s, ampersand, at);
    const rtt_symbol *symbol = callee ? symbol_at(s, callee) : NULL;

    if (!rtt_is_api(symbol) || symbol->maybe_foreign)
        return false;
    if (symbol->kind == RTT_API_MACRO)
        return rtt_kind_at(s->function, at + 1) == ')' && callee + 2 < ampersand;
    return strcmp(symbol->name->text, "add_root") != 0;
}

/* An API macro may give a part of its operand, and so may a word such as `__real__`. */
static bool may_give_part(const scan *s, int at)
{
    const rtt_symbol *symbol = symbol_at(s, at);

    if (rtt_kind_at(s->function, at) != RTT_IDENTIFIER)
        return false;
    if (rtt_kind_at(s->function, at + 1) == '(' && symbol)
        return symbol->kind == RTT_API_MACRO;
    return !symbol && starts_with(rtt_text_at(s->function, at), "__");
}

/* Steps back over parentheses, and whatever else may leave an lvalue one. */
static int before_operand(const scan *s, int at)
{
    int before = at - 1;

    while (rtt_kind_at(s->function, before) == '(' || may_give_part(s, before))
        before--;
    return before;
}

static bool address_is_taken(const scan *s, int at)
{
    int before = before_operand(s, at), after = rtt_kind_at(s->function, at + 1);

    return after != RTT_ARROW && after != '[' && rtt_kind_at(s->function, before) == '&' &&
           !ends_operand(s, before - 1) && !only_lent(s, before, at);
}

/* `_Generic` passes an lvalue on, and assembly code may be given the address of one. */
static bool is_passed_as_lvalue(const scan *s, int at)
{
    if (rtt_kind_at(s->function, before_operand(s, at)) == RTT_STRING)
        return true;
    for (size_t i = 0; i < s->parentheses.count; i++) {
        int open = s->parentheses.items[i];

        if (rtt_word_at(s->function, open - 1) == WORD_SELECTION && at > open + 1)
            return true;
    }
    return false;
}

/* A variable, with the parentheses and accessors that are around it alone. */
typedef struct place {
    int first, last;
} place;

static place place_at(const scan *s, int at)
{
    const rtt_definition *function = s->function;
    int first = at, last = at;

    while (rtt_kind_at(function, first - 1) == '(' && rtt_kind_at(function, last + 1) == ')' &&
           (rtt_kind_at(function, first - 2) != RTT_IDENTIFIER || is_accessor(s, first - 2))) {
        first -= 1 + is_accessor(s, first - 2);
        last++;
    }
    return (place){first, last};
}

static bool may_be_changed(const scan *s, int at)
{
    const rtt_definition *function = s->function;
    place whole = place_at(s, at);
    int before = rtt_kind_at(function, before_operand(s, at)),
        next = rtt_kind_at(function, whole.last + 1);

    if (function->has_foreign_names || rtt_is_assignment(next) || next == '.' || next == ':' ||
        before == '&' || before == RTT_INCREMENT || before == RTT_DECREMENT || before == RTT_STRING)
        return true;
    if (next != ')' && next != ',')
        return false;

    /* So may a macro or a conversion that is given it, but not a function. */
    int callee = whole.first == at ? callee_of(s, at, at) : 0;
    if (!callee)
        return whole.first != at;

    const rtt_symbol *symbol = symbol_at(s, callee);
    return !rtt_is_reserved_word(rtt_word_at(function, callee)) &&
           !(symbol && (symbol->kind == RTT_C_FUNCTION || symbol->kind == RTT_API_FUNCTION));
}

/* The same, with the members that are selected from it and any API macro that is around them. */
static place part_at(const scan *s, int at)
{
    const rtt_definition *function = s->function;

    for (place part = {at, at};;) {
        bool is_enclosed = rtt_kind_at(function, part.first - 1) == '(' &&
                           rtt_kind_at(function, part.last + 1) == ')';

        if (rtt_kind_at(function, part.last + 1) == '.')
            part.last += 2;
        else if (may_give_part(s, part.first - 1))
            part.first--;
        else if (is_enclosed && (rtt_kind_at(function, part.first - 2) != RTT_IDENTIFIER ||
                                 may_give_part(s, part.first - 2)))
            part = (place){part.first - 1, part.last + 1};
        else
            return part;
    }
}

/* What looks like a call of a header's function may be a macro that applies `&`. */
static bool given_to_foreign_macro(const scan *s, int at)
{
    if (!s->function->has_foreign_names)
        return false;

    place part = part_at(s, at);
    int callee = callee_of(s, part.first, part.last);
    if (!callee || rtt_is_reserved_word(rtt_word_at(s->function, callee)))
        return false;
    return !rtt_selects_member(rtt_kind_at(s->function, callee - 1)) &&
           (!symbol_at(s, callee) || symbol_at(s, callee)->maybe_foreign);
}

static void leave_loops(scan *s, int at)
{
    while (s->loops.count > 0 && vector_last(&s->loops)->end <= at)
        s->loops.count--;
}

static void find_loops(scan *s, int at)
{
    const rtt_nodes *all = &s->function->loops;

    while (s->next_loop < all->count && all->items[s->next_loop]->number <= at) {
        rtt_node *loop = all->items[s->next_loop++];

        leave_loops(s, loop->number);
        vector_push(s->function->arena, &s->loops, loop);
    }
    leave_loops(s, at);
}

static void note_use(const scan *s, rtt_symbol *symbol, int at)
{
    rtt_definition *function = s->function;

    if (function->cleanup && at >= function->cleanup->first) {
        symbol->used_by_cleanup = symbol->at < function->cleanup->first;
        return;
    }
    rtt_note_use(symbol, at);

    /* A pointer to GNU C's nested function points into the C stack. */
    if (symbol->kind == RTT_C_FUNCTION && symbol->declaration->body &&
        rtt_kind_at(function, at + 1) != '(')
        vector_push(function->arena, &function->allocas, at);
    if (symbol->kind != RTT_VARIABLE || !function->framed)
        return;

    /* A use in a loop that the variable outlives may come round again. */
    int until = at;
    if (s->loops.count > 0 && s->loops.count > (size_t)symbol->loop_depth)
        until = s->loops.items[symbol->loop_depth]->end;
    if (function->jumps_back || function->has_foreign_names)
        until = INT_MAX;
    if (until > symbol->live_until)
        symbol->live_until = until;
    if (at != symbol->at &&
        (address_is_taken(s, at) || is_passed_as_lvalue(s, at) || given_to_foreign_macro(s, at)))
        symbol->escapes = true;
    if (symbol->parameter && at >= function->entry.first && may_be_changed(s, at))
        symbol->may_change = true;
}

void rtt_find_uses(rtt_definition *function)
{
    scan s = {.function = function};

    for (int at = function->name + 1; at < function->end; at++) {
        const rtt_slot *slot = &function->slots[at];

        if (slot->token.kind == '(') {
            vector_push(function->arena, &s.parentheses, at);
        } else if (slot->token.kind == ')' && s.parentheses.count > 0) {
            s.parentheses.count--;
        } else if (slot->symbol && slot->symbol->scope > 0) {
            find_loops(&s, at);
            note_use(&s, slot->symbol, at);
        }
    }
}
