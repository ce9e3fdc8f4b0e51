/* Copies the author's C, and hands each part that is more than C to the file that writes it. */
#include <string.h>

#include "rtt/emit/emitter.h"

static bool is_conditional(const char *line)
{
    return rtt_directive_rest(line, "if") || rtt_directive_rest(line, "el") ||
           rtt_directive_rest(line, "endif");
}

void rtt_emit_passed_lines(rtt_emitter *e, int at)
{
    const rtt_definition *definition = e->definition;

    while (e->next_passed_line < definition->passed_lines.count &&
           definition->passed_lines.items[e->next_passed_line].before <= at) {
        const rtt_token *line = &definition->passed_lines.items[e->next_passed_line++].token;

        /* What moves to file level takes its layout along, and the conditions that it is under. */
        if (e->hoisting && !rtt_sets_layout(line->name->text) && !is_conditional(line->name->text))
            continue;
        rtt_start_line(&e->w, line);
        rtt_write(&e->w, "%s\n", line->name->text);

        /* A #line inside a branch that the C compiler skips is skipped with it. */
        if (strstr(line->name->text, "el") || strstr(line->name->text, "endif"))
            e->w.file = NULL;
    }
}

void rtt_emit_at(rtt_emitter *e, int at)
{
    rtt_emit_passed_lines(e, at);
    rtt_move_to(&e->w, rtt_token_at(e->definition, at));
}

const char *rtt_spelling(const rtt_symbol *symbol)
{
    return symbol->spelling ? symbol->spelling : symbol->name->text;
}

static bool needs_placeholder(const rtt_symbol *symbol)
{
    return symbol->scope > 0 && (symbol->declarator || symbol->parameter) &&
           (symbol->kind == RTT_VARIABLE ||
            (symbol->kind <= RTT_C_FUNCTION && !symbol->declaration->hoisted));
}

void rtt_emit_token(rtt_emitter *e, int at)
{
    const rtt_slot *slot = &e->definition->slots[at];

    if (e->next_passed_line < e->definition->passed_lines.count)
        rtt_emit_passed_lines(e, at);
    if (e->hoisting && slot->symbol && slot->symbol->at != at && needs_placeholder(slot->symbol))
        rtt_emit_placeholder(e, slot->symbol, at);
    else
        rtt_write_token(&e->w, &slot->token, slot->symbol ? slot->symbol->spelling : NULL);
}

void rtt_emit_range(rtt_emitter *e, const rtt_node *parent, int first, int end)
{
    const rtt_node *child = parent->child;

    for (int at = first; at < end;) {
        while (child && (child->first < at || child->first == child->end))
            child = child->next;
        if (child && child->first == at) {
            rtt_emit(e, child);
            at = child->end;
        } else {
            rtt_emit_token(e, at++);
        }
    }
}

void rtt_emit_argument(rtt_emitter *e, const rtt_node *expression)
{
    e->w.held++;
    rtt_emit(e, expression);
    e->w.held--;
}

void rtt_emit_operand(rtt_emitter *e, const rtt_node *expression)
{
    bool is_one_token = expression->end == expression->first + 1;

    if (!is_one_token)
        rtt_write(&e->w, "(");
    rtt_emit_argument(e, expression);
    if (!is_one_token)
        rtt_write(&e->w, ")");
}

/* The head of a `for` has room for only one declaration, so one that grows goes before it. */
static void emit_loop(rtt_emitter *e, const rtt_node *loop)
{
    if (!loop->subject || !rtt_declaration_grows(e, loop->subject)) {
        rtt_emit_range(e, loop, loop->first, loop->end);
        return;
    }
    rtt_emit_at(e, loop->first);
    rtt_write(&e->w, "{ ");
    rtt_emit(e, loop->subject);
    rtt_write(&e->w, " for (;");
    e->w.held++;
    rtt_emit_range(e, loop, loop->subject->end, loop->end);
    rtt_write(&e->w, " }");
}

static void emit_literal(rtt_emitter *e, const rtt_node *literal)
{
    if (!literal->hoisted) {
        rtt_emit_range(e, literal, literal->first, literal->end);
        return;
    }
    if (e->hoisting) { /* Only its type counts there, and its values would have to be constant. */
        rtt_write(&e->w, "(*(");
        rtt_emit_literal_type(e, literal);
        rtt_write(&e->w, " *)0)");
        return;
    }
    rtt_emit_at(e, literal->first);
    rtt_write(&e->w, "TENON_KEEP(_frame->_literal_%d, ", literal->first);
    e->w.held++;
    rtt_emit_range(e, literal, literal->first, literal->end);
    e->w.held--;
    rtt_write(&e->w, ")");
}

void rtt_emit(rtt_emitter *e, const rtt_node *node)
{
    switch (node->kind) {
    case RTT_TAG_BODY:
        rtt_emit_tag_body(e, node);
        break;
    case RTT_DECLARATION:
        rtt_emit_declaration(e, node);
        break;
    case RTT_DECLARATOR:
        rtt_emit_declarator(e, node);
        break;
    case RTT_TEST:
        rtt_emit_at(e, node->first);
        rtt_emit_test(e, node);
        break;
    case RTT_NEW:
        rtt_emit_at(e, node->first);
        rtt_write(&e->w,
                  e->definition->parallel && e->definition->stackful
                      ? "((%s)TENON_NEEDED(tenon_direct_new(_frame->_call, &%s)))"
                  : e->definition->parallel ? "((%s)TENON_NEEDED(tenon_direct_new(_call, &%s)))"
                                            : "((%s)tenon_new_handle(&%s))",
                  node->symbol->name->text, node->symbol->member);
        break;
    case RTT_CALLABLE:
        rtt_emit_at(e, node->first);
        rtt_write(&e->w, "TENON_CALLABLE(rtt_function_%s.function)",
                  rtt_text_at(e->definition, node->number));
        break;
    case RTT_CALLBACK:
        rtt_emit_callback(e, node);
        break;
    case RTT_YIELD:
        rtt_emit_at(e, node->first);
        rtt_emit_yield(e, node);
        break;
    case RTT_LITERAL:
        emit_literal(e, node);
        break;
    case RTT_LOOP:
        emit_loop(e, node);
        break;
    case RTT_GOTO:
    case RTT_RETURN:
    case RTT_SUSPEND:
    case RTT_FAIL:
    case RTT_RUNERR:
    case RTT_CASES:
    case RTT_EVERY:
    case RTT_UNLOCKED:
    case RTT_ACTIONS:
    case RTT_CHOICE:
        rtt_emit_rtl_statement(e, node);
        break;
    default:
        rtt_emit_range(e, node, node->first, node->end);
    }
}
