/* Calls a C function of any type through libffi. */
#include "plugins/ffi/call.h"

#include <errno.h>

#include "plugins/ffi/callback.h"
#include "plugins/ffi/convert.h"
#include "plugins/ffi/declarations.h"
#include "plugins/ffi/pointer.h"

PLATFORM_THREAD_LOCAL int foreign_errno;

const char foreign_kind[] = "function";

struct argument {
    union scalar scalar;
    const struct descrip *given; /* NULL for an `out` parameter. */
    size_t room;                 /* Behind a pointer. */
    struct pointer *pinned;
};

/* All of this is on the C stack, which keeps alive the copies that arguments point at. */
struct call {
    tenon_frame frame;
    struct foreign_scope scope;
    const struct foreign_proc *callee;
    const struct c_type *type;
    int count;
    struct argument *arguments;
    void **values; /* The address of each argument, as libffi wants them. */
};

static void *memory_for(struct c_type *type, union scalar *scalar)
{
    return type->size <= sizeof *scalar ? (void *)scalar : foreign_allocate(type).address;
}

static void pass_input(struct call *call, int i)
{
    struct destination to = foreign_parameter(&call->type->members[i], &call->scope);
    struct c_type *type = call->type->members[i].type;
    struct argument *argument = &call->arguments[i];

    if (type->kind == C_POINTER) {
        argument->scalar.address = foreign_to_pointer(&to, type, argument->given, &argument->room);
    } else {
        call->values[i] = memory_for(type, &argument->scalar);
        foreign_store(&to, type, argument->given, call->values[i]);
    }
}

static void pass_output(struct call *call, int i)
{
    struct destination to = foreign_parameter(&call->type->members[i], &call->scope);
    const struct c_member *parameter = &call->type->members[i];
    struct argument *argument = &call->arguments[i];
    word count = foreign_count(call->type, &parameter->bound, call->values);

    if (count < 0)
        foreign_reject(&to, parameter->type, 205, NULL, ", and its size is negative");

    struct place place = parameter->bound.constant
                             ? foreign_allocate_array(parameter->type->target, count)
                             : foreign_allocate(parameter->type->target);

    argument->scalar.address = place.address;
    argument->room = place.room;
    if (argument->given)
        foreign_store_place(&to, &place, argument->given);
}

/* A variadic argument has no declared type, so it has the widest of its kind. */
static ffi_type *pass_extra(struct call *call, int i)
{
    struct argument *argument = &call->arguments[i];
    const struct descrip *value = argument->given;
    const struct pointer *pointer = foreign_open_pointer(value);
    struct destination to = {"a variadic argument", .is_traced = true};

    if (IsCInteger(*value) || value->dword == D_Real) {
        memcpy(&argument->scalar, &value->vword, sizeof value->vword);
        return IsCInteger(*value) ? &ffi_type_pointer : &ffi_type_double;
    }
    if (IsLrgint(*value)) {
        foreign_store(&to, foreign_type_named("uint64_t"), value, &argument->scalar);
        return &ffi_type_uint64;
    }
    if (pointer)
        argument->scalar.address = pointer->place.address;
    else
        foreign_store(&to, foreign_type_named("char *"), value, &argument->scalar);
    return &ffi_type_pointer;
}

/* Bounds depend on other arguments, so they are dealt with last. */
static void pass_fixed_arguments(struct call *call)
{
    const struct c_member *parameters = call->type->members;

    for (int i = 0; i < call->type->n_members; i++) {
        if (parameters[i].direction == C_IN)
            pass_input(call, i);
        else if (parameters[i].bound.n_factors == 0)
            pass_output(call, i);
    }
    for (int i = 0; i < call->type->n_members; i++) {
        if (parameters[i].direction != C_IN && parameters[i].bound.n_factors > 0)
            pass_output(call, i);
        else if (parameters[i].direction == C_IN && parameters[i].bound.constant)
            foreign_check_bound(call->type, i, call->values, call->arguments[i].room,
                                call->arguments[i].given);
    }
}

/* A callback may close a Pointer that C is using, so its release has to wait. One that is passed to
 * its own release function is being released by this call, and must not be again. */
static void pin_pointers(struct call *call)
{
    for (struct argument *argument = call->arguments; argument < call->arguments + call->count;
         argument++) {
        struct pointer *pointer = argument->given ? foreign_open_pointer(argument->given) : NULL;

        if (!pointer)
            continue;
        argument->pinned = pointer->owner;
        tenon_pin(pointer->owner);
        if (pointer->owner->releaser == call->callee->address) {
            foreign_set_release(pointer->owner, &tenon_nulldesc);
            tenon_close_handle(pointer->owner);
        }
    }
}

static void run(struct call *call, ffi_cif *cif, void **values, void *result)
{
    foreign_enter_scope(&call->scope);

    tenon_parked *parked =
        foreign_live_callbacks && !call->scope.is_interrupt ? tenon_unlock() : NULL;

    errno = 0;
    ffi_call(cif, (void (*)(void))call->callee->address, result, values);
    foreign_errno = errno;
    if (parked)
        tenon_relock(parked);
    foreign_leave_scope(&call->scope);
}

void foreign_load_owned(struct c_type *type, const void *memory, const struct descrip *release,
                        dptr out)
{
    foreign_load(type, memory, out);
    if (ChkNull(*release) || ChkNull(*out))
        return;
    if (out->dword == D_Handle)
        foreign_set_release(foreign_open_pointer(out), release);
    else
        foreign_release(release, foreign_target(type, *(void *const *)memory));
}

