/* is:TYPE(v), cnv:KIND(v, destination) and def:KIND(v, default, destination). */
#include "rtt/parse/parser.h"

bool rtt_at_test(rtt_parser *p)
{
    rtt_word word = peek_word(p, 0);

    if ((word != WORD_IS && word != WORD_CNV && word != WORD_DEF) || peek_kind(p, 1) != ':')
        return false;
    if (peek_word(p, 3) == WORD_EXACT || peek_binding(p, 2)->kind)
        return peek_kind(p, 2) == '(' || peek_kind(p, 3) == '(';

    /* A misspelt type is still a test, unless this is `c ? def : f(x)`. */
    return (peek_identifier(p, 2) || peek_word(p, 2) == WORD_ARITHMETIC) &&
           peek_kind(p, 3) == '(' && (!peek_symbol(p, 0) || rtt_peek_type_name(p, 2));
}

bool rtt_can_test(const rtt_node *test)
{
    if (test->handle)
        return true;
    if (test->test == WORD_IS)
        return test->type->tag || test->type->predicate;
    return test->type->conversion;
}

void rtt_parse_type(rtt_parser *p, rtt_node *test)
{
    if (peek_kind(p, 0) == '(') {
        int opener = rtt_open(p, '(', "'('");

        rtt_expect_word(p, WORD_EXACT, "'exact'");
        rtt_close(p, opener);
        test->exact = true;
    }
    if (peek_kind(p, 0) != RTT_IDENTIFIER)
        rtt_expected(p, "the name of a type");

    rtt_symbol *symbol = peek_symbol(p, 0);
    if (symbol && symbol->kind == RTT_HANDLE_TYPE)
        test->handle = symbol;
    test->type = test->handle ? &rtt_handle_kind : peek_binding(p, 0)->kind;

    const rtt_token *name = peek(p, 0);
    if (!test->type)
        rtt_fail(p->unit, name,
                 "'%s' is not a type of RTL, such as int64_t, double, text, C_string or "
                 "list, nor a handle type declared above",
                 name->name->text);
    if (test->exact && (test->test == WORD_IS || !test->type->exact_conversion))
        rtt_fail(p->unit, name, "only conversions to integer and C_integer can be exact");
    p->at++;
}

static const char *const c_types[RTT_MEANING_COUNT] = {
    [RTT_AS_WORD] = "word ", [RTT_AS_DOUBLE] = "double ", [RTT_AS_TEXT] = "char *"};

static rtt_symbol *meaning_for(rtt_parser *p, rtt_parameter *parameter, const rtt_node *test)
{
    rtt_meaning meaning = test->type->meaning;
    const rtt_symbol *descriptor = parameter->meanings[RTT_AS_DESCRIPTOR];

    if (!parameter->meanings[meaning]) {
        rtt_symbol *symbol = rtt_new_symbol(p, RTT_VARIABLE, descriptor->name);

        symbol->at = parameter->at;
        symbol->parameter = parameter;
        symbol->shape = RTT_SCALAR;
        symbol->tended = meaning == RTT_AS_TEXT;
        symbol->c_type = test->handle ? arena_printf(&p->scratch, "%s ", test->handle->name->text)
                                      : c_types[meaning];
        parameter->meanings[meaning] = symbol;
    }
    return parameter->meanings[meaning];
}

/* A descriptor is simply its own destination. For a C type, the parameter gains a meaning. */
void rtt_convert_in_place(rtt_parser *p, rtt_node *test)
{
    const rtt_token *at = token_at(p, test->subject->first);
    const rtt_symbol *symbol = rtt_lone_symbol(&p->definition, test->subject);
    rtt_parameter *parameter = symbol ? symbol->parameter : NULL;

    if (parameter && parameter->underef)
        rtt_fail(p->unit, at, "'%s' is underef, so it cannot be converted in place",
                 at->name->text);
    if (test->type->meaning == RTT_AS_DESCRIPTOR) {
        test->destination = test->subject;
        return;
    }
    if (!parameter || parameter->count || parameter->counted)
        rtt_fail(p->unit, at, "only a plain parameter converts in place to %s: give a destination",
                 test->type->name);
    if (test->handle && parameter->handle && parameter->handle != test->handle)
        rtt_fail(p->unit, at, "'%s' is already converted in place to %s: give a destination",
                 at->name->text, parameter->handle->name->text);
    if (test->handle && !parameter->handle) {
        parameter->handle = test->handle;
        parameter->pin = ++p->definition.pin_count;
    }
    test->parameter = parameter;
    test->symbol = meaning_for(p, parameter, test);
}

static void parse_operands(rtt_parser *p, rtt_node *test, bool in_action)
{
    int opener = rtt_open(p, '(', "'(' after the type");

    p->context.parentheses++;
    test->subject = rtt_parse_expression(p, STOP_COMMA);
    vector_push(&p->scratch, &p->definition.subjects, test->subject);
    if (test->test == WORD_DEF) {
        rtt_expect_token(p, ',', "',' and the default");
        test->fallback = rtt_parse_expression(p, STOP_COMMA);
    }
    if (test->test != WORD_IS) {
        if (accept_token(p, ','))
            test->destination = rtt_parse_expression(p, STOP_COMMA);
        else if (in_action)
            rtt_convert_in_place(p, test);
        else
            rtt_expected(p, "',' and a destination (only actions convert in place)");
    }
    p->context.parentheses--;
    rtt_close(p, opener);
}

rtt_node *rtt_parse_test(rtt_parser *p, bool in_action)
{
    rtt_node *test = begin_node(p, RTT_TEST);

    test->test = peek_word(p, 0);
    p->at++;
    rtt_expect_token(p, ':', "':'");
    rtt_parse_type(p, test);
    if (!rtt_can_test(test))
        rtt_fail(p->unit, token_at(p, p->at - 1),
                 test->test == WORD_IS ? "%s is a conversion and not a type: use cnv:"
                                       : "nothing converts to %s: test for it with is:",
                 test->type->name);
    parse_operands(p, test, in_action);
    return end_node(p, test);
}
