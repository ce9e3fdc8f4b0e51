/* A typed callback is the C function rtt_back_NAME_POSITION, which puts its arguments in slots.
 * The parameter's variable holds the binding that tells it whom to call. A context that the header
 * names is the call's slots, where each finds its own: libraries often have one for several. */
#include "rtt/emit/emitter.h"

static const char *stem_of(const rtt_emitter *e, const rtt_parameter *callback)
{
    return arena_printf(e->definition->arena, "rtt_back_%s_%d", definition_name(e),
                        callback->position);
}

static void emit_prototype(rtt_emitter *e, const rtt_parameter *callback)
{
    const rtt_prototype *prototype = callback->prototype;
    const char *stem = stem_of(e, callback), *result = callback->type.c_type;

    rtt_write(&e->w, "static const tenon_declared %s_takes[] = {%s", stem,
              prototype->count ? "" : "{0}");
    for (int i = 0; i < prototype->count; i++) {
        rtt_emit_declared(e, &prototype->types[i]);
        rtt_write(&e->w, ", ");
    }
    rtt_write(&e->w, "}; static const tenon_prototype %s_prototype = {%s_takes, %d, ", stem, stem,
              prototype->count);
    rtt_emit_declared(e, &(rtt_type){result ? RTT_NUMBER_TYPE : RTT_UNTYPED, .c_type = result});
    rtt_write(&e->w, "};");
}

static void emit_parameters(rtt_emitter *e, const rtt_prototype *prototype)
{
    for (int i = 0; i < prototype->count; i++) {
        const rtt_type *type = &prototype->types[i];

        rtt_write(&e->w, "%s%s", i > 0 ? ", " : "",
                  i == prototype->context_position ? "void *_context, " : "");
        if (rtt_is_span(type))
            rtt_write(&e->w, "const %s *_%d, size_t _count_%d", type->c_type, i, i);
        else
            rtt_write(&e->w, "%s _%d", type->c_type, i);
    }
    if (prototype->context_position == prototype->count)
        rtt_write(&e->w, "%svoid *_context", prototype->count > 0 ? ", " : "");
}

static void emit_function(rtt_emitter *e, const rtt_parameter *callback)
{
    const rtt_prototype *prototype = callback->prototype;
    const char *result = callback->type.c_type;

    rtt_write(&e->w, " static TENON_UNUSED %s %s(", result ? result : "void", stem_of(e, callback));
    emit_parameters(e, prototype);
    rtt_write(&e->w, ") { tenon_value _args[] = {%s", prototype->count ? "" : "{0}");
    for (int i = 0; i < prototype->count; i++)
        if (rtt_is_span(&prototype->types[i]))
            rtt_write(&e->w, "tenon_span_slot(_count_%d * sizeof *_%d, _%d), ", i, i, i);
        else
            rtt_write(&e->w, "TENON_SLOT(_%d), ", i);
    rtt_write(&e->w, "};");
    if (prototype->context)
        rtt_write(&e->w, " _context = ((tenon_value *)_context)[%d].vword.sptr;",
                  callback->position);
    rtt_write(&e->w, " TENON_UNUSED tenon_value _slot = tenon_call_back(_context, _args);");
    if (result)
        rtt_write(&e->w, " %s _reply; TENON_STORE_NUMBER(_reply); return _reply;", result);
    rtt_write(&e->w, " }");
}

void rtt_emit_callbacks(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    for (size_t i = 0; i < function->parameters.count; i++) {
        const rtt_parameter *callback = function->parameters.items[i];

        if (!callback->prototype)
            continue;
        rtt_start_line(&e->w, rtt_token_at(function, callback->at));
        emit_prototype(e, callback);
        emit_function(e, callback);
    }
}

void rtt_emit_prototypes(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    rtt_write(&e->w, "    .prototypes = (const tenon_prototype *const[]){");
    for (size_t i = 0; i < function->parameters.count; i++) {
        const rtt_parameter *callback = function->parameters.items[i];

        if (callback->prototype)
            rtt_write(&e->w, "[%d] = &%s_prototype, ", callback->position, stem_of(e, callback));
    }
    rtt_write(&e->w, "},\n");
}

void rtt_emit_callback(rtt_emitter *e, const rtt_node *use)
{
    const rtt_parameter *callback = use->parameter;
    const char *context = rtt_spelling(callback->meanings[RTT_AS_DESCRIPTOR]);

    rtt_emit_at(e, use->first);
    if (use->end == use->number) {
        rtt_write(&e->w, "TENON_FUNCTION_FOR(%s, %s)", context, stem_of(e, callback));
        return;
    }
    rtt_write(&e->w, "%s(%s, %s", callback->type.c_type ? "TENON_ASK" : "TENON_TELL", context,
              stem_of(e, callback));
    e->w.held++;
    rtt_emit_range(e, use, use->number, use->end - 1);
    e->w.held--;
    if (!callback->prototype->context)
        rtt_write(&e->w, "%s%s", use->end > use->number + 2 ? ", " : "", context);
    rtt_write(&e->w, "))");
}
