/* The statements that RTL adds to C. */
#include "rtt/parse/parser.h"

/* Whether `word` comes before the statement could end. */
static bool word_follows(rtt_parser *p, rtt_word word)
{
    for (int ahead = 1;; ahead = rtt_skip_group(p, ahead)) {
        int kind = peek_kind(p, ahead);

        if (peek_word(p, ahead) == word)
            return true;
        if (kind == ';' || kind == '{' || kind == '}' || kind == RTT_END)
            return false;
    }
}

bool rtt_at_rtl_statement(rtt_parser *p)
{
    switch (peek_word(p, 0)) {
    case WORD_FAIL:
        return peek_kind(p, 1) == ';' || peek_kind(p, 1) == '}' ||
               (peek_kind(p, 1) == RTT_IDENTIFIER && peek_starts_line(p, 1));
    case WORD_SUSPEND:
        return peek_kind(p, 1) == RTT_IDENTIFIER || (!peek_symbol(p, 0) && peek_kind(p, 1) != '=');
    case WORD_RUNERR:
        return peek_kind(p, 1) == '(' && !peek_symbol(p, 0);
    case WORD_TYPE_CASE:
        return !peek_symbol(p, 0);
    case WORD_EVERY:
        return word_follows(p, WORD_DO) ||
               (!peek_symbol(p, 0) && peek_identifier(p, 1) && peek_kind(p, 2) == ':');
    case WORD_UNLOCKED:
        return peek_kind(p, 1) == '{';
    default:
        return false;
    }
}

/* Begins a statement that may end the call, and takes its word. */
static rtt_node *begin_exit(rtt_parser *p, rtt_node_kind kind)
{
    rtt_node *node = begin_node(p, kind);
    const rtt_token *word = peek(p, 0);

    if (p->context.code == RTT_IN_C)
        rtt_fail(p->unit, word, "'%s' belongs in an RTL function, and this one is C%s",
                 word->name->text,
                 kind == RTT_RUNERR ? ": use ReturnErrVal here, and runerr(0) in the caller" : "");
    if (p->context.code == RTT_IN_CLEANUP)
        rtt_fail(p->unit, word, "'%s' cannot be used in a cleanup, which has no caller to go to",
                 word->name->text);
    vector_push(&p->scratch, &p->definition.jumps, node);
    p->at++;
    return node;
}

static rtt_node *parse_result(rtt_parser *p, rtt_node_kind kind)
{
    rtt_node *node = begin_exit(p, kind);

    if (peek_kind(p, 0) != ';')
        node->body = rtt_parse_result(p);
    rtt_expect_semicolon(p, "the result");
    return end_node(p, node);
}

rtt_node *rtt_parse_return(rtt_parser *p)
{
    p->definition.has_ending = true;
    return parse_result(p, RTT_RETURN);
}

static rtt_node *parse_suspend(rtt_parser *p)
{
    rtt_node *node = parse_result(p, RTT_SUSPEND);

    if (p->definition.stackful)
        return node;
    vector_push(&p->scratch, &p->definition.suspensions, node);
    node->number = (int)p->definition.suspensions.count;
    return node;
}

/* It does not take a `;`, which an action may do without. */
rtt_node *rtt_parse_runerr(rtt_parser *p)
{
    rtt_node *node = begin_exit(p, RTT_RUNERR);
    int opener = rtt_open(p, '(', "'(' after 'runerr'");

    p->context.parentheses++;
    node->subject = rtt_parse_expression(p, STOP_COMMA);
    if (accept_token(p, ','))
        node->body = rtt_parse_value(p, STOP_COMMA);
    p->context.parentheses--;
    rtt_close(p, opener);
    return end_node(p, node);
}

static rtt_node *finish_ending(rtt_parser *p, rtt_node *node, const char *what)
{
    p->definition.has_ending = true;
    rtt_expect_semicolon(p, what);
    return end_node(p, node);
}

static rtt_node *parse_arm_label(rtt_parser *p, const rtt_node *cases)
{
    rtt_node *label = begin_node(p, RTT_C);

    if (cases->test == WORD_LEN_CASE) {
        rtt_expect_token(p, RTT_NUMBER, "a count or 'default'");
    } else {
        label->kind = RTT_TEST;
        label->test = WORD_IS;
        rtt_parse_type(p, label);
        if (!rtt_can_test(label))
            rtt_fail(p->unit, token_at(p, label->first), "%s is a conversion and not a type",
                     label->type->name);
    }
    end_node(p, label);
    rtt_expect_token(p, ':', "':'");
    return label;
}

static void parse_arm_labels(rtt_parser *p, rtt_node *cases, rtt_node *arm)
{
    do {
        if (accept_word(p, WORD_DEFAULT)) {
            rtt_expect_token(p, ':', "':' after 'default'");
            cases->has_default = true;
            arm->child = NULL;
            return;
        }
        add_child(arm, parse_arm_label(p, cases));
    } while (peek_kind(p, 1) == ':' && !rtt_at_test(p));
}

