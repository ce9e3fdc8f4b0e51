/* Decides what address C is given for a value. C never gets one through which it could change a
 * string, nor one of a copy whose changes the caller would expect to see. */
#include "plugins/ffi/call.h"
#include "plugins/ffi/callback.h"
#include "plugins/ffi/convert.h"
#include "plugins/ffi/pointer.h"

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
    return foreign_lend_callback(type->target, value, to->call);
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
