/* How a typed function takes its arguments from slots and gives its results in them, in terms of
 * tenon/typed.h. */
#include "rtt/emit/emitter.h"
#include "support/text.h"

static const char *spelling_of(const rtt_parameter *parameter)
{
    return rtt_spelling(parameter->meanings[RTT_AS_DESCRIPTOR]);
}

/* A span that cannot change during the call, so that a result may point into it. */
static bool is_lent(const rtt_parameter *parameter)
{
    return parameter->length && parameter->type.is_const;
}

/* How many of those come before `end`, which may be NULL. */
static int count_lent_before(const rtt_definition *function, const rtt_parameter *end)
{
    int count = 0;

    for (size_t i = 0; i < function->parameters.count && function->parameters.items[i] != end; i++)
        count += is_lent(function->parameters.items[i]);
    return count;
}

int rtt_count_lent(const rtt_definition *function)
{
    return rtt_is_aggregate(function) ? 0 : count_lent_before(function, NULL);
}

const char *rtt_lent_array(const rtt_definition *function)
{
    return rtt_count_lent(function) == 0 ? "NULL" : function->framed ? "_frame->_lent" : "_lent";
}

bool rtt_takes_slot(const rtt_definition *function, const rtt_parameter *parameter)
{
    const rtt_node *test = parameter->test;

    if (!function->direct || !test)
        return parameter->type.form != RTT_UNTYPED;
    return test->type->meaning != RTT_AS_DESCRIPTOR;
}

static void keep_lent(rtt_emitter *e, const rtt_parameter *span)
{
    const rtt_definition *function = e->definition;

    if (is_lent(span) && rtt_count_lent(function) > 0)
        rtt_write(&e->w, " tenon_copy(&%s[%d], &_slot);", rtt_lent_array(function),
                  count_lent_before(function, span));
}

/* Makes the next statement depend on the span's being there, which a default of NULL is not. */
static void if_present(rtt_emitter *e, const rtt_parameter *span)
{
    if (span->fallback)
        rtt_write(&e->w, " if (%s || !tenon_is_left_out(_args, _argc, %d))", spelling_of(span),
                  span->position);
}

/* The first span that is there sets the length, and any other must have it. */
static void share_length(rtt_emitter *e, const rtt_parameter *span)
{
    const char *name = spelling_of(span), *length = spelling_of(span->length);

    if_present(e, span);
    rtt_write(&e->w, " {");
    for (rtt_parameter **each = e->definition->parameters.items; *each != span; each++) {
        if ((*each)->length != span->length)
            continue;
        if_present(e, *each);
        rtt_write(&e->w, " TENON_SAME_COUNT(%d, %s, %d, %s);", span->position, name,
                  (*each)->position, length);
        if (!(*each)->fallback)
            break;
    }
    rtt_write(&e->w, " %s = TENON_COUNT(%s); }", length, name);
}

/* A span's default is a literal, a C string, or NULL. */
static void take_span(rtt_emitter *e, const rtt_parameter *span)
{
    rtt_write(&e->w, "{ tenon_value _slot; ");
    if (span->fallback) {
        rtt_write(&e->w, "if (tenon_is_left_out(_args, _argc, %d)) _slot = %s(", span->position,
                  rtt_is_string_literal(e->definition, span->fallback) ? "TENON_LITERAL_SLOT"
                                                                       : "tenon_default_span");
        rtt_emit_argument(e, span->fallback);
        rtt_write(&e->w, "); else ");
    }
    rtt_write(&e->w, "_slot = tenon_same_slot(_args[%d]); %s = (void *)_slot.vword.sptr;",
              span->position, spelling_of(span));
    rtt_emit_view(e, span, spelling_of(span));
    keep_lent(e, span);
    if (span->length->counted == span)
        rtt_write(&e->w, " %s = TENON_COUNT(%s);", spelling_of(span->length), spelling_of(span));
    else
        share_length(e, span);
    rtt_write(&e->w, " }");
}

static void take_callback(rtt_emitter *e, const rtt_parameter *callback)
{
    if (callback->prototype->context)
        rtt_write(&e->w, "%s = (void *)_args; ", spelling_of(callback->prototype->context));
    rtt_write(&e->w, "%s = tenon_is_absent(_args[%d]) ? NULL : _args[%d].vword.sptr;",
              spelling_of(callback), callback->position, callback->position);
}

