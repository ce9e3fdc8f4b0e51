/* Catches a C value where a descriptor belongs, and the reverse, wherever rtt knows the type. The C
 * compiler would speak of a function that the author never called. */
#include "rtt/check/check.h"

static bool is_converted(const rtt_symbol *symbol)
{
    return rtt_meaning_of(symbol) != RTT_AS_DESCRIPTOR || rtt_typed_parameter(symbol);
}

static const rtt_symbol *variable_at(const rtt_definition *definition, int at, rtt_shape shape)
{
    const rtt_symbol *symbol = definition->slots[at].symbol;

    return symbol && symbol->kind <= RTT_STATIC && symbol->shape == shape ? symbol : NULL;
}

static void require_descriptor(const rtt_definition *definition, int at)
{
    const rtt_symbol *symbol = variable_at(definition, at, RTT_SCALAR);

    if (symbol)
        rtt_fail(definition->unit, rtt_token_at(definition, at),
                 is_converted(symbol)
                     ? "'%s' has been converted to a C value, so it is no longer a descriptor"
                     : "'%s' is a C value or a pointer, and a descriptor is needed here",
                 symbol->name->text);
}

static void check_bare_value(const rtt_definition *definition, int at)
{
    const rtt_symbol *symbol = variable_at(definition, at, RTT_SCALAR);
    int kind = rtt_kind_at(definition, at);

    if (symbol ? !is_converted(symbol) : kind == RTT_NUMBER || kind == RTT_CHARACTER)
        rtt_error(
            definition->unit, rtt_token_at(definition, at),
            "%s is a C value: say what it is to become, with C_integer, C_double, C_string "
            "or handle(...)",
            arena_printf(definition->arena, symbol ? "'%s'" : "%s", rtt_text_at(definition, at)));
}

static void check_value(const rtt_definition *definition, const rtt_node *value)
{
    const rtt_node *operand = value->child;
    bool is_address = rtt_kind_at(definition, operand->first) == '&';
    int at = operand->end - 1;

    if (operand->first + is_address != at || operand->next)
        return;
    if (!value->type) {
        if (value->declared ? value->declared->form == RTT_UNTYPED
                            : !rtt_yield_around(definition, at))
            check_bare_value(definition, at);
        return;
    }

    /* The forms for variables do take the address of a descriptor. */
    if (variable_at(definition, at, RTT_DESCRIPTOR) &&
        (!is_address || !rtt_is_variable_kind(value->type)))
        rtt_error(definition->unit, rtt_token_at(definition, at),
                  "'%s' is a descriptor, which is a result as it stands: leave out '%s'",
                  rtt_text_at(definition, at), rtt_text_at(definition, value->first));
}

static void check_accessors(const rtt_definition *definition)
{
    for (int at = 0; at + 3 < definition->end; at++) {
        const rtt_symbol *symbol = definition->slots[at].symbol;

        if (symbol && symbol->unchecked && rtt_kind_at(definition, at + 1) == '(' &&
            rtt_kind_at(definition, at + 3) == ')')
            require_descriptor(definition, at + 2);
    }
}

void rtt_check_types(const rtt_definition *definition)
{
    for (size_t i = 0; i < definition->subjects.count; i++) {
        const rtt_node *subject = definition->subjects.items[i];

        if (subject->end == subject->first + 1)
            require_descriptor(definition, subject->first);
    }
    for (size_t i = 0; i < definition->values.count; i++)
        check_value(definition, definition->values.items[i]);
    check_accessors(definition);
}
