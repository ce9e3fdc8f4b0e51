/* Writes values as C's numbers, arrays, structs and pointers. C never gets an address through which
 * it could change a string, nor that of a copy whose changes the caller would expect to see. */
#include <math.h>
#include <wchar.h>

#include "plugins/ffi/call.h"
#include "plugins/ffi/callback.h"
#include "plugins/ffi/convert.h"
#include "plugins/ffi/pointer.h"

void foreign_reject(const struct destination *to, const struct c_type *type, int number,
                    const struct descrip *value, const char *hint)
{
    tenon_set_error(number, value);
    tenon_explain_error("%s%s%s is %s%s", to->role, to->name ? " " : "", to->name ? to->name : "",
                        c_describe(type).text, hint);
    tenon_throw();
}

void foreign_put_integer(const struct c_type *type, uint64_t bits, void *memory)
{
    switch (type->size) {
    case 1:
        memcpy(memory, &(uint8_t){bits}, 1);
        break;
    case 2:
        memcpy(memory, &(uint16_t){bits}, 2);
        break;
    case 4:
        memcpy(memory, &(uint32_t){bits}, 4);
        break;
    default:
        memcpy(memory, &bits, 8);
    }
}

static void store_integer(const struct destination *to, const struct c_type *type,
                          const struct descrip *value, void *memory)
{
    struct descrip integer;
    uint64_t bits = value->dword == D_Yes;
    bool fits = type->kind == C_BOOL && tenon_is_flag(value);

    if (!fits)
        fits = tenon_cnv_eint(value, &integer) &&
               tenon_narrow_integer(&integer, type->size, type->is_signed, &bits);
    if (!fits || (type->kind == C_BOOL && bits > 1))
        foreign_reject(to, type, type->kind == C_BOOL ? 171 : 101, value, "");
    foreign_put_integer(type, bits, memory);
}

static void store_real(const struct destination *to, const struct c_type *type,
                       const struct descrip *value, void *memory)
{
    double x;

    if (!tenon_cnv_c_dbl(value, &x) || (type->kind == C_FLOAT && isinf((float)x) && !isinf(x)))
        foreign_reject(to, type, 102, value, "");
    if (type->kind == C_FLOAT)
        memcpy(memory, &(float){(float)x}, sizeof(float));
    else if (type->kind == C_DOUBLE)
        memcpy(memory, &x, sizeof x);
    else
        memcpy(memory, &(long double){x}, sizeof(long double));
}

/* Counts the wide characters of some text, and writes them too unless `memory` is NULL. They are
 * UTF-16 where wchar_t has 16 bits. */
static size_t widen(const struct descrip *text, char *memory)
{
    struct descrip ucs;
    size_t count = 0;

    if (!tenon_cnv_ucs(text, &ucs))
        foreign_raise(128, text);
    for (char *next = StrLoc(UcsBlk(ucs).utf8), *end = next + StrLen(UcsBlk(ucs).utf8);
         next < end;) {
        int c = tenon_utf8_iter(&next);
        bool is_pair = sizeof(wchar_t) == 2 && c > 0xFFFF;
        wchar_t units[] = {is_pair ? 0xD7C0 + (c >> 10) : c, 0xDC00 + (c & 0x3FF)};

        if (memory)
            memcpy(memory + count * sizeof *units, units, (1 + is_pair) * sizeof *units);
        count += 1 + is_pair;
    }
    return count;
}

size_t foreign_text_length(const struct c_type *element, const struct descrip *text)
{
    return element->role == C_WIDE_CHARACTER ? widen(text, NULL)
                                             : (size_t)StrLen(*foreign_bytes_of(text));
}

static struct destination part_of(const struct destination *whole)
{
    struct destination part = *whole;

    tenon_check_stack();
    part.is_argument = part.is_counted = false;
    return part;
}

static void store_array(const struct destination *to, struct c_type *element, size_t count,
                        const struct descrip *value, char *memory)
{
    struct c_type array = {.kind = C_ARRAY, .target = element, .count = count};
    bool is_text = foreign_is_text(value) && (c_is_byte(element) || c_is_text(element));

    if (!is_text && (value->dword != D_List || element->kind == C_VOID))
        foreign_reject(to, &array, c_is_byte(element) ? 110 : 108, value, "");
    if ((is_text ? foreign_text_length(element, value) : (size_t)ListBlk(*value).size) > count)
        foreign_reject(to, &array, 205, value, ", which is too short for this");

    if (!is_text) {
        struct destination part = part_of(to);

        for (word i = 0; i < ListBlk(*value).size; i++)
            foreign_store(&part, element, &ListBlk(*value).slots[i], memory + i * element->size);
    } else if (element->role == C_WIDE_CHARACTER) {
        widen(value, memory);
    } else {
        foreign_copy_string(memory, foreign_bytes_of(value));
    }
}

