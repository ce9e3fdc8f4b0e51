/* Follows System V's assignment of registers, as far as the last integer one. */
#include "plugins/ffi/split.h"

#include "platform/registers.h"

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

int foreign_parameter_to_split(const struct c_type *function)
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
