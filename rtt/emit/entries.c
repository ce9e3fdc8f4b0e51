/* A typed function's signature, and the entries that wrap its body, in terms of
 * tenon/entries.h. */
#include "rtt/emit/emitter.h"

/* Up to these many tokens, a body is worth inlining into each entry, and into a batch's loop.
 * Any longer one takes long enough that a call costs it nothing. */
enum { CALL_INLINING = 400, BATCH_INLINING = 2000 };

static void emit_declared(rtt_emitter *e, const rtt_type *type, const rtt_node *test,
                          const char *qualifiers)
{
    const rtt_symbol *handle = test ? test->handle : type->handle;

    if (type->form == RTT_NUMBER_TYPE)
        rtt_write(&e->w, "{.kind = TENON_KIND_OF_TYPE(%s)", type->c_type);
    else if (type->form == RTT_ARRAY_TYPE)
        rtt_write(&e->w, "{.kind = TENON_KIND_ARRAY, .element = TENON_KIND_OF_TYPE(%s)",
                  type->c_type);
    else if (handle)
        rtt_write(&e->w, "{.kind = TENON_KIND_HANDLE, .handle = &%s", handle->member);
    else if (test)
        rtt_write(&e->w, "{.kind = %d /* %s */",
                  test->type->declared ? test->type->declared : TENON_KIND_OTHER, test->type->name);
    else
        rtt_write(&e->w, "{.kind = TENON_KIND_%s",
                  type->form == RTT_TEXT_TYPE       ? "TEXT"
                  : type->form == RTT_CALLBACK_TYPE ? "CALLABLE"
                  : type->form == RTT_BYTES_TYPE    ? "BYTES"
                                                    : "ANY");
    rtt_write(&e->w, "%s%s}", *qualifiers ? ", .qualifiers = 0" : "", qualifiers);
}

void rtt_emit_declared(rtt_emitter *e, const rtt_type *type)
{
    emit_declared(e, type, NULL, "");
}

static bool is_optional(const rtt_parameter *parameter)
{
    return parameter->fallback || (parameter->test && parameter->test->fallback);
}

static void emit_declared_parameter(rtt_emitter *e, const rtt_parameter *parameter)
{
    const rtt_node *test = parameter->test;
    const rtt_type *type = &parameter->type;

    rtt_start_line(&e->w, rtt_token_at(e->definition, parameter->at));
    rtt_write(&e->w, "    ");
    emit_declared(
        e, type, test,
        arena_printf(e->definition->arena, "%s%s%s%s%s",
                     is_optional(parameter) ? " | TENON_OPTIONAL" : "",
                     type->form == RTT_ARRAY_TYPE && !type->is_const ? " | TENON_WRITTEN" : "",
                     test && type->is_const ? " | TENON_CONST" : "",
                     test && test->exact ? " | TENON_EXACT" : "",
                     parameter->prototype ? " | TENON_PROTOTYPED" : ""));
    rtt_write(&e->w, ",");
}

void rtt_emit_types(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);

    rtt_start_line(&e->w, rtt_token_at(function, function->name));
    rtt_write(
        &e->w,
        "enum { rtt_typed_%s_arity = %d, rtt_typed_%s_has_rest = %d, rtt_typed_%s_columns = %d }; ",
        name, function->argument_count, name, function->has_rest, name,
        (int)function->columns.count);
    rtt_write(&e->w, "static const tenon_declared rtt_typed_%s_takes[] = {%s", name,
              function->argument_count ? "" : "{0}");
    for (size_t i = 0; i < function->parameters.count; i++)
        if (!function->parameters.items[i]->copy_of && !function->parameters.items[i]->counted)
            emit_declared_parameter(e, function->parameters.items[i]);
    rtt_write(&e->w, " }, rtt_typed_%s_gives[] = {", name);
    for (size_t i = 0; i < rtt_count_slots(function); i++) {
        rtt_write(&e->w, " ");
        rtt_emit_declared(e, rtt_slot_type(function, i));
        rtt_write(&e->w, ",");
    }
    rtt_write(&e->w, "\n};\n");
    e->w.file = NULL;
}

