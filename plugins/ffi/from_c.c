/* Reads C's memory as values. */
#include <math.h>
#include <wchar.h>

#include "plugins/ffi/convert.h"
#include "plugins/ffi/declarations.h"
#include "plugins/ffi/pointer.h"

/* A cast may have left `memory` unaligned. */
#define READ(T, memory) (*(__typeof__(T) *)memcpy(&(T){0}, memory, sizeof(T)))

uint64_t foreign_integer_at(const struct c_type *type, const void *memory)
{
    switch (type->size) {
    case 1:
        return type->is_signed ? (uint64_t)READ(int8_t, memory) : READ(uint8_t, memory);
    case 2:
        return type->is_signed ? (uint64_t)READ(int16_t, memory) : READ(uint16_t, memory);
    case 4:
        return type->is_signed ? (uint64_t)READ(int32_t, memory) : READ(uint32_t, memory);
    default:
        return READ(uint64_t, memory);
    }
}

static void load_wide_text(size_t limit, const char *memory, dptr out)
{
    size_t units = 0;
    word length = 0, size = 0;
    struct descrip utf8;

    while (units < limit && READ(wchar_t, memory + units * sizeof(wchar_t)))
        units++;

    char *bytes = tenon_alcstr(NULL, (word)units * MAX_UTF8_SEQ_LEN + 1);

    for (size_t i = 0; i < units; i++, length++) {
        uint32_t c = READ(wchar_t, memory + i * sizeof(wchar_t));

        if (c >> 10 == 0xD800 >> 10 && i + 1 < units) {
            uint32_t low = READ(wchar_t, memory + (i + 1) * sizeof(wchar_t));

            if (low >> 10 == 0xDC00 >> 10) {
                c = ((c - 0xD7C0) << 10) + (low - 0xDC00);
                i++;
            }
        }
        if (c > MAX_CODE_POINT)
            foreign_refuse(NULL, "0x%" PRIX32 " is not a character", c);
        size += tenon_utf8_seq((int)c, bytes + size);
    }
    tenon_dealcstr(bytes + size);
    MakeStr(bytes, size, &utf8);
    MakeDesc(D_Ucs, tenon_make_ucs_block(&utf8, length), out);
}

void foreign_load_text(const struct c_type *element, size_t limit, const void *memory, dptr out)
{
    if (element->role == C_WIDE_CHARACTER)
        load_wide_text(limit, memory, out);
    else
        tenon_bytes2string(
            memory, (word)(limit == FOREIGN_UNKNOWN ? strlen(memory) : strnlen(memory, limit)),
            out);
}

void foreign_load_array(struct c_type *element, size_t count, const void *memory, dptr out)
{
    struct descrip list, item = tenon_nulldesc;

    if (c_is_text(element)) {
        foreign_load_text(element, count, memory, out);
    } else if (c_is_byte(element) && !element->is_signed) {
        tenon_bytes2string(memory, (word)count, out);
    } else {
        tenon_create_list((word)count, &list);
        for (size_t i = 0; i < count; i++) {
            foreign_load(element, (const char *)memory + i * element->size, &item);
            tenon_list_put(&list, &item);
        }
        *out = list;
    }
}

static void load_struct(struct c_type *type, const char *memory, dptr out)
{
    const char *name = type->name ? type->name : type->tag ? type->tag : "struct";

    if (!type->record_type)
        type->record_type = foreign_constructor(name, type->members, type->n_members);

    struct descrip record;
    dptr fields = foreign_new_record(type->record_type, &record);

    /* A flexible array is not part of the struct's value, and its field stays null. */
    for (int i = 0; i < type->n_members; i++)
        if (type->members[i].type->size)
            foreign_load(type->members[i].type, memory + type->members[i].offset, &fields[i]);
    *out = record;
}

static void load_pointer(const struct c_type *type, void *address, dptr out)
{
    if (!address) {
        *out = tenon_nulldesc;
    } else if (c_is_text(type->target)) {
        foreign_load_text(type->target, FOREIGN_UNKNOWN, address, out);
    } else {
        struct place target = foreign_target(type, address);

        foreign_new_pointer(&target, NULL, out);
    }
}

static void load_long_double(long double x, dptr out)
{
    if (isinf((double)x) && !isinf(x))
        foreign_raise(204, NULL);
    MakeReal((double)x, out);
}

void foreign_load(struct c_type *type, const void *memory, dptr out)
{
    switch (type->kind) {
    case C_BOOL:
        *out = foreign_integer_at(type, memory) ? tenon_yesdesc : tenon_nulldesc;
        break;
    case C_INTEGER:
        if (type->is_signed)
            MakeInt(foreign_integer_at(type, memory), out);
        else
            tenon_give_unsigned(out, foreign_integer_at(type, memory));
        break;
    case C_FLOAT:
        MakeReal(READ(float, memory), out);
        break;
    case C_DOUBLE:
        MakeReal(READ(double, memory), out);
        break;
    case C_LONG_DOUBLE:
        load_long_double(READ(long double, memory), out);
        break;
    case C_POINTER:
        load_pointer(type, READ(void *, memory), out);
        break;
    case C_ARRAY:
        foreign_load_array(type->target, type->count, memory, out);
        break;
    case C_STRUCT:
        load_struct(type, memory, out);
        break;
    case C_UNION:
        /* Only the caller knows which member is in use. */
        tenon_bytes2string(memory, (word)type->size, out);
        break;
    default:
        *out = tenon_nulldesc;
    }
}
