/* Decides where each variable of a function with a frame lives.
 *
 * The bodies are one C function, which returns at each suspension and before the cleanup. So
 * whatever is in scope then is a member of the frame, unless it is shown to be safe elsewhere. That
 * is shown only of a scalar whose address nothing keeps. It stays a C local, which the compiler can
 * hold in a register and a debugger can show by name, and is copied to the frame at each suspension
 * that it outlives. What can be neither kept nor copied is refused. */
#include "rtt/check/check.h"
#include "support/map.h"

/* Past this many suspensions, copying would make the code grow faster than the source. */
enum { MOST_SAVES = 16 };

/* Of `declare` within the parameters, and of each body's outermost block within that. */
enum { BODY_SCOPE = 3 };

typedef struct planner {
    rtt_definition *function;
    struct map names; /* of the members */
} planner;

static void add_member(planner *plan, rtt_symbol *symbol, rtt_storage storage)
{
    rtt_definition *function = plan->function;

    symbol->storage = storage;
    if (symbol->member)
        return;

    struct map_entry *entry = map_insert(&plan->names, symbol->name->text, symbol->name->length);
    symbol->member = entry->value ? arena_printf(function->arena, "_%s_%zu", symbol->name->text,
                                                 function->members.count)
                                  : symbol->name->text;
    entry->value = symbol;
    vector_push(function->arena, &function->members, symbol);
}

static void save_at(planner *plan, rtt_node *suspension, rtt_symbol *symbol)
{
    rtt_saved *saved = arena_new(plan->function->arena, rtt_saved);

    add_member(plan, symbol, RTT_SAVED);
    saved->symbol = symbol;
    saved->next = suspension->saved;
    suspension->saved = saved;
}

/* What is tended stays alive as long as the call does, since C may hold pointers into it. */
static bool outlives(const rtt_symbol *symbol, const rtt_node *suspension)
{
    return symbol->live_until >= suspension->end || symbol->tended ||
           (symbol->parameter && (symbol->shape == RTT_DESCRIPTOR || symbol->parameter->count));
}

/* Whether anything but its own name may lead to a variable, or to what it alone keeps alive. */
static bool may_be_reached(const rtt_symbol *symbol)
{
    return symbol->shape == RTT_OPAQUE || symbol->escapes || symbol->tended;
}

/* What runs after the bodies: a cleanup, or a callback that is being closed. */
static bool has_epilogue(const rtt_definition *function)
{
    return function->cleanup || function->iterator_count > 0;
}

static void plan_parameter(planner *plan, rtt_symbol *symbol)
{
    rtt_definition *function = plan->function;
    const rtt_nodes *suspensions = &function->suspensions;
    int index = symbol->parameter->index;
    bool is_resumed = symbol->last_use >= function->entry.first;
    bool stays_put =
        symbol->escapes || symbol->parameter->hidden || suspensions->count > MOST_SAVES;
    bool is_reached =
        symbol->escapes ? has_epilogue(function) : symbol->tended && function->cleanup;

    if (symbol->used_by_cleanup ||
        (is_resumed && (is_reached || (stays_put && suspensions->count > 0)))) {
        add_member(plan, symbol, RTT_IN_FRAME);
    } else if (is_resumed) {
        bool is_passed = function->entry.meanings[index] == symbol;

        if (is_passed)
            save_at(plan, &function->entry, symbol);
        for (size_t i = 0; i < suspensions->count && (symbol->may_change || !is_passed); i++) {
            rtt_node *suspension = suspensions->items[i];

            if (suspension->meanings[index] == symbol && outlives(symbol, suspension))
                save_at(plan, suspension, symbol);
        }
    }
}

/* C ends a body's variables before the cleanup, but it reads as if they lasted. So those of the
 * outermost block do, if they are sure to fit a frame. */
static bool lasts_to_the_end(const rtt_definition *function, const rtt_symbol *symbol)
{
    if (symbol->used_by_cleanup)
        return true;
    if (symbol->kind != RTT_VARIABLE || !symbol->declarator)
        return false;
    if (symbol->in_declare && function->cleanup)
        return may_be_reached(symbol) || symbol->has_destructor;
    if (!may_be_reached(symbol) || symbol->variable_length || symbol->may_vary ||
        symbol->has_destructor)
        return false;
    if (symbol->in_declare)
        return has_epilogue(function);
    return function->cleanup && !rtt_is_aggregate(function) && symbol->scope == BODY_SCOPE &&
           symbol->at < function->cleanup->first;
}

static void plan_local(planner *plan, rtt_symbol *symbol)
{
    rtt_definition *function = plan->function;
    int count = symbol->end_suspension - symbol->first_suspension;
    bool lasts = lasts_to_the_end(function, symbol);

    if (count == 0 && !lasts)
        return;

    rtt_node *cause = count > 0           ? function->suspensions.items[symbol->first_suspension]
                      : function->cleanup ? function->cleanup
                                          : function->step;
    if (symbol->variable_length) {
        rtt_refuse_to_keep(function, symbol->at, cause, "a variable-length array",
                           "give it a fixed size, or allocate it and free it in 'cleanup'");
    } else if (symbol->has_destructor) {
        rtt_refuse_to_keep(function, symbol->at, cause, "a variable with a cleanup attribute",
                           "put it in 'declare' without one, and release it in 'cleanup'");
    } else if (symbol->kind != RTT_VARIABLE) {
        return;
    } else if (cause && symbol->shadowed && symbol->shadowed->scope == symbol->scope) {
        rtt_refuse_to_keep(function, symbol->at, cause, "a variable that is declared twice",
                           "choose between them with #if, and not #passthru #if");
    } else if (lasts || symbol->shape == RTT_OPAQUE || symbol->escapes ||
               (count > MOST_SAVES &&
                outlives(symbol, function->suspensions.items[symbol->first_suspension]))) {
        add_member(plan, symbol, RTT_IN_FRAME);
    } else {
        for (int i = symbol->first_suspension;
             i < symbol->end_suspension && outlives(symbol, function->suspensions.items[i]); i++)
            save_at(plan, function->suspensions.items[i], symbol);
    }
}

/* Who keeps a compound literal's address cannot be known, so it lasts as a variable would. */
static bool must_last(const rtt_definition *function, const rtt_node *literal)
{
    const rtt_node *block = literal->target;

    return !block || (function->cleanup && block->is_body) ||
           rtt_next_suspension(function, literal->first, block);
}

void rtt_plan_frame(rtt_definition *function)
{
    planner plan = {function, {.arena = function->arena}};

    for (size_t i = 0; i < function->literals.count; i++)
        function->literals.items[i]->hoisted = must_last(function, function->literals.items[i]);
    for (size_t i = 0; i < function->locals.count; i++) {
        rtt_symbol *symbol = function->locals.items[i];

        /* An aggregate's sections share what it declares, and each takes its own arguments. */
        symbol->used_by_cleanup |= rtt_is_aggregate(function) && symbol->in_declare;
        if (symbol->parameter && rtt_is_aggregate(function))
            continue;
        if (symbol->parameter)
            plan_parameter(&plan, symbol);
        else if (symbol->kind == RTT_VARIABLE || symbol->kind == RTT_TYPE)
            plan_local(&plan, symbol);
    }
}
