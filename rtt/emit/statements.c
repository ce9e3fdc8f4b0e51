/* RTL's statements and actions. Each becomes one C statement on the line where it stood, so that a
 * debugger steps over it as one. */
#include "rtt/emit/emitter.h"

void rtt_emit_saves(rtt_emitter *e, const rtt_node *suspension)
{
    for (const rtt_saved *saved = suspension->saved; saved; saved = saved->next)
        rtt_write(&e->w,
                  saved->symbol->shape == RTT_DESCRIPTOR ? " tenon_copy(&_frame->%s, &%s);"
                                                         : " _frame->%s = %s;",
                  saved->symbol->member, rtt_spelling(saved->symbol));
}

static void emit_restores(rtt_emitter *e, const rtt_node *suspension)
{
    for (const rtt_saved *saved = suspension->saved; saved; saved = saved->next)
        rtt_write(&e->w,
                  saved->symbol->shape == RTT_DESCRIPTOR ? " tenon_copy(&%s, &_frame->%s);"
                                                         : " %s = _frame->%s;",
                  rtt_spelling(saved->symbol), saved->symbol->member);
}

static bool may_change_locals(const rtt_definition *function, const rtt_node *value)
{
    for (int at = value->first; at < value->end; at++) {
        const rtt_symbol *symbol = function->slots[at].symbol;
        int kind = rtt_kind_at(function, at);

        if (rtt_is_assignment(kind) || kind == '&' || kind == ':' || kind == '{' ||
            (symbol && symbol->kind == RTT_API_MACRO && !symbol->unchecked))
            return true;
    }
    return function->has_foreign_names;
}

/* A yield that goes astray cannot jump out of a parallel function, so the ways out look for one. */
static const char *yield_check(const rtt_definition *function)
{
    return function->follows_yield && function->reports && !function->stackful
               ? " TENON_CHECK_YIELDS;"
               : "";
}

/* The body returns once it is no longer wanted, which after its last result is at once. */
static void emit_stackful_result(rtt_emitter *e, const rtt_node *node)
{
    rtt_write(&e->w, node->kind == RTT_RETURN ? "{ (void)" : "{ if (!");
    rtt_emit_yield(e, node);
    rtt_write(&e->w, "%s TENON_FAIL; }", node->kind == RTT_RETURN ? ";" : ")");
}

/* Saving first leaves nothing to keep across a call that giving the result may make. */
static void emit_result(rtt_emitter *e, const rtt_node *node)
{
    bool saves_first = node->saved && node->body && !may_change_locals(e->definition, node->body);

    rtt_write(&e->w, "{");
    if (saves_first)
        rtt_emit_saves(e, node);
    rtt_write(&e->w, " ");
    if (e->definition->direct)
        rtt_emit_typed_result(e, node);
    else
        rtt_emit_give(e, "_result", node->body);
    if (node->copies_text && !e->definition->direct)
        rtt_write(&e->w, " tenon_unshare(_result);");
    rtt_write(&e->w, "%s", yield_check(e->definition));
    if (node->kind == RTT_RETURN) {
        rtt_write(&e->w, " TENON_RETURN; }");
        return;
    }
    if (!saves_first)
        rtt_emit_saves(e, node);
    rtt_write(&e->w, " TENON_SUSPEND(%d);", node->number);
    emit_restores(e, node);
    rtt_write(&e->w, " }");
}

static void emit_error_number(rtt_emitter *e, const rtt_node *node)
{
    if (node->subject)
        rtt_emit_argument(e, node->subject);
    else
        rtt_write(&e->w, "%d", node->number);
}

static void emit_parallel_runerr(rtt_emitter *e, const rtt_node *node)
{
    rtt_write(&e->w, "{ ");
    if (node->body)
        rtt_emit_slot(e, node->body);
    rtt_write(&e->w, " %s(tenon_set_error(", rtt_reporting(e->definition));
    emit_error_number(e, node);
    rtt_write(&e->w, ", %s)); TENON_RAISE; }", node->body ? "&_slot" : "NULL");
}

static void emit_runerr(rtt_emitter *e, const rtt_node *node)
{
    const rtt_node *value = node->body;
    const rtt_symbol *symbol =
        value && !value->type ? rtt_lone_symbol(e->definition, value->child) : NULL;
    bool is_parameter = symbol && symbol->parameter && symbol->shape == RTT_DESCRIPTOR;
    bool is_computed = value && !is_parameter;

    if (is_computed) {
        rtt_write(&e->w, "{ struct descrip _value; ");
        rtt_emit_give(e, "&_value", value);
        rtt_write(&e->w, " ");
    }
    rtt_write(&e->w, "return tenon_runerr(");
    emit_error_number(e, node);
    if (is_parameter)
        rtt_write(&e->w, ", &%s);", rtt_spelling(symbol));
    else
        rtt_write(&e->w, "%s", is_computed ? ", &_value); }" : ", NULL);");
}

/* Braces keep an `else` that follows from joining an `if` inside. */
static void emit_branch(rtt_emitter *e, const rtt_node *node)
{
    bool is_closed = rtt_kind_at(e->definition, node->first) == '{' || node->kind == RTT_RUNERR ||
                     node->kind == RTT_FAIL || node->kind == RTT_RETURN ||
                     node->kind == RTT_SUSPEND || node->kind == RTT_ACTIONS;

    rtt_write(&e->w, "%s", is_closed ? " " : " { ");
    rtt_emit(e, node);
    if (!is_closed)
        rtt_write(&e->w, " }");
}

