/* Calls a C function through a pointer of a type that puts each argument in the same register as
 * its own type would. platform/registers.h says when that is so.
 *
 * Every argument is first made into 64 bits. Up to four are then passed by a caller that is
 * compiled for their very pattern of integers and reals; more go through one general caller. Any
 * call in which C might call back is left to foreign_call(), so nothing here is owed afterwards. */
#include "plugins/ffi/direct.h"

#include <errno.h>

#include "platform/registers.h"
#include "plugins/ffi/call.h"
#include "plugins/ffi/callback.h"
#include "plugins/ffi/convert.h"
#include "plugins/ffi/pointer.h"

enum { FEW = 4, SLOTS = 8, NO_TAG = D_Moved };

static TENON_ALWAYS_INLINE double real_of(uint64_t bits)
{
    return *(double *)memcpy(&(double){0}, &bits, sizeof bits);
}

static TENON_ALWAYS_INLINE uint64_t bits_of(double real)
{
    return *(uint64_t *)memcpy(&(uint64_t){0}, &real, sizeof real);
}

/* Arguments. */

/* `room` is NO_ROOM if the call needs foreign_call(). Small enough to come back in registers. */
struct taken {
    uint64_t bits;
    size_t room;
};

#define NO_ROOM (FOREIGN_UNKNOWN - 1)

static TENON_NOINLINE struct taken convert(const struct foreign_proc *callee, int i,
                                           const struct descrip *value)
{
    const struct c_member *parameter = &callee->signature->type->members[i];
    struct destination to = foreign_parameter(parameter, NULL);
    struct c_type *type = parameter->type;
    struct taken taken = {0};

    if (type->kind != C_POINTER) {
        foreign_store(&to, type, value, &taken.bits);
        taken.bits = c_is_real(type) ? taken.bits : foreign_integer_at(type, &taken.bits);
        return taken;
    }

    const struct pointer *pointer = foreign_open_pointer(value);

    /* A structure may hold a callable too. */
    if (pointer ? pointer->owner->releaser == callee->address : value->dword <= D_List)
        return (struct taken){.room = NO_ROOM};
    taken.bits = (uword)foreign_to_pointer(&to, type, value, &taken.room);

    /* Whether a byte pointer may stand for another type depends on more than its own type. */
    if (pointer && (c_is_byte(type->target) || !c_is_byte(pointer->place.type)))
        callee->signature->direct_parameters[i].accepted = pointer->place.type;
    return taken;
}

/* A Pointer that is like the last one needs only the checks that its type does not settle. */
static TENON_NOINLINE struct taken take_slowly(const struct foreign_proc *callee, int i,
                                               const struct descrip *value)
{
    const struct signature *signature = callee->signature;
    const struct c_type *type = signature->type->members[i].type;
    const struct pointer *pointer = foreign_open_pointer(value);

    if (pointer && pointer->place.type == signature->direct_parameters[i].accepted &&
        pointer->place.is_const <= type->target_is_const &&
        pointer->place.room >= type->target->size && pointer->owner->releaser != callee->address)
        return (struct taken){(uword)pointer->place.address, pointer->place.room};
    if (ChkNull(*value) && type->kind == C_POINTER && !type->is_nonnull)
        return (struct taken){0, FOREIGN_UNKNOWN};
    if (IsString(*value) && signature->direct_parameters[i].takes_text) {
        const char *copy = tenon_copy_as_c_string(value);

        if (copy)
            return (struct taken){(uword)copy, StrLen(*value)};
    }
    return convert(callee, i, value);
}

static TENON_ALWAYS_INLINE bool is_ready(const struct foreign_proc *callee, int i,
                                         const struct descrip *value)
{
    const struct direct_parameter *parameter = &callee->signature->direct_parameters[i];

    return TENON_LIKELY(value->dword == parameter->tag &&
                        (uint64_t)value->vword.integer - parameter->least <= parameter->span);
}

static TENON_ALWAYS_INLINE bool take(const struct foreign_proc *callee, int i,
                                     const struct descrip *value, uint64_t *bits, size_t *room)
{
    if (is_ready(callee, i, value)) {
        *bits = (uint64_t)value->vword.integer;
        return true;
    }

    struct taken taken = take_slowly(callee, i, value);

    *bits = taken.bits;
    *room = taken.room;
    return taken.room != NO_ROOM;
}

static TENON_NOINLINE void check_bound(const struct c_type *type, int i, const struct descrip *args,
                                       uint64_t *bits, size_t room)
{
    void *values[2 * SLOTS];

    for (int j = 0; j < type->n_members; j++)
        values[j] = &bits[j];
    foreign_check_bound(type, i, values, room, &args[i]);
}