/* Batches are of data, and each use of a handle would take its lock anyway. A stackful function's
 * are filled by its yields. */
static bool has_batch(const rtt_definition *function)
{
    return function->parallel && !function->stackful && function->role == TENON_ROLE_NONE &&
           rtt_declares_result(function) && function->pin_count == 0 && function->news.count == 0 &&
           function->callback_count == 0 && function->end < BATCH_INLINING;
}

static bool inlines_body(const rtt_definition *function)
{
    return function->end < CALL_INLINING && function->calls.count == 0;
}

bool rtt_is_leaf(const rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    int required = 0;

    for (size_t i = 0; i < function->parameters.count; i++) {
        const rtt_parameter *parameter = function->parameters.items[i];

        required += parameter->test && parameter->test->handle && !is_optional(parameter);
    }
    return function->parallel && required > 0 && required == function->pin_count &&
           !function->makes_calls && !function->has_foreign_names && function->news.count == 0 &&
           function->callback_count == 0 && !rtt_is_generator(function) &&
           !rtt_is_aggregate(function) && !rtt_has_cleanup(function) && inlines_body(function) &&
           !rtt_checks_memory(e);
}

static bool frame_may_move(const rtt_definition *function)
{
    for (size_t i = 0; i < function->members.count; i++)
        if (function->members.items[i]->storage == RTT_IN_FRAME)
            return false;
    return function->literals.count == 0 && !rtt_has_cleanup(function);
}

static void emit_made_types(rtt_emitter *e)
{
    const rtt_nodes *news = &e->definition->news;

    rtt_write(&e->w, "    .makes = (tenon_handle_type *const[]){");
    for (size_t i = 0; i < news->count; i++)
        rtt_write(&e->w, "&%s, ", news->items[i]->symbol->member);
    rtt_write(&e->w, "NULL},\n");
}

static void emit_sections(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);

    rtt_write(&e->w,
              "    .aggregate = &(const tenon_aggregate){.step = rtt_step_%s, .value = rtt_run_%s",
              name, name);
    if (function->remove)
        rtt_write(&e->w, ", .remove = rtt_remove_%s", name);
    if (function->merge)
        rtt_write(&e->w, ", .merge = rtt_merge_%s", name);
    rtt_write(&e->w, "},\n");
}

static void emit_signature(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);
    bool is_generator = rtt_is_generator(function);

    rtt_end_line(&e->w);
    rtt_write(&e->w, "extern TENON_HIDDEN tenon_extended_function rtt_function_%s;\n", name);
    rtt_write(&e->w, "static const tenon_signature rtt_typed_%s_signature = {\n", name);
    rtt_write(&e->w,
              "    .size = sizeof(tenon_signature), .function = &rtt_function_%s.function,\n",
              name);
    rtt_write(&e->w, "    .parameters = rtt_typed_%s_takes, ", name);
    if (function->columns.count > 0) {
        rtt_write(&e->w, ".columns = rtt_typed_%s_gives", name);
    } else {
        rtt_write(&e->w, ".result = ");
        rtt_emit_declared(e, &function->result);
    }
    rtt_write(&e->w, ",\n    .role = %d /* %s */, .parallel = %s,\n", function->role,
              rtt_role_name(function->role), function->parallel ? "true" : "false");
    if (rtt_is_aggregate(function))
        rtt_write(&e->w, "    .start = %s,", rtt_first_entry(e));
    else
        rtt_write(&e->w, "    .%s = rtt_typed_%s_direct%s,", is_generator ? "start" : "call", name,
                  rtt_is_leaf(e) ? "_leaf" : "");
    if (is_generator || rtt_is_aggregate(function))
        rtt_write(&e->w, " .frame_size = TENON_FRAME_SIZE(rtt_frame_%s),", name);
    rtt_write(&e->w, "\n");
    if (has_batch(function))
        rtt_write(&e->w, "    .batch = rtt_typed_%s_batch,\n", name);
    if (rtt_is_aggregate(function))
        emit_sections(e);
    if (function->parallel && function->news.count > 0)
        emit_made_types(e);
    if (function->callback_count > 0)
        rtt_emit_prototypes(e);
    rtt_write(&e->w, "};\n");
    e->w.file = NULL;
}

