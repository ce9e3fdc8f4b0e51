/* Typed callbacks: a host's closure, or a value of the runtime's, behind a C function's context.
 *
 * The caller may be a C library, so nothing jumps out of a callback, and it always gives a number.
 * The first failure is kept on the stack of the call, which ends with it whatever the body does
 * next. From then on every callback gives zero, and runs nothing. */
#include <tenon/entries.h>

#include "runtime/call/errors.h"
#include "runtime/call/lock.h"
#include "runtime/direct/direct.h"
#include "runtime/heap/stacks.h"

struct binding {
    bool has_failed; /* Plugins read this, so it stays first. A stray thread may set it. */
    bool holds_lock; /* The function is not parallel. */
    int position;
    const tenon_prototype *prototype;
    tenon_value callable;
    tenon_closure *closure; /* If that is one, and there is no lock to put aside. */
    word sure_tag;          /* Of a reply that needs no check; or TENON_CLOSURE, which none has. */
    struct bound_call *whole;
};

struct bound_call {
    tenon_direct *record;
    struct binding *bindings;
    int count;

    /* The call's, known by the address of a variable of its own; or NULL while a callback runs. */
    const void *thread;

    struct binding *stray; /* One that was called where it could not run. */
    struct binding *failed;
    tenon_value reply;         /* What that one gave. */
    tenon_pending_error error; /* If it is a value, and raised one. */
};

static tenon_value stop_all(struct bound_call *whole)
{
    for (int i = 0; i < whole->count; i++)
        __atomic_store_n(&whole->bindings[i].has_failed, true, __ATOMIC_RELAXED);
    return tenon_signed_slot(0);
}

/* Icon's own two kinds of number are values as they stand. */
static bool is_word(tenon_value slot)
{
    return slot.dword == TENON_INTEGER || slot.dword == TENON_REAL;
}

struct errand {
    const struct binding *binding;
    const tenon_value *args;
    tenon_value *values;
};

/* Text is copied, since it may be about to change and the procedure may keep it. */
static void box_arguments(void *data)
{
    const struct errand *errand = data;
    const tenon_prototype *prototype = errand->binding->prototype;

    for (int i = 0; i < prototype->n_parameters; i++) {
        tenon_value slot = errand->args[i];

        if (IsString(slot) && !prototype->parameters[i].element)
            tenon_bytes2string(slot.vword.sptr, slot.dword, &errand->values[i]);
        else
            tenon_box(&errand->values[i], prototype->parameters[i].element, slot);
    }
}

static void unbox_reply(void *data)
{
    const struct errand *errand = data;

    slot_from_value(errand->binding->whole->record, &errand->binding->prototype->result, true,
                    errand->values);
}

static TENON_NOINLINE tenon_value keep_error(const struct binding *binding)
{
    binding->whole->error = tenon_pending;
    return tenon_slot(TENON_RAISED, 0);
}

static TENON_ALWAYS_INLINE tenon_value call_value(const struct binding *binding,
                                                  const tenon_value *args)
{
    int count = binding->prototype->n_parameters, words = 0;
    struct descrip values[TENON_PROTOTYPE_LIMIT], reply;

    while (words < count && is_word(args[words]))
        words++;
    if (words < count && !tenon_protect(box_arguments, &(struct errand){binding, args, values}))
        return keep_error(binding);

    int status = tenon_call_value(&binding->callable, count, words < count ? values : args, &reply);

    if (status == tenon_Failed)
        return tenon_null();
    if (status != tenon_Succeeded ||
        (!is_word(reply) && !tenon_protect(unbox_reply, &(struct errand){binding, NULL, &reply})))
        return keep_error(binding);
    return tenon_same_slot(reply);
}

static TENON_NOINLINE tenon_value call_paused(const struct binding *binding,
                                              const tenon_value *args)
{
    tenon_closure *closure = (tenon_closure *)binding->callable.vword.sptr;
    tenon_parked *parked = TENON_HAS_HEAP ? tenon_pause() : NULL;
    tenon_value reply = closure->call(closure, binding->prototype, args);

    if (parked)
        tenon_unpause(parked);
    return reply;
}

/* Other calls may run meanwhile, and their errors are not for this one's record. */
static TENON_ALWAYS_INLINE tenon_value call_aside(const struct binding *binding,
                                                  const tenon_value *args)
{
    tenon_direct *outer = listener;

    listener = NULL;

    tenon_value reply = TENON_HAS_HEAP && binding->callable.dword != TENON_CLOSURE
                            ? call_value(binding, args)
                            : call_paused(binding, args);

    listener = outer;
    return reply;
}

static TENON_NOINLINE tenon_value settle_reply(struct binding *binding, tenon_value reply)
{
    int kind = binding->prototype->result.kind;
    tenon_value slot = reply;

    if (reply.dword == TENON_YES || tenon_is_false(reply) ||
        (ChkNull(reply) && kind == TENON_KIND_BOOL))
        slot = tenon_boolean_for(kind, reply.dword == TENON_YES);
    if (kind == TENON_KIND_ANY ? reply.dword != TENON_RAISED : tenon_fit_number(kind, &slot))
        return slot;
    binding->whole->failed = binding;
    binding->whole->reply = reply;
    return stop_all(binding->whole);
}