static void check_bounds(const struct signature *signature, const struct descrip *args,
                         uint64_t *bits, const size_t *rooms)
{
    for (unsigned rest = signature->bounded; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest), size_at = signature->direct_parameters[i].size_at;

        /* NOLINTNEXTLINE(clang-analyzer-core.*): take() sets the room of every pointer. */
        if (rooms[i] != FOREIGN_UNKNOWN && (size_at < 0 || bits[size_at] > rooms[i]))
            check_bound(signature->type, i, args, bits, rooms[i]);
    }
}

/* Results. */

static TENON_NOINLINE tenon_outcome give_slowly(const struct foreign_proc *callee, uint64_t bits,
                                                dptr result)
{
    struct descrip value;

    foreign_load_owned(callee->signature->type->target, &bits, &callee->release, &value);
    if (foreign_has_deferred_error)
        foreign_throw_deferred();
    tenon_copy(result, &value);
    return TENON_OUTCOME(TENON_LAST);
}

static TENON_ALWAYS_INLINE tenon_outcome give(const struct foreign_proc *callee, uint64_t bits,
                                              dptr result)
{
    const struct direct_result *plan = &callee->signature->direct_result;

    if (TENON_UNLIKELY(!plan->tag || (bits & plan->unusual) ||
                       atomic_load_explicit(&foreign_has_deferred_error, memory_order_relaxed)))
        return give_slowly(callee, bits, result);
    tenon_make(plan->tag, (word)(((bits & plan->mask) ^ plan->sign) - plan->sign), result);
    return TENON_OUTCOME(TENON_LAST);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parameter and argument lists. */
#define CALL_AND_RETURN(parameters, arguments)                                          \
    int *error = &errno;                                                                \
    *error = 0;                                                                         \
    uint64_t returned = callee->signature->direct_result.is_real                        \
                            ? bits_of(((double(*) parameters)callee->address)arguments) \
                            : ((uint64_t(*) parameters)callee->address)arguments;       \
    foreign_errno = *error;                                                             \
    return give(callee, returned, result)

/* The callers of a few arguments, each of which is a word, W, or a real, R. */

#define TYPE_W uint64_t
#define TYPE_R double
#define W(i) bits[i]
#define R(i) real_of(bits[i])
#define TAKEN(count, i) (count <= i || take(callee, i, &args[i], &bits[i], &rooms[i]))

#define CALLER(pattern, count, parameters, arguments)                                              \
    static tenon_outcome call_##pattern(struct b_proc *proc, const struct descrip *args, int argc, \
                                        dptr result)                                               \
    {                                                                                              \
        const struct foreign_proc *callee = (struct foreign_proc *)proc;                           \
        uint64_t bits[FEW];                                                                        \
        size_t rooms[FEW];                                                                         \
                                                                                                   \
        if (TENON_UNLIKELY(argc != count || foreign_live_callbacks || !TAKEN(count, 0) ||          \
                           !TAKEN(count, 1) || !TAKEN(count, 2) || !TAKEN(count, 3)))              \
            return foreign_call(proc, args, argc, result);                                         \
        if (count > 0 && callee->signature->bounded)                                               \
            check_bounds(callee->signature, args, bits, rooms);                                    \
        CALL_AND_RETURN(parameters, arguments);                                                    \
    }