static void load_output(struct c_type *type, const void *memory, struct descrip *release, dptr out)
{
    if (type->kind == C_POINTER) {
        foreign_load_owned(type, memory, release, out);
        *release = tenon_nulldesc;
    } else {
        foreign_load(type, memory, out);
    }
}

static void load_outputs(struct call *call, void *result, dptr out)
{
    const struct signature *signature = call->callee->signature;
    struct descrip release = call->callee->release;
    dptr next = out;

    *out = tenon_nulldesc;
    if (signature->record_type)
        next = foreign_new_record(signature->record_type, out);
    if (foreign_is_widened(call->type->target))
        foreign_put_integer(call->type->target, *(ffi_arg *)result, result);
    if (call->type->target->kind != C_VOID)
        load_output(call->type->target, result, &release, next++);

    for (int i = 0; i < call->type->n_members; i++) {
        const struct c_member *parameter = &call->type->members[i];
        const struct argument *argument = &call->arguments[i];
        struct c_type *type = parameter->type->target;

        if (parameter->direction == C_IN)
            continue;
        if (!parameter->bound.constant) {
            load_output(type, argument->scalar.address, &release, next++);
            continue;
        }

        /* C may have said through an `inout` size how much it wrote. */
        word count = Max(foreign_count(call->type, &parameter->bound, call->values), 0);

        foreign_load_array(type, Min((size_t)count, argument->room / c_stride(type)),
                           argument->scalar.address, next++);
    }
}

/* For a call whose arguments are not simply its function's parameters. */
static void describe_call(struct call *call, ffi_cif *cif, ffi_type **types, void **values)
{
    const struct signature *signature = call->callee->signature;
    const ffi_cif *usual = &signature->cif;
    unsigned count = 0, fixed = usual->nargs + (signature->split >= 0);

    for (int i = 0; i < call->count; i++) {
        types[count] = i < (int)usual->nargs ? usual->arg_types[i] : pass_extra(call, i);
        values[count++] = call->values[i];
        if (i == signature->split) {
            types[count - 1] = &ffi_type_uint64;
            types[count] = &ffi_type_double;
            values[count++] = (char *)call->values[i] + sizeof(uint64_t);
        }
    }
    if (FFI_OK != (call->type->is_variadic
                       ? ffi_prep_cif_var(cif, usual->abi, fixed, count, usual->rtype, types)
                       : ffi_prep_cif(cif, usual->abi, count, usual->rtype, types)))
        foreign_refuse(NULL, "libffi cannot pass these arguments");
}

static tenon_outcome perform(tenon_frame *frame, dptr out)
{
    struct call *call = (struct call *)frame;
    struct signature *signature = call->callee->signature;
    bool is_usual = !call->type->is_variadic && signature->split < 0;
    ffi_cif cif;
    ffi_type *types[call->count + 1];
    void *values[call->count + 1];
    union scalar scalar;
    struct descrip value;

    pass_fixed_arguments(call);
    if (!is_usual)
        describe_call(call, &cif, types, values);

    void *result = memory_for(call->type->target, &scalar);

    pin_pointers(call);
    run(call, is_usual ? &signature->cif : &cif, is_usual ? call->values : values, result);

    /* Before any error, so that a pointer which C has handed over still gets its release. */
    load_outputs(call, result, &value);
    foreign_throw_held(&call->scope);
    if (foreign_has_deferred_error)
        foreign_throw_deferred();
    tenon_copy(out, &value);
    return TENON_OUTCOME(TENON_LAST);
}

static void finish(tenon_frame *frame)
{
    struct call *call = (struct call *)frame;

    foreign_end_scoped_callbacks(&call->scope);
    for (int i = 0; i < call->count; i++)
        tenon_unpin(call->arguments[i].pinned);
}

static bool has_right_count(const struct signature *signature, int argc)
{
    int least = signature->n_inputs;
    int most = least + (signature->type->is_variadic ? C_MAX_PARAMETERS : 0);

    if (argc < least) {
        tenon_set_error(169, NULL);
        tenon_explain_error("it takes %d, and was given %d", least, argc);
    } else if (argc > most) {
        tenon_surplus_arguments(most, argc);
    }
    return argc >= least && argc <= most;
}

tenon_outcome foreign_call(struct b_proc *callee, const struct descrip *args, int argc, dptr result)
{
    const struct signature *signature = ((struct foreign_proc *)callee)->signature;
    const struct c_type *type = signature->type;

    if (!has_right_count(signature, argc))
        return TENON_OUTCOME(TENON_ERROR);

    int count = type->n_members + argc - signature->n_inputs;
    struct argument arguments[count + 1];
    void *values[count + 1];
    struct call call = {.frame = {.callee = callee, .cleanup = finish},
                        .callee = (struct foreign_proc *)callee,
                        .type = type,
                        .count = count,
                        .arguments = arguments,
                        .values = values};

    memset(arguments, 0, sizeof arguments);
    for (int i = 0; i < count; i++) {
        bool is_given = i >= type->n_members || type->members[i].direction != C_OUT;

        arguments[i].given = is_given ? args++ : NULL;
        values[i] = &arguments[i].scalar;
    }
    return tenon_guarded(&call.frame, perform, result);
}