static void emit_choice(rtt_emitter *e, const rtt_node *choice)
{
    rtt_emit_preparation(e, choice->child->child);
    for (const rtt_node *part = choice->child; part; part = part->next->next) {
        if (part != choice->child) {
            if (part->next)
                rtt_emit_at(e, part->first);
            rtt_write(&e->w, " else%s", part->next ? " " : "");
        }
        if (!part->next) {
            emit_branch(e, part);
            return;
        }
        rtt_write(&e->w, "if (");
        for (const rtt_node *test = part->child; test; test = test->next) {
            rtt_emit(e, test);
            rtt_write(&e->w, "%s", test->next ? " && " : ")");
        }
        emit_branch(e, part->next);
    }
}

static void emit_arm(rtt_emitter *e, const rtt_node *cases, const rtt_node *arm)
{
    rtt_emit_at(e, arm->first);
    rtt_write(&e->w, "%s%s", arm == cases->child ? "" : "else ", arm->child ? "if (" : "");
    for (const rtt_node *label = arm->child; label; label = label->next) {
        if (label->kind != RTT_TEST)
            rtt_write(&e->w, "_subject == ");
        rtt_emit(e, label);
        rtt_write(&e->w, "%s", label->next ? " || " : ")");
    }
    emit_branch(e, arm->body);
}

/* The `switch` is only somewhere for `break` to leave. */
static void emit_cases(rtt_emitter *e, const rtt_node *cases)
{
    rtt_write(&e->w, "%s{ TENON_UNUSED %s _subject = ", cases->breaks ? "switch (0) default: " : "",
              cases->test == WORD_LEN_CASE ? "int" : "struct descrip");
    rtt_emit_operand(e, cases->subject);
    rtt_write(&e->w, ";");
    for (const rtt_node *arm = cases->child; arm; arm = arm->next)
        emit_arm(e, cases, arm);
    rtt_emit_token(e, cases->end - 1);
}

static void emit_iterator(rtt_emitter *e, const rtt_node *every)
{
    const rtt_symbol *count = every->symbol;
    bool applies = every->fallback && !count;
    int arguments = 0;

    for (const rtt_node *argument = every->child; argument; argument = argument->next)
        arguments++;
    if (arguments > 0)
        rtt_write(&e->w, "struct descrip _arguments[%d]; ", arguments);
    arguments = 0;
    for (const rtt_node *argument = every->child; argument; argument = argument->next) {
        rtt_emit_give(e, arena_printf(e->definition->arena, "&_arguments[%d]", arguments++),
                      argument);
        rtt_write(&e->w, " ");
    }
    rtt_write(&e->w, "%s(%d, ", applies ? "TENON_APPLY" : "TENON_ITERATE", every->iterator);
    rtt_emit_operand(e, every->subject);
    rtt_write(&e->w, ", ");
    if (count)
        rtt_write(&e->w, "%s, ", rtt_spelling(count));
    if (every->fallback)
        rtt_emit_operand(e, every->fallback);
    else
        rtt_write(&e->w, "%d, %s", arguments, arguments ? "_arguments" : "NULL");
    rtt_write(&e->w, ");");
}

static void emit_every(rtt_emitter *e, const rtt_node *every)
{
    rtt_write(&e->w, "{ ");
    emit_iterator(e, every);
    rtt_write(&e->w, " for (;;) { TENON_NEXT(%d, ", every->iterator);
    if (every->destination)
        rtt_emit_operand(e, every->destination);
    else
        rtt_write(&e->w, "(struct descrip){0}");
    rtt_write(&e->w, ");");
    rtt_emit(e, every->body);
    rtt_write(&e->w, " } TENON_END_ITERATION(%d); }", every->iterator);
}

static void emit_goto(rtt_emitter *e, const rtt_node *jump)
{
    const rtt_node *label = jump->target;
    bool closes = false;

    for (const rtt_node *region = jump->region; region && label; region = region->region) {
        if (region->kind == RTT_EVERY && !rtt_encloses(region, label->first)) {
            rtt_write(&e->w, "%sTENON_END_ITERATION(%d); ", closes ? "" : "{ ", region->iterator);
            closes = true;
        }
    }
    rtt_emit_range(e, jump, jump->first, jump->end);
    if (closes)
        rtt_write(&e->w, " }");
}

void rtt_emit_rtl_statement(rtt_emitter *e, const rtt_node *node)
{
    rtt_emit_at(e, node->first);
    switch (node->kind) {
    case RTT_RETURN:
    case RTT_SUSPEND:
        (e->definition->stackful ? emit_stackful_result : emit_result)(e, node);
        break;
    case RTT_FAIL:
        rtt_write(&e->w, *yield_check(e->definition) ? "{%s TENON_FAIL; }" : "%sTENON_FAIL;",
                  yield_check(e->definition));
        break;
    case RTT_RUNERR:
        (e->definition->parallel ? emit_parallel_runerr : emit_runerr)(e, node);
        break;
    case RTT_CASES:
        emit_cases(e, node);
        break;
    case RTT_EVERY:
        emit_every(e, node);
        break;
    case RTT_GOTO:
        emit_goto(e, node);
        break;
    case RTT_UNLOCKED:
        rtt_write(&e->w, "{ TENON_UNLOCK;");
        rtt_emit(e, node->body);
        rtt_write(&e->w, " TENON_RELOCK; }");
        break;
    case RTT_CHOICE:
        emit_choice(e, node);
        break;
    default:
        rtt_write(&e->w, "{");
        for (const rtt_node *action = node->child; action; action = action->next)
            rtt_emit(e, action);
        rtt_write(&e->w, " }");
    }
}
