/* Tests, conversions and results, in terms of the inline functions of tenon/rtl.h. */
#include "rtt/emit/emitter.h"

/* An arm of type_case has no subject of its own. */
static void emit_subject(rtt_emitter *e, const rtt_node *test)
{
    if (test->subject)
        rtt_emit_operand(e, test->subject);
    else
        rtt_write(&e->w, "_subject");
}

static void emit_is(rtt_emitter *e, const rtt_node *test)
{
    const rtt_kind *type = test->type;

    if (test->handle) {
        rtt_write(&e->w, "tenon_is_handle(&");
        emit_subject(e, test);
        rtt_write(&e->w, ", &%s)", test->handle->member);
    } else if (type->tag) {
        rtt_write(&e->w, "TENON_IS(%s, ", type->tag);
        emit_subject(e, test);
        rtt_write(&e->w, ")");
    } else {
        rtt_write(&e->w, "%s(", type->predicate);
        emit_subject(e, test);
        rtt_write(&e->w, ")");
    }
}

/* C only warns about a pointer to the wrong type, and would then write past a narrow variable. */
static void emit_destination(rtt_emitter *e, const rtt_node *test)
{
    rtt_meaning meaning = test->type->meaning;
    bool is_checked = meaning == RTT_AS_WORD || meaning == RTT_AS_DOUBLE;

    if (test->symbol) {
        rtt_write(&e->w, ", &%s)", rtt_spelling(test->symbol));
        return;
    }
    if (test->handle)
        rtt_write(&e->w, ", (%s *){&", test->handle->name->text);
    else if (is_checked)
        rtt_write(&e->w, ", TENON_INTO(%s, ", meaning == RTT_AS_WORD ? "intptr_t" : "double");
    else
        rtt_write(&e->w, ", &");
    rtt_emit_operand(e, test->destination);
    rtt_write(&e->w, "%s)", test->handle ? "}" : is_checked ? ")" : "");
}

static const char *conversion_of(const rtt_node *test)
{
    if (test->handle)
        return "handle";
    return test->exact ? test->type->exact_conversion : test->type->conversion;
}

void rtt_emit_preparation(rtt_emitter *e, const rtt_node *test)
{
    if (!test->retry_error)
        return;

    const rtt_definition *function = e->definition;
    const rtt_symbol *subject = rtt_lone_symbol(function, test->subject);

    if (test->fallback)
        rtt_write(&e->w, "if (!tenon_is_absent(%s)) ", rtt_spelling(subject));
    rtt_write(&e->w, "TENON_PREPARE(%s, %s, %d, %s, %s, %d); ",
              rtt_is_generator(function) ? "start" : "call", rtt_first_entry(e),
              subject->parameter->index, rtt_spelling(subject), conversion_of(test),
              test->retry_error);
}

static void emit_conversion(rtt_emitter *e, const rtt_node *test)
{
    const rtt_kind *kind = test->type;
    const char *conversion = conversion_of(test);
    const rtt_node *fallback = test->fallback;

    if (fallback && kind->default_by_address && rtt_is_string_literal(e->definition, fallback)) {
        rtt_write(&e->w, "tenon_cnv_%s(TENON_OR_LITERAL(", conversion);
        emit_subject(e, test);
        rtt_write(&e->w, ", ");
        rtt_emit_argument(e, fallback);
        rtt_write(&e->w, ")");
    } else {
        rtt_write(&e->w, "tenon_%s_%s(&", fallback ? "def" : "cnv", conversion);
        emit_subject(e, test);
        if (fallback) {
            rtt_write(&e->w, ", %s", kind->default_by_address ? "&" : "");
            rtt_emit_operand(e, fallback);
        }
    }
    if (test->handle)
        rtt_write(&e->w, ", &%s", test->handle->member);
    emit_destination(e, test);
}

void rtt_emit_test(rtt_emitter *e, const rtt_node *test)
{
    const rtt_parameter *parameter = test->parameter;
    bool pins = test->handle && parameter && test != parameter->test && e->definition->pin_count;

    rtt_write(&e->w, "%s%s", test->negated ? "!" : "", pins ? "(" : "");
    if (test->test == WORD_IS)
        emit_is(e, test);
    else
        emit_conversion(e, test);
    if (pins)
        rtt_write(&e->w, " && tenon_pin_and_hold(&_frame->_pins[%d], %s))", parameter->pin - 1,
                  rtt_spelling(test->symbol));
}

/* A converted parameter is a value as it stands, since its form is known. */
static rtt_meaning form_of(const rtt_emitter *e, const rtt_node *value)
{
    return value->type ? value->type->meaning
                       : rtt_meaning_of(rtt_lone_symbol(e->definition, value->child));
}

static const char *giver_of(const rtt_emitter *e, const rtt_node *value)
{
    static const char *const givers[RTT_MEANING_COUNT] = {
        [RTT_AS_WORD] = "tenon_give_integer",
        [RTT_AS_DOUBLE] = "tenon_give_real",
        [RTT_AS_TEXT] = "TENON_GIVE_C_STRING",
        [RTT_AS_HANDLE] = "tenon_give_handle",
    };
    rtt_meaning form = form_of(e, value);
    const rtt_node *second = value->child->next;

    if ((form == RTT_AS_TEXT || !value->type) && rtt_is_string_literal(e->definition, value->child))
        return "tenon_give_c_literal";
    if (form != RTT_AS_DESCRIPTOR)
        return givers[form];
    if (!value->type)
        return "tenon_give";
    if (value->type->wraps_pointer)
        return "tenon_give_pointer";
    if (value->type->tag)
        return "tenon_give_element";
    return rtt_is_string_literal(e->definition, second) ? "tenon_give_literal"
                                                        : "tenon_give_string";
}

void rtt_emit_give(rtt_emitter *e, const char *target, const rtt_node *value)
{
    if (!value) {
        rtt_write(&e->w, "tenon_make(D_Null, 0, %s);", target);
        return;
    }

    const rtt_parameter *typed =
        value->type ? NULL : rtt_typed_parameter(rtt_lone_symbol(e->definition, value->child));

    if (typed) {
        rtt_write(&e->w, "{ ");
        rtt_emit_slot(e, value);
        rtt_write(&e->w, " tenon_box(%s, rtt_typed_%s_takes[%d].element, _slot); }", target,
                  definition_name(e), typed->position);
        return;
    }
    rtt_write(&e->w, "%s(%s", giver_of(e, value), target);
    if (value->type && value->type->wraps_pointer)
        rtt_write(&e->w, ", %s", value->type->tag);
    for (const rtt_node *operand = value->child; operand; operand = operand->next) {
        rtt_write(&e->w, ", ");
        rtt_emit_operand(e, operand);
    }
    rtt_write(&e->w, ");");
}