void rtt_emit_take(rtt_emitter *e, const rtt_parameter *parameter)
{
    if (parameter->length || parameter->prototype) {
        (parameter->length ? take_span : take_callback)(e, parameter);
        return;
    }

    const rtt_node *test = parameter->test;
    const rtt_node *fallback = test ? test->fallback : parameter->fallback;
    const char *name = test ? rtt_spelling(test->symbol) : spelling_of(parameter);
    rtt_meaning meaning = test ? test->type->meaning : RTT_AS_WORD;

    if (fallback) {
        rtt_write(&e->w, "if (tenon_is_left_out(_args, _argc, %d)) %s = %s", parameter->position,
                  name, meaning == RTT_AS_TEXT ? "(char *)" : "");
        rtt_emit_operand(e, fallback);
        rtt_write(&e->w, "; else ");
    }
    rtt_write(&e->w, "{ tenon_value _slot = tenon_same_slot(_args[%d]); ", parameter->position);
    if (meaning == RTT_AS_TEXT)
        rtt_write(&e->w, "TENON_STORE_C_STRING(%d, %s);", parameter->position, name);
    else
        rtt_write(&e->w,
                  meaning == RTT_AS_HANDLE ? "%s = tenon_body_of(_slot);"
                                           : "TENON_STORE_NUMBER(%s);",
                  name);
    rtt_emit_view(e, parameter, name);
    rtt_write(&e->w, " }");
}

static void emit_call(rtt_emitter *e, const char *opening, const rtt_node *value)
{
    rtt_write(&e->w, "%s", opening);
    for (const rtt_node *operand = value->child; operand; operand = operand->next) {
        rtt_emit_operand(e, operand);
        rtt_write(&e->w, "%s", operand->next ? ", " : ")");
    }
}

static bool is_literal(const rtt_definition *function, const rtt_node *value)
{
    return rtt_is_string_literal(function, value->last_child);
}

/* The opening of the call that makes a slot of the value's operands, if it has a C form. */
static const char *slot_maker(const rtt_emitter *e, const rtt_node *value)
{
    const rtt_definition *function = e->definition;
    const rtt_kind *kind = value->type;
    const rtt_type *declared = value->declared;
    const rtt_symbol *symbol = rtt_lone_symbol(function, value->child);
    rtt_meaning meaning = kind ? kind->meaning : rtt_meaning_of(symbol);
    bool is_undeclared = function->kind != RTT_FUNCTION; /* It is yielded by a C function. */

    if (kind == &rtt_array_kind && is_undeclared)
        return "TENON_ANY_ARRAY_SLOT(";
    if (kind == &rtt_array_kind)
        return arena_printf(function->arena, "TENON_ARRAY_SLOT(%s, ", declared->c_type);
    if (!kind && is_literal(function, value))
        return is_undeclared || (declared && rtt_is_span(declared)) ? "TENON_LITERAL_SLOT("
                                                                    : "tenon_c_string_slot(";
    if (meaning == RTT_AS_TEXT)
        return "tenon_c_string_slot(";
    if (meaning == RTT_AS_HANDLE)
        return "tenon_handle_slot(";
    if (kind && meaning == RTT_AS_DESCRIPTOR)
        return kind->tag ? NULL : "tenon_span_slot(";
    if (declared && declared->form == RTT_NUMBER_TYPE)
        return arena_printf(function->arena, "TENON_NUMBER_SLOT(%s, ", declared->c_type);
    if (meaning != RTT_AS_DESCRIPTOR)
        return meaning == RTT_AS_WORD ? "TENON_INTEGER_SLOT(" : "tenon_real_slot(";
    if (is_undeclared)
        return "TENON_ANY_SLOT(";
    if (declared && declared->form == RTT_HANDLE_RESULT)
        return "TENON_SLOT_AS(tenon_handle_slot, ";
    if (rtt_typed_parameter(symbol))
        return "TENON_SLOT(";
    return declared && rtt_is_span(declared) ? "TENON_VALUE_FOR_SPAN(" : "TENON_VALUE_SLOT(";
}

