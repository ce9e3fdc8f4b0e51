/* Describes function types to libffi, and evaluates their parameters' bounds. */
#include "plugins/ffi/signature.h"

#include "platform/registers.h"
#include "plugins/ffi/convert.h"
#include "plugins/ffi/declarations.h"

enum { INTEGER_REGISTERS = 6, REAL_REGISTERS = 8, HALF = 8, FIRST_HALF = 1, SECOND_HALF = 2 };

/* Which halves of a small value hold an integer or a pointer. */
static unsigned integer_halves(const struct c_type *type, size_t offset)
{
    unsigned halves = 0;

    if (type->kind != C_ARRAY && type->kind != C_STRUCT)
        return c_is_real(type) ? 0 : offset < HALF ? FIRST_HALF : SECOND_HALF;
    for (size_t i = 0; i < type->count; i++)
        halves |= integer_halves(type->target, offset + i * type->target->size);
    for (int i = 0; i < type->n_members; i++)
        halves |= integer_halves(type->members[i].type, offset + type->members[i].offset);
    return halves;
}

/* Steers round a fault in libffi 3.4 on x86-64 System V. When a struct's first half goes in the
 * last integer register and its second in a real one, libffi writes the second over the first real
 * argument too. Passed as an integer and a double, the halves land in the same registers.
 * Returns the parameter that has to be passed so, or -1. */
static int parameter_to_split(const struct c_type *function)
{
    int integers = function->target->size > 2 * (size_t)HALF, reals = 0;

    for (int i = 0; PLATFORM_IS_SYSTEM_V_X86_64 && i < function->n_members; i++) {
        const struct c_type *type = function->members[i].type;

        if (type->size > 2 * (size_t)HALF || type->alignment > HALF)
            continue;

        unsigned halves = integer_halves(type, 0);
        int its_integers = __builtin_popcount(halves);
        int its_reals = (type->size > HALF ? 2 : 1) - its_integers;

        if (integers + its_integers > INTEGER_REGISTERS || reals + its_reals > REAL_REGISTERS)
            continue;
        integers += its_integers;
        reals += its_reals;
        if (integers == INTEGER_REGISTERS && halves == FIRST_HALF && its_reals)
            return i;
    }
    return -1;
}

/* A libffi that was built by Microsoft's compiler has no long double, and under MinGW's default ABI
 * it takes every double for one. Win64 passes MinGW's long double as it does a struct of its size.
 */
#ifdef X86_WIN64
#define ABI FFI_WIN64
#define LONG_DOUBLE (&two_words)
static ffi_type one_word = {8, 8, FFI_TYPE_UINT64, NULL};
static ffi_type two_words = {16, 16, FFI_TYPE_STRUCT, (ffi_type *[]){&one_word, &one_word, NULL}};
#else
#define ABI FFI_DEFAULT_ABI
#define LONG_DOUBLE (&ffi_type_longdouble)
#endif

static ffi_type *describe(struct c_type *type);

/* libffi has no arrays: one is described as a struct of its elements. */
static ffi_type *describe_aggregate(struct c_type *type)
{
    size_t count = type->kind == C_ARRAY ? type->count : (size_t)type->n_members;
    ffi_type *whole = arena_new(&foreign_arena, ffi_type);

    whole->type = FFI_TYPE_STRUCT;
    whole->elements = arena_array(&foreign_arena, count + 1, sizeof *whole->elements);
    for (size_t i = 0; i < count; i++)
        whole->elements[i] = describe(type->kind == C_ARRAY ? type->target : type->members[i].type);

    /* A lone long double is returned as itself, which libffi overlooks on x86-64. */
    return count == 1 && whole->elements[0] == LONG_DOUBLE ? whole->elements[0] : whole;
}

