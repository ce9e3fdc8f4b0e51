/* Runs a callable when C calls a libffi closure.
 *
 * A closure is never freed. One that has ended returns zero and reports that it was called, so a
 * library that kept it too long causes an error and not a crash. It is used again, for the same
 * function type, only after many others have been. */
#include "plugins/ffi/callback.h"

#include <errno.h>

#include "plugins/ffi/convert.h"
#include "plugins/ffi/pointer.h"
#include "plugins/ffi/signature.h"

enum { QUARANTINE_LENGTH = 32 };

struct closure {
    void *code;
    struct signature *signature;
    atomic_bool is_live;
    struct closure_roots {
        struct descrip callable;
        void *latest_result; /* What C was last given a pointer to. */
    } roots;
    struct foreign_scope *scope; /* Or NULL. */
    struct closure *next;        /* In its scope's list, or among the spares. */
};

size_t foreign_live_callbacks;

struct arrival {
    struct closure *closure;
    void *result;
    void **values;
};

/* Memory that C wants written is a Pointer even if it is text, since it may not be text yet. */
static void load_argument(const struct c_type *function, int i, void *const *values, dptr out)
{
    const struct c_member *parameter = &function->members[i];
    struct c_type *type = parameter->type;

    if (type->kind != C_POINTER || !*(void **)values[i]) {
        foreign_load(type, values[i], out);
        return;
    }

    struct place place = foreign_target(type, *(void **)values[i]);
    bool is_counted =
        parameter->bound.constant && !parameter->bound.is_implied && c_stride(place.type);
    word count = is_counted ? foreign_count(function, &parameter->bound, values) : -1;

    if (type->target_is_const && count >= 0 && c_is_byte(place.type)) {
        tenon_bytes2string(place.address, count, out);
    } else if (type->target_is_const && c_is_text(place.type)) {
        foreign_load_text(place.type, (size_t)count, place.address, out);
    } else {
        if (count >= 0)
            foreign_retype_as_array(&place, place.type, count);
        foreign_new_pointer(&place, NULL, out);
    }
}

static void store_result(const struct arrival *arrival, const struct descrip *value)
{
    static const struct destination to = {"the callback's result", .is_traced = true};
    struct c_type *type = arrival->closure->signature->type->target;
    union scalar scalar = {0};
    bool is_scalar = type->kind != C_STRUCT && !type->has_pointers;
    void *memory = is_scalar ? (void *)&scalar : foreign_allocate(type).address;

    foreign_store(&to, type, value, memory);
    if (!is_scalar)
        arrival->closure->roots.latest_result = memory;
    if (foreign_is_widened(type))
        *(ffi_arg *)arrival->result = (ffi_arg)foreign_integer_at(type, memory);
    else
        memcpy(arrival->result, memory, type->size);
}

static void run_callable(void *data)
{
    const struct arrival *arrival = data;
    const struct c_type *function = arrival->closure->signature->type;
    struct descrip callable = arrival->closure->roots.callable, value = tenon_nulldesc;
    struct descrip args[function->n_members + 1];

    for (int i = 0; i < function->n_members; i++)
        load_argument(function, i, arrival->values, &args[i]);

    int status = tenon_call_value(&callable, function->n_members, args, &value);

    if (status == tenon_Error)
        tenon_throw();
    if (function->target->kind == C_VOID)
        return;
    if (status == tenon_Failed && function->target->kind != C_BOOL)
        foreign_refuse(&callable, "the callback failed, and C needs its result");
    store_result(arrival, &value);
}

static void run_locked(void *data)
{
    struct arrival *arrival = data;
    struct foreign_scope *holder = arrival->closure->scope;
    struct foreign_scope *scope = foreign_innermost_scope;

    if (!arrival->closure->is_live) {
        foreign_note_late_call();
        return;
    }
    if (!holder)
        holder = scope ? scope : &foreign_global_scope;
    if (holder->has_error)
        return;

    /* The callable may switch to a greenlet, which moves this stack away, scopes and all. */
    foreign_innermost_scope = !scope || scope->is_interrupt ? &foreign_global_scope : NULL;

    bool finished = tenon_protect(run_callable, arrival);

    foreign_innermost_scope = scope;
    if (!finished)
        foreign_hold_error(holder);
}

static void arrive(ffi_cif *cif, void *result, void **values, void *data)
{
    struct arrival arrival = {data, result, values};
    const struct c_type *type = arrival.closure->signature->type->target;
    int number = errno;

    (void)cif;
    memset(result, 0, foreign_is_widened(type) ? sizeof(ffi_arg) : type->size);

    /* With no callback alive, the lock may be held by a call that is waiting for this thread. */
    if (!arrival.closure->is_live || !tenon_with_runtime(run_locked, &arrival))
        foreign_note_late_call();
    errno = number;
}

static struct closure *new_closure(struct signature *signature)
{
    static bool is_rooted;

    /* Every other scope is on a C stack. */
    if (!is_rooted)
        tenon_add_root_memory(&foreign_global_scope, sizeof foreign_global_scope);
    is_rooted = true;

    struct closure *closure = arena_new(&foreign_arena, struct closure);
    ffi_closure *thunk = ffi_closure_alloc(sizeof *thunk, &closure->code);

    if (!thunk ||
        ffi_prep_closure_loc(thunk, &signature->cif, arrive, closure, closure->code) != FFI_OK)
        foreign_refuse(NULL, "the system has no executable memory for a callback");
    tenon_add_root_memory(&closure->roots, sizeof closure->roots);
    closure->signature = signature;
    return closure;
}

static struct closure *begin_callback(struct c_type *function, const struct descrip *callable)
{
    if (function->is_variadic)
        foreign_refuse(callable, "a callback cannot be variadic");

    struct signature *signature = foreign_signature(function);
    struct closure *closure = signature->oldest_spare;

    if (signature->n_spares > QUARANTINE_LENGTH) {
        signature->oldest_spare = closure->next;
        signature->n_spares--;
    } else {
        closure = new_closure(signature);
    }
    closure->roots = (struct closure_roots){.callable = *callable};
    closure->scope = NULL;
    atomic_store_explicit(&closure->is_live, true, memory_order_release);
    foreign_live_callbacks++;
    return closure;
}

void foreign_end_callback(struct closure *closure)
{
    struct signature *signature = closure->signature;

    atomic_store_explicit(&closure->is_live, false, memory_order_release);
    closure->roots = (struct closure_roots){0};
    foreign_live_callbacks--;
    *(signature->n_spares++ ? &signature->newest_spare->next : &signature->oldest_spare) = closure;
    signature->newest_spare = closure;
}

void *foreign_scoped_callback(struct c_type *function, const struct descrip *callable,
                              struct foreign_scope *call)
{
    struct closure *closure = begin_callback(function, callable);

    closure->scope = call;
    closure->next = call->closures;
    call->closures = closure;
    return closure->code;
}

void foreign_end_scoped_callbacks(struct foreign_scope *call)
{
    while (call->closures) {
        struct closure *closure = call->closures;

        call->closures = closure->next;
        foreign_end_callback(closure);
    }
}

/* The Pointer is not tracked, so the callback outlives it: C may have the only reference. */
void foreign_new_callback(struct c_type *function, const struct descrip *callable, dptr out)
{
    struct pointer *pointer = foreign_new_pointer(&(struct place){.type = function}, NULL, out);

    pointer->closure = begin_callback(function, callable);
    pointer->place.address = pointer->closure->code;
}