static const char FLAT[] = "TENON_FLATTEN ", FLAT_AND_APART[] = "TENON_FLATTEN TENON_NOINLINE ";

/* Starts a C function that a debugger puts on the header's line, and leaves its macro open. */
static void begin_wrapper(rtt_emitter *e, const char *macro, const char *attributes)
{
    rtt_start_line(&e->w, rtt_token_at(e->definition, e->definition->name));
    rtt_write(&e->w, "static %sTENON_%s(rtt_typed_%s", attributes, macro, definition_name(e));
}

static void emit_wrapper(rtt_emitter *e, const char *macro, const char *body)
{
    begin_wrapper(e, macro, inlines_body(e->definition) ? FLAT : "");
    rtt_write(&e->w, "%s%s)", body ? ", " : "", body ? body : "");
}

static void emit_batch(rtt_emitter *e)
{
    bool is_generator = rtt_is_generator(e->definition);
    bool copies = is_generator && frame_may_move(e->definition);

    begin_wrapper(e,
                  copies         ? "BATCH_RESUME_COPY"
                  : is_generator ? "BATCH_RESUME"
                                 : "BATCH_CALL",
                  FLAT);
    rtt_write(&e->w, ", %s", is_generator ? rtt_step_entry(e) : rtt_first_entry(e));
    if (copies)
        rtt_write(&e->w, ", rtt_frame_%s, %s", definition_name(e),
                  e->definition->end < CALL_INLINING ? "true" : "false");
    rtt_write(&e->w, ")");
}

/* The entries that take the use of handles stay out of line, or the others would have to save
 * registers for them. */
static void emit_leaf_entries(rtt_emitter *e)
{
    const char *name = definition_name(e);

    begin_wrapper(e, "LEAF_BODY", "");
    rtt_write(&e->w, ", rtt_start_%s, alone, true)", name);
    begin_wrapper(e, "LEAF_BODY", "");
    rtt_write(&e->w, ", rtt_start_%s, using, false)", name);
    begin_wrapper(e, "DIRECT_CALL", FLAT_AND_APART);
    rtt_write(&e->w, ", rtt_typed_%s_using)", name);
    emit_wrapper(e, "DIRECT_LEAF", NULL);
    emit_signature(e);
    begin_wrapper(e, "BOXED_CALL", FLAT_AND_APART);
    rtt_write(&e->w, ", rtt_typed_%s_using)", name);
    emit_wrapper(e, "BOXED_LEAF", NULL);
}

void rtt_emit_entries(rtt_emitter *e)
{
    bool is_generator = rtt_is_generator(e->definition);

    if (rtt_is_aggregate(e->definition)) {
        emit_signature(e);
        emit_wrapper(e, "BOXED_AGGREGATE", NULL);
        return;
    }
    if (rtt_is_leaf(e)) {
        emit_leaf_entries(e);
        return;
    }

    const char *body = rtt_first_entry(e);

    if (e->definition->callback_count > 0) {
        emit_wrapper(e, "BOUND_CALL", body);
        body = arena_printf(e->definition->arena, "rtt_typed_%s_bound", definition_name(e));
    }
    emit_wrapper(e, is_generator ? "DIRECT_START" : "DIRECT_CALL", body);
    if (has_batch(e->definition))
        emit_batch(e);
    emit_signature(e);
    if (is_generator)
        emit_wrapper(e, e->definition->stackful ? "STACKFUL_RESUME" : "BOXED_RESUME",
                     rtt_step_entry(e));
    emit_wrapper(e, is_generator ? "BOXED_START" : "BOXED_CALL", body);
}