static ffi_type *describe_integer(const struct c_type *type)
{
    switch (type->size) {
    case 1:
        return type->is_signed ? &ffi_type_sint8 : &ffi_type_uint8;
    case 2:
        return type->is_signed ? &ffi_type_sint16 : &ffi_type_uint16;
    case 4:
        return type->is_signed ? &ffi_type_sint32 : &ffi_type_uint32;
    default:
        return type->is_signed ? &ffi_type_sint64 : &ffi_type_uint64;
    }
}

static ffi_type *describe(struct c_type *type)
{
    switch (type->kind) {
    case C_VOID:
        return &ffi_type_void;
    case C_BOOL:
    case C_INTEGER:
        return describe_integer(type);
    case C_FLOAT:
        return &ffi_type_float;
    case C_DOUBLE:
        return &ffi_type_double;
    case C_LONG_DOUBLE:
        return LONG_DOUBLE;
    case C_POINTER:
        return &ffi_type_pointer;
    default:
        if (!type->ffi_type)
            type->ffi_type = describe_aggregate(type);
        return type->ffi_type;
    }
}

static void list_outputs(struct signature *signature)
{
    const struct c_type *type = signature->type;
    struct c_member *outputs = arena_array(&foreign_arena, type->n_members + 1, sizeof *outputs);
    int count = 0;

    if (type->target->kind != C_VOID)
        outputs[count++] = (struct c_member){"result", .type = type->target};
    for (int i = 0; i < type->n_members; i++) {
        struct c_member output = type->members[i];

        signature->n_inputs += output.direction != C_OUT;
        output.type = output.type->target;
        if (output.direction != C_IN)
            outputs[count++] = output;
    }
    signature->outputs = outputs;
    signature->n_outputs = count;
    if (count > 1)
        signature->record_type = foreign_constructor("results", outputs, count);
}

struct signature *foreign_signature(struct c_type *function)
{
    if (function->signature)
        return function->signature;

    int count = function->n_members;
    ffi_type **parameters = arena_array(&foreign_arena, count, sizeof *parameters);
    struct signature *signature = arena_alloc(
        &foreign_arena, sizeof *signature + count * sizeof *signature->direct_parameters);

    for (int i = 0; i < count; i++)
        parameters[i] = describe(function->members[i].type);
    if (ffi_prep_cif(&signature->cif, ABI, count, describe(function->target), parameters) != FFI_OK)
        foreign_refuse(NULL, "libffi cannot call a function of this type");
    signature->type = function;
    signature->split = parameter_to_split(function);
    list_outputs(signature);
    return function->signature = signature;
}

word foreign_count(const struct c_type *function, const struct c_bound *bound, void *const *values)
{
    word count = (word)Min(bound->constant, (size_t)MaxWord);

    for (int i = 0; i < bound->n_factors; i++) {
        const struct c_type *type = function->members[bound->factors[i]].type;
        const void *memory = values[bound->factors[i]];

        if (type->kind == C_POINTER) {
            type = type->target;
            memory = *(void *const *)memory;
        }

        uint64_t factor = memory ? foreign_integer_at(type, memory) : 0;

        if (type->is_signed && (int64_t)factor < 0)
            return -1;
        if (__builtin_mul_overflow(count, factor, &count))
            count = MaxWord;
    }
    return count;
}

void foreign_check_bound(const struct c_type *function, int parameter, void *const *values,
                         size_t room, const struct descrip *argument)
{
    const struct c_member *member = &function->members[parameter];
    const struct c_type *element = member->type->target;
    word count = foreign_count(function, &member->bound, values);
    size_t needed;

    /* A function such as strncmp() stops at a string's NUL, however large its limit. */
    if (room == FOREIGN_UNKNOWN || count < 0 ||
        (member->type->target_is_const && c_is_text(element)))
        return;
    if (__builtin_mul_overflow(count, c_stride(element), &needed) || needed > room)
        foreign_reject(&(struct destination){"parameter", .name = member->name}, member->type, 205,
                       argument,
                       tenon_buffprintf(" to " WordFmt " elements, and this has only %zu", count,
                                        room / c_stride(element)));
}