static void store_member(const struct destination *whole, const struct c_member *member,
                         const struct descrip *value, char *memory)
{
    struct destination part = part_of(whole);

    part.role = "member";
    part.name = member->name;
    if (member->type->size || !ChkNull(*value))
        foreign_store(&part, member->type, value, memory + member->offset);
}

static const struct c_member *member_named(const struct destination *to, const struct c_type *type,
                                           const struct descrip *name)
{
    const struct descrip *bytes = foreign_is_text(name) ? foreign_bytes_of(name) : NULL;
    const struct c_member *member =
        bytes ? c_find_member(type, StrLoc(*bytes), StrLen(*bytes)) : NULL;

    if (!member)
        foreign_reject(to, type, 207, name, ", which has no such member");
    return member;
}

static void copy_struct(const struct destination *to, struct c_type *type,
                        const struct descrip *value, void *memory)
{
    struct c_type pointer = {.kind = C_POINTER, .target = type, .target_is_const = true};
    size_t room;

    memcpy(memory, foreign_to_pointer(to, &pointer, value, &room), type->size);
}

static void store_struct(const struct destination *to, struct c_type *type,
                         const struct descrip *value, char *memory)
{
    bool is_union = type->kind == C_UNION;
    struct tenon_cursor cursor = {0};
    struct descrip name, item;

    if (value->dword == D_Record && !is_union) {
        const struct b_constructor *kind = RecordBlk(*value).constructor;

        for (word i = 0; i < kind->n_fields; i++)
            store_member(to,
                         kind == type->record_type ? &type->members[i]
                                                   : member_named(to, type, &kind->field_names[i]),
                         &RecordBlk(*value).fields[i], memory);
    } else if (value->dword == D_Table) {
        if (is_union && TableBlk(*value).size > 1)
            foreign_reject(to, type, 205, value, ", which takes one member");
        while (tenon_table_next(value, &cursor, &name, &item))
            store_member(to, member_named(to, type, &name), &item, memory);
    } else if (value->dword == D_List) {
        if (ListBlk(*value).size > (is_union ? 1 : type->n_members))
            foreign_reject(to, type, 205, value, ", which has too few members for this");
        for (word i = 0; i < ListBlk(*value).size; i++)
            store_member(to, &type->members[i], &ListBlk(*value).slots[i], memory);
    } else if (is_union && IsString(*value) && (size_t)StrLen(*value) == type->size) {
        memcpy(memory, StrLoc(*value), type->size);
    } else if (value->dword == D_Handle) {
        copy_struct(to, type, value, memory);
    } else {
        foreign_reject(to, type, 127, value, "");
    }
}

void foreign_store(const struct destination *to, struct c_type *type, const struct descrip *value,
                   void *memory)
{
    size_t room;

    if (type->kind == C_INTEGER || type->kind == C_BOOL)
        store_integer(to, type, value, memory);
    else if (c_is_real(type))
        store_real(to, type, value, memory);
    else if (type->kind == C_POINTER)
        memcpy(memory, &(void *){foreign_to_pointer(to, type, value, &room)}, sizeof(void *));
    else if (type->kind == C_ARRAY)
        store_array(to, type->target, type->count, value, memory);
    else
        store_struct(to, type, value, memory);
}

void foreign_store_place(const struct destination *to, const struct place *place,
                         const struct descrip *value)
{
    if (place->is_array)
        store_array(to, place->type, place->count, value, place->address);
    else
        foreign_store(to, place->type, value, place->address);
}

static bool may_point_at(const struct c_type *target, const struct place *place)
{
    bool is_sized = place->room != FOREIGN_UNKNOWN;

    if (target->kind == C_VOID || (place->type->kind == C_VOID && !is_sized))
        return true;
    if (target->kind != C_FUNCTION && place->type->kind != C_FUNCTION &&
        (c_is_byte(target) || (c_is_byte(place->type) && is_sized)))
        return true;
    return c_types_match(target, place->type);
}