/* Only the thread of the call can run it, and not while it has given up the lock. Nor can a call
 * that a callback makes, which has its own Lua frame, and may have given up the GIL. */
static bool is_astray(const struct binding *binding)
{
    return __atomic_load_n(&binding->whole->thread, __ATOMIC_RELAXED) != &listener ||
           (TENON_HAS_HEAP && binding->holds_lock && lock_depth() == 0);
}

tenon_value tenon_call_back(void *context, const struct descrip *args)
{
    struct binding *binding = context;

    if (TENON_UNLIKELY(__atomic_load_n(&binding->has_failed, __ATOMIC_RELAXED)))
        return tenon_signed_slot(0);
    if (TENON_UNLIKELY(is_astray(binding))) {
        __atomic_store_n(&binding->whole->stray, binding, __ATOMIC_RELAXED);
        return stop_all(binding->whole);
    }
    __atomic_store_n(&binding->whole->thread, NULL, __ATOMIC_RELAXED);

    tenon_value reply = TENON_LIKELY(binding->closure && !listener)
                            ? binding->closure->call(binding->closure, binding->prototype, args)
                            : call_aside(binding, args);

    __atomic_store_n(&binding->whole->thread, &listener, __ATOMIC_RELAXED);
    return TENON_LIKELY(reply.dword == binding->sure_tag) ? reply : settle_reply(binding, reply);
}

/* Whatever the body has reported since is a consequence, so this replaces it. */
static TENON_COLD void report_failure(const struct bound_call *whole)
{
    tenon_direct *record = whole->record;
    const struct binding *binding = whole->failed ? whole->failed : whole->stray;
    const char *name = record->signature->function->parameters[binding->position].name;
    struct tenon_report *report = record_report(record);

    if (!report)
        return;
    *report = (struct tenon_report){.argument = -1};
    if (!whole->failed)
        record_set_text(
            record,
            record_printf(
                record, "'%s' was called on another thread, within a callback, or unlocked", name));
    else if (whole->reply.dword != TENON_RAISED)
        *report = (struct tenon_report){error_for(&binding->prototype->result, whole->reply),
                                        .has_value = true, .value = whole->reply,
                                        .argument = binding->position, .is_reply = true};
    else if (!TENON_HAS_HEAP || binding->callable.dword == TENON_CLOSURE)
        record_set_text(record, record_printf(record, "'%s' raised an error", name));
    else
        tenon_pending = whole->error;
}

/* A value needs the lock, which a parallel function has only from its boxed entry. */
static bool can_bind(const tenon_direct *record, tenon_value callable)
{
    return callable.dword == TENON_CLOSURE ||
           (TENON_HAS_HEAP && (record_is_boxed(record) || !record->signature->parallel) &&
            tenon_is_callable(&callable));
}

static tenon_value bind(struct bound_call *whole, int position, tenon_value callable)
{
    const tenon_signature *signature = whole->record->signature;
    const tenon_prototype *prototype = signature->prototypes[position];
    struct binding *binding = &whole->bindings[whole->count++];

    *binding = (struct binding){
        .position = position,
        .prototype = prototype,
        .callable = callable,
        .closure = signature->parallel && callable.dword == TENON_CLOSURE
                       ? (tenon_closure *)callable.vword.sptr
                       : NULL,
        .holds_lock = !signature->parallel,
        .sure_tag = prototype->result.kind == TENON_KIND_INT64    ? TENON_INTEGER
                    : prototype->result.kind == TENON_KIND_DOUBLE ? TENON_REAL
                                                                  : (word)TENON_CLOSURE,
        .whole = whole};
    return tenon_slot(TENON_CLOSURE, (word)binding);
}

tenon_outcome tenon_bind_callbacks(tenon_direct *call, const struct descrip *args, int argc,
                                   dptr results, tenon_direct_fn *body)
{
    int count = call->signature->function->n_parameters;
    tenon_value slots[count];
    struct binding bindings[count];
    struct bound_call whole = {.record = call, .bindings = bindings, .thread = &listener};

    /* A host's own limit on recursion does not allow for these frames. */
    if (TENON_UNLIKELY(is_own_stack_spent())) {
        record_set_error(call, 311, NULL);
        return TENON_OUTCOME(TENON_ERROR);
    }
    for (int i = 0; i < count; i++) {
        int qualifiers = call->signature->parameters[i].qualifiers;

        tenon_take(args, argc, i, &slots[i]);
        if (!(qualifiers & TENON_PROTOTYPED) ||
            (qualifiers & TENON_OPTIONAL && tenon_is_absent(slots[i])))
            continue;
        if (!can_bind(call, slots[i])) {
            tenon_refuse_argument(call, i, TENON_WORDS(slots[i]));
            return TENON_OUTCOME(TENON_ERROR);
        }
        slots[i] = bind(&whole, i, slots[i]);
    }

    tenon_outcome outcome = body(call, slots, count, results);

    if (TENON_LIKELY(!whole.failed && !whole.stray))
        return outcome;
    report_failure(&whole);
    return TENON_OUTCOME(TENON_ERROR);
}