/* clang-format off */
#define PATTERN_1(X, a) X(a, 1, (TYPE_##a), (a(0)))
#define PATTERN_2(X, a, b) X(a##b, 2, (TYPE_##a, TYPE_##b), (a(0), b(1)))
#define PATTERN_3(X, a, b, c) X(a##b##c, 3, (TYPE_##a, TYPE_##b, TYPE_##c), (a(0), b(1), c(2)))
#define PATTERN_4(X, a, b, c, d) \
    X(a##b##c##d, 4, (TYPE_##a, TYPE_##b, TYPE_##c, TYPE_##d), (a(0), b(1), c(2), d(3)))

#define BOTH_1(P, ...) P(__VA_ARGS__, W) P(__VA_ARGS__, R)
#define BOTH_2(P, ...) BOTH_1(P, __VA_ARGS__, W) BOTH_1(P, __VA_ARGS__, R)
#define BOTH_3(P, ...) BOTH_2(P, __VA_ARGS__, W) BOTH_2(P, __VA_ARGS__, R)
#define BOTH_4(P, ...) BOTH_3(P, __VA_ARGS__, W) BOTH_3(P, __VA_ARGS__, R)

/* In the order of a binary number that is 1 and then a digit for each argument, with R as 1. */
#define PATTERNS(X) \
    X(nothing, 0, (void), ()) \
    BOTH_1(PATTERN_1, X) BOTH_2(PATTERN_2, X) BOTH_3(PATTERN_3, X) BOTH_4(PATTERN_4, X)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

PATTERNS(CALLER)

/* The caller of more arguments. */

#define EIGHT(T) T, T, T, T, T, T, T, T
#define EIGHT_FROM(X, i) \
    X(i), X((i) + 1), X((i) + 2), X((i) + 3), X((i) + 4), X((i) + 5), X((i) + 6), X((i) + 7)

static tenon_outcome call_many(struct b_proc *proc, const struct descrip *args, int argc,
                               dptr result)
{
    const struct foreign_proc *callee = (struct foreign_proc *)proc;
    const struct signature *signature = callee->signature;
    uint64_t taken[2 * SLOTS], bits[2 * SLOTS];
    size_t rooms[2 * SLOTS];

    if (TENON_UNLIKELY(argc != signature->n_inputs || foreign_live_callbacks))
        return foreign_call(proc, args, argc, result);
    memset(bits, 0, SLOTS * sizeof *bits);
    memset(bits + SLOTS, 0, SLOTS * sizeof *bits);
    for (int i = 0; i < argc; i++) {
        if (!take(callee, i, &args[i], &taken[i], &rooms[i]))
            return foreign_call(proc, args, argc, result);
        bits[signature->direct_parameters[i].slot] = taken[i];
    }
    if (signature->bounded)
        check_bounds(signature, args, taken, rooms);
    CALL_AND_RETURN((EIGHT(uint64_t), EIGHT(double)), (EIGHT_FROM(W, 0), EIGHT_FROM(R, SLOTS)));
}

/* Planning. */

static bool fits_register(const struct c_type *type)
{
    return type->kind != C_LONG_DOUBLE && type->kind != C_STRUCT;
}

static struct direct_parameter plan_parameter(const struct c_type *type)
{
    uint64_t all = UINT64_MAX >> (64 - 8 * type->size);

    if (type->kind == C_DOUBLE)
        return (struct direct_parameter){.tag = D_Real, .span = all};
    if (type->kind != C_INTEGER)
        return (struct direct_parameter){.tag = NO_TAG,
                                         .takes_text = type->target_is_const &&
                                                       type->target->role == C_CHARACTER};
    if (type->is_signed)
        return (struct direct_parameter){.tag = D_Integer, .least = ~(all >> 1), .span = all};
    return (struct direct_parameter){.tag = D_Integer, .span = Min(all, (uint64_t)INT64_MAX)};
}

static int size_parameter(const struct c_type *function, const struct c_member *parameter)
{
    const struct c_bound *bound = &parameter->bound;
    bool is_plain = bound->constant == 1 && bound->n_factors == 1 &&
                    c_is_byte(parameter->type->target) &&
                    function->members[bound->factors[0]].type->kind == C_INTEGER;

    return is_plain ? bound->factors[0] : -1;
}

static struct direct_result plan_result(const struct c_type *type)
{
    uint64_t top = type->size ? (uint64_t)1 << (8 * type->size - 1) : 0, all = top | (top - 1);

    switch (type->kind) {
    case C_VOID:
        return (struct direct_result){.tag = D_Null};
    case C_DOUBLE:
        return (struct direct_result){.tag = D_Real, .mask = all, .is_real = true};
    case C_INTEGER:
        return (struct direct_result){.tag = D_Integer,
                                      .mask = all,
                                      .sign = type->is_signed ? top : 0,
                                      .unusual = !type->is_signed && type->size == 8 ? top : 0};
    default:
        return (struct direct_result){.is_real = type->kind == C_FLOAT};
    }
}

/* Gives each parameter its place among call_many()'s words and reals, if they all have one. */
static bool assign_slots(struct signature *signature)
{
    bool is_paired = PLATFORM_CONVENTION == PLATFORM_PAIRED_REGISTERS;
    int words = 0, reals = 0;

    for (int i = 0; i < signature->type->n_members; i++) {
        bool is_real = c_is_real(signature->type->members[i].type);

        if (is_real && is_paired && i < FEW)
            return false;
        signature->direct_parameters[i].slot = is_real && !is_paired ? SLOTS + reals++ : words++;
    }
    return words <= SLOTS && reals <= SLOTS;
}

tenon_call_fn *foreign_choose_caller(struct signature *signature)
{
#define ADDRESS(pattern, ...) call_##pattern,
    static tenon_call_fn *const by_pattern[] = {NULL, PATTERNS(ADDRESS)};
    const struct c_type *type = signature->type;
    unsigned pattern = 1;

    if (PLATFORM_CONVENTION == PLATFORM_UNKNOWN_CONVENTION || type->is_variadic ||
        type->n_members > 2 * SLOTS || !fits_register(type->target))
        return foreign_call;

    for (int i = 0; i < type->n_members; i++) {
        const struct c_member *parameter = &type->members[i];

        if (!fits_register(parameter->type) || parameter->direction != C_IN)
            return foreign_call;
        signature->direct_parameters[i] = plan_parameter(parameter->type);
        signature->direct_parameters[i].size_at = size_parameter(type, parameter);
        signature->bounded |= (unsigned)(parameter->bound.constant > 0) << i;
        pattern = pattern << 1 | c_is_real(parameter->type);
    }
    signature->direct_result = plan_result(type->target);
    if (type->n_members <= FEW)
        return by_pattern[pattern];
    return assign_slots(signature) ? call_many : foreign_call;
}