static void *pass_pointer(const struct destination *to, const struct c_type *type,
                          const struct descrip *value, size_t *room)
{
    const struct pointer *pointer = foreign_open_pointer(value);

    if (!pointer)
        foreign_reject(to, type, tenon_is_handle(value, &foreign_pointer_type) ? 219 : 123, value,
                       "");

    const struct place *place = &pointer->place;

    if (!may_point_at(type->target, place))
        foreign_reject(to, type, 123, value,
                       tenon_buffprintf(", and this points at %s", c_describe(place->type).text));
    if (place->is_const && !type->target_is_const && type->target->kind != C_FUNCTION)
        foreign_reject(to, type, 123, value, ", which C may write through, and this is read-only");
    if (place->room < type->target->size && !c_is_byte(type->target) && !to->is_counted)
        foreign_reject(to, type, 205, value,
                       tenon_buffprintf(", and this has only %zu bytes", place->room));
    *room = place->room;
    return place->address;
}

static void *pass_callable(const struct destination *to, const struct c_type *type,
                           const struct descrip *value)
{
    const struct foreign_proc *function = foreign_proc_of(value);

    if (!tenon_is_callable(value))
        foreign_reject(to, type, 106, value, "");
    if (function && !c_types_match(type->target, function->signature->type))
        foreign_reject(to, type, 123, value, ", and this has another prototype");
    if (function)
        return function->address;
    if (!to->call)
        foreign_reject(to, type, 123, value, ", which outlasts any call: use a callback");
    return foreign_scoped_callback(type->target, value, to->call);
}

static void *pass_string(const struct c_type *type, const struct descrip *value, size_t *room)
{
    const struct descrip *string = foreign_bytes_of(value);

    *room = StrLen(*string);
    if (type->target->kind == C_VOID && *room > 0 && tenon_in_string_space(StrLoc(*string)))
        return StrLoc(*string);

    char *copy = tenon_alcstr(NULL, StrLen(*string) + 1);

    foreign_copy_string(copy, string);
    copy[StrLen(*string)] = '\0';
    return copy;
}

static void *pass_copy(const struct destination *to, const struct c_type *type,
                       const struct descrip *value, size_t *room)
{
    struct c_type *target = type->target;
    bool is_list = value->dword == D_List;
    struct place copy;

    if (is_list)
        copy = foreign_allocate_array(target, ListBlk(*value).size);
    else if (foreign_is_text(value))
        copy = foreign_allocate_array(target, foreign_text_length(target, value));
    else
        copy = foreign_allocate(target);
    if (is_list && copy.count == 0 && !to->is_counted)
        foreign_reject(to, type, 205, value, ", and this has no elements");
    foreign_store_place(to, &copy, value);
    *room = copy.room;
    return copy.address;
}

void *foreign_to_pointer(const struct destination *to, const struct c_type *type,
                         const struct descrip *value, size_t *room)
{
    const struct c_type *target = type->target;
    bool is_structure =
        value->dword == D_List ||
        (c_has_members(target) && (value->dword == D_Record || value->dword == D_Table));
    struct descrip text;
    bool is_text = c_is_text(target) ? tenon_cnv_str_or_ucs(value, &text)
                                     : c_is_byte(target) && foreign_is_text(value);

    *room = FOREIGN_UNKNOWN;
    if (ChkNull(*value) && type->is_nonnull)
        foreign_reject(to, type, 205, value, ", which must not be NULL");
    if (ChkNull(*value))
        return NULL;
    if (value->dword == D_Handle)
        return pass_pointer(to, type, value, room);
    if (target->kind == C_FUNCTION)
        return pass_callable(to, type, value);

    if (!is_text && !(is_structure && target->size))
        foreign_reject(to, type, c_is_text(target) ? 103 : 123, value,
                       c_stride(target) ? "" : ", whose target has not been defined");
    if (!type->target_is_const && (to->is_argument || !c_is_text(target)))
        foreign_reject(to, type, 123, value,
                       ", which C may write through: pass a buffer, cell or array");
    if (!to->is_traced)
        foreign_reject(to, type, 123, value,
                       ", in memory that cannot keep a copy alive: store a buffer, cell or array");
    if (is_text && c_is_text(target)) {
        const struct descrip *bytes = foreign_bytes_of(&text);

        if (!to->is_counted && StrLen(*bytes) && memchr(StrLoc(*bytes), '\0', StrLen(*bytes)))
            foreign_reject(to, type, 205, value, ", which would end at this string's NUL");
        value = &text;
    }
    return is_text && c_is_byte(target) && type->target_is_const ? pass_string(type, value, room)
                                                                 : pass_copy(to, type, value, room);
}