/* type_case and len_case, whose arms are statements or actions. */
rtt_node *rtt_parse_cases(rtt_parser *p, rtt_node *(*parse_arm)(rtt_parser *))
{
    rtt_node *node = begin_node(p, RTT_CASES), *outer = p->context.break_target;

    node->test = peek_word(p, 0);
    p->at++;
    node->subject = rtt_parse_expression(p, STOP_OF);
    if (node->test == WORD_TYPE_CASE)
        vector_push(&p->scratch, &p->definition.subjects, node->subject);
    rtt_expect_word(p, WORD_OF, "'of'");

    int opener = rtt_open(p, '{', "'{' after 'of'");
    p->context.break_target = node;
    while (peek_kind(p, 1) == ':') {
        rtt_node *arm = add_child(node, begin_node(p, RTT_ARM));

        if (node->has_default)
            rtt_fail(p->unit, peek(p, 0), "'default' must be the last arm");
        parse_arm_labels(p, node, arm);
        arm->body = parse_arm(p);
        end_node(p, arm);
    }
    if (node->child && rtt_is_statement_word(peek_word(p, 0)))
        rtt_fail(p->unit, peek(p, 0),
                 "an arm is one statement, and needs no 'break': put several in braces");
    p->context.break_target = outer;
    rtt_close(p, opener);
    return end_node(p, node);
}

static void parse_arguments(rtt_parser *p, rtt_node *every)
{
    int opener = rtt_open(p, '(', "'(' and the arguments, or '!' and a list of them");

    p->context.parentheses++;
    if (peek_kind(p, 0) != ')') {
        do
            add_child(every, rtt_parse_value(p, STOP_COMMA));
        while (accept_token(p, ','));
    }
    p->context.parentheses--;
    rtt_close(p, opener);
}

/* `f ! rest` uses the count of the remaining arguments without naming it, so the `!` stands in. */
static void tie_count(rtt_parser *p, rtt_node *every)
{
    const rtt_symbol *list =
        every->fallback ? rtt_lone_symbol(&p->definition, every->fallback) : NULL;

    if (list && list->parameter && list->parameter->count)
        p->definition.slots[every->fallback->first - 1].symbol = every->symbol =
            list->parameter->count->meanings[RTT_AS_DESCRIPTOR];
}

static rtt_node *parse_every(rtt_parser *p)
{
    rtt_node *node = begin_exit(p, RTT_EVERY);
    rtt_context outer = p->context;
    unsigned stops = STOP_COLON | STOP_APPLY | STOP_ARGUMENTS;

    rtt_begin_loop(p, node);
    node->subject = rtt_parse_expression(p, stops);
    if (accept_token(p, ':')) {
        rtt_expect_token(p, '=', "':='");
        node->destination = node->subject;
        node->subject = rtt_parse_expression(p, stops);
    }
    if (accept_token(p, '!'))
        node->fallback = rtt_parse_expression(p, 0);
    else
        parse_arguments(p, node);
    tie_count(p, node);
    rtt_expect_word(p, WORD_DO, "'do'");

    node->iterator = p->definition.iterator_count++;
    p->definition.makes_calls = true;
    p->context.region = node;
    rtt_parse_loop_body(p, node);
    p->context = outer;
    return end_node(p, node);
}

static rtt_node *parse_unlocked(rtt_parser *p)
{
    rtt_node *node = begin_node(p, RTT_UNLOCKED);
    bool exposed_macros = p->exposes_macros;

    if (p->context.code == RTT_IN_CLEANUP)
        rtt_fail(p->unit, peek(p, 0),
                 "a cleanup must keep the lock, since a collection may run it");
    p->at++;
    p->context.region = node;
    p->exposes_macros = p->after_foreign;
    node->body = add_child(node, rtt_parse_block(p));
    p->exposes_macros = exposed_macros;
    p->context.region = node->region;
    p->definition.makes_calls = true;
    vector_push(&p->scratch, &p->definition.unlocked, node);
    return end_node(p, node);
}

rtt_node *rtt_parse_rtl_statement(rtt_parser *p)
{
    switch (peek_word(p, 0)) {
    case WORD_FAIL:
        return finish_ending(p, begin_exit(p, RTT_FAIL), "'fail'");
    case WORD_RUNERR:
        return finish_ending(p, rtt_parse_runerr(p), "'runerr'");
    case WORD_SUSPEND:
        return parse_suspend(p);
    case WORD_TYPE_CASE:
        return rtt_parse_cases(p, rtt_parse_statement);
    case WORD_EVERY:
        return parse_every(p);
    default:
        return parse_unlocked(p);
    }
}