void rtt_emit_slot(rtt_emitter *e, const rtt_node *value)
{
    const rtt_parameter *typed =
        value->type ? NULL : rtt_typed_parameter(rtt_lone_symbol(e->definition, value->child));

    rtt_write(&e->w, "tenon_value _slot");
    if (typed && typed->length) {
        rtt_write(&e->w, " = tenon_span_slot(%s * sizeof *%s, %s);", spelling_of(typed->length),
                  spelling_of(typed), spelling_of(typed));
    } else if (slot_maker(e, value)) {
        rtt_write(&e->w, " = ");
        emit_call(e, slot_maker(e, value), value);
        rtt_write(&e->w, ";");
    } else {
        rtt_write(&e->w, "; ");
        rtt_emit_give(e, "&_slot", value);
    }
}

static void give_slot(rtt_emitter *e, const rtt_node *exit, const rtt_node *value, int column)
{
    const rtt_definition *function = e->definition;

    rtt_write(&e->w, "{ ");
    rtt_emit_slot(e, value);
    if (exit->copies_text && !is_literal(function, value))
        rtt_write(&e->w, " _slot = tenon_unshared(_call, _slot);");
    rtt_write(&e->w, " TENON_GIVE(rtt_typed_%s_gives, %d, %s, %d); }", definition_name(e), column,
              rtt_lent_array(function),
              is_literal(function, value) ? -1 : rtt_count_lent(function));
}

void rtt_emit_typed_result(rtt_emitter *e, const rtt_node *exit)
{
    const rtt_node *value = exit->body;
    int column = 0;

    if (!value) {
        if (!rtt_is_in_section(e->definition, exit->first))
            rtt_emit_give(e, "_result", NULL);
    } else if (value->kind == RTT_ROW) {
        for (const rtt_node *part = value->child; part; part = part->next)
            give_slot(e, exit, part, column++);
    } else if (e->definition->columns.count > 0) {
        rtt_write(&e->w, "{ ");
        rtt_emit_slot(e, value);
        rtt_write(&e->w, " TENON_GIVE_ROW; }");
    } else {
        give_slot(e, exit, value, -1);
    }
}

/* Whether it may be memory of C's, which the function could go on to change. */
static bool is_borrowed(const rtt_emitter *e, const rtt_node *value)
{
    const char *maker = slot_maker(e, value);

    return maker && !starts_with(maker, "TENON_VALUE_");
}

static void emit_part(rtt_emitter *e, const rtt_node *value, int column)
{
    rtt_write(&e->w, " { int _element = %s; ",
              value && is_borrowed(e, value) ? "TENON_KIND_BYTES" : "0");
    if (value)
        rtt_emit_slot(e, value);
    else
        rtt_write(&e->w, "tenon_value _slot = TENON_NULL_VALUE;");
    rtt_write(&e->w, " TENON_PART(%d); }", column);
}

/* `exit` is a yield, or else a suspend or return of a stackful function. */
void rtt_emit_yield(rtt_emitter *e, const rtt_node *exit)
{
    const rtt_node *row = exit->body && exit->body->kind == RTT_ROW ? exit->body : NULL;
    int count = 0, column = 0;

    for (const rtt_node *part = row ? row->child : NULL; part; part = part->next)
        count++;
    rtt_write(&e->w, "(__extension__({ TENON_PARTS(%d);", count);
    if (!row)
        emit_part(e, exit->body, 0);
    for (const rtt_node *part = row ? row->child : NULL; part; part = part->next)
        emit_part(e, part, column++);
    rtt_write(&e->w, " TENON_YIELD(%s, %d); }))",
              exit->kind == RTT_RETURN ? "TENON_LAST" : "TENON_RESULT", count);
}

void rtt_emit_element_size(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    bool is_first = true;

    /* Among several columns the widest decides, since more room does no harm. */
    for (size_t i = 0; i < rtt_count_slots(function); i++) {
        if (!rtt_is_span(rtt_slot_type(function, i)))
            continue;
        rtt_write(&e->w, "%s %s _%d;", is_first ? " union _element {" : "",
                  rtt_slot_type(function, i)->c_type, (int)i);
        is_first = false;
    }
    if (!is_first)
        rtt_write(&e->w, " };");
}
