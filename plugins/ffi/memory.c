/* The operations that make Pointers, and read and write through them. */
#include "plugins/ffi/convert.h"
#include "plugins/ffi/declarations.h"
#include "plugins/ffi/operations.h"
#include "plugins/ffi/pointer.h"
#include "plugins/ffi/symbols.h"

size_t foreign_expect_count(const struct descrip *value)
{
    word count;

    if (!tenon_cnv_ec_int(value, &count))
        foreign_raise(101, value);
    if (count < 0)
        foreign_raise(205, value);
    return count;
}

/* `value` is null for zeros. */
static bool give_filled(struct place place, const struct descrip *value, dptr out)
{
    struct destination to = {"the value", .is_traced = true};

    if (!ChkNull(*value))
        foreign_store_place(&to, &place, value);
    foreign_new_pointer(&place, NULL, out);
    return true;
}

static bool give_array(struct c_type *element, const struct descrip *contents, dptr out)
{
    size_t count;

    if (contents->dword == D_List) {
        count = ListBlk(*contents).size;
    } else if (foreign_is_text(contents)) {
        count = foreign_text_length(element, contents);
    } else {
        count = foreign_expect_count(contents);
        contents = &tenon_nulldesc;
    }
    return give_filled(foreign_allocate_array(element, count), contents, out);
}

bool foreign_op_buffer(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    return give_array(foreign_type_named("unsigned char"), &args[0], out);
}

bool foreign_op_array(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    return give_array(foreign_type(&args[0])->type, &args[1], out);
}

bool foreign_op_cell(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    return give_filled(foreign_allocate(foreign_type(&args[0])->type), &args[1], out);
}

bool foreign_op_size_of(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    const struct c_type *type = foreign_type(&args[0])->type;

    foreign_require_size(type);
    MakeInt(type->size, out);
    return true;
}

/* Either sign, since C writes such constants both ways: (void *)-1. */
bool foreign_op_pointer(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    struct c_type *type = foreign_type_named("void *");
    uint64_t bits;

    if (!tenon_narrow_integer(args, sizeof(void *), IsCInteger(*args), &bits))
        tenon_throw();
    foreign_load(type, &(void *){(void *)(uword)bits}, out);
    return true;
}

bool foreign_op_variable(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    const struct c_unit *unit = foreign_declarations(&args[1], C_ONE_VARIABLE);
    struct foreign_library library;
    struct platform_symbol symbol;

    if (!unit || !foreign_open_library(&args[0], &library) ||
        !foreign_find_symbol(&library, unit->declarations, &symbol))
        return false;

    struct c_type *type = unit->declarations->type;
    size_t size = type->size ? type->size : symbol.size;
    struct place place = {symbol.address, .room = size ? size : FOREIGN_UNKNOWN,
                          .is_const = unit->declarations->is_const || symbol.is_read_only};

    if (type->kind == C_ARRAY && size)
        foreign_retype_as_array(&place, type->target, size / type->target->size);
    else
        foreign_retype(&place, type);
    foreign_new_pointer(&place, NULL, out);
    return true;
}

/* The place that the arguments after `self` lead to. */
static struct place follow(const struct descrip *args, int count)
{
    struct place place = foreign_expect_pointer(args)->place;

    foreign_follow(&place, args + 1, count - 1);
    return place;
}

static void load_text(const struct place *place, dptr out)
{
    size_t limit = place->room;

    if (limit != FOREIGN_UNKNOWN && place->type->role == C_WIDE_CHARACTER)
        limit /= place->type->size;
    foreign_load_text(place->type, limit, place->address, out);
}

bool foreign_op_Pointer_get(const struct descrip *args, int argc, dptr out)
{
    struct place place = follow(args, argc);

    if (place.is_array && c_is_text(place.type)) {
        load_text(&place, out);
        return true;
    }
    foreign_size_of(&place);
    if (place.is_array)
        foreign_load_array(place.type, place.count, place.address, out);
    else
        foreign_load(place.type, place.address, out);
    return true;
}

/* The value is built elsewhere first, so that an error leaves the place as it was. */
bool foreign_op_Pointer_set(const struct descrip *args, int argc, dptr out)
{
    if (argc < 2)
        foreign_raise(169, NULL);

    struct place place = follow(args, argc - 1), draft = place;
    struct destination to = {"the place", .is_traced = place.is_traced};
    size_t size = foreign_size_of(&place);
    union scalar scalar = {0};

    foreign_require_writable(&place);
    if (size <= sizeof scalar.bits)
        draft.address = (char *)&scalar;
    else
        draft.address = foreign_allocate_array(place.type, size / c_stride(place.type)).address;
    foreign_store_place(&to, &draft, &args[argc - 1]);
    memcpy(place.address, draft.address, size);
    *out = *args;
    return true;
}

bool foreign_op_Pointer_at(const struct descrip *args, int argc, dptr out)
{
    struct place place = follow(args, argc);

    foreign_new_pointer(&place, foreign_expect_pointer(args)->owner, out);
    return true;
}

bool foreign_op_Pointer_cast(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    const struct pointer *pointer = foreign_expect_pointer(args);
    const struct c_declaration *target = foreign_type(&args[1]);
    struct place place = pointer->place;

    if (ChkNull(args[2]))
        foreign_retype(&place, target->type);
    else
        foreign_retype_as_array(&place, target->type, foreign_expect_count(&args[2]));
    place.is_const |= target->is_const;
    foreign_new_pointer(&place, pointer->owner, out);
    return true;
}

bool foreign_op_Pointer_read(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    const struct place *place = &foreign_expect_pointer(args)->place;
    size_t size = ChkNull(args[1]) ? place->room : foreign_expect_count(&args[1]);

    if (size == FOREIGN_UNKNOWN)
        foreign_refuse(args, "its size is not known: say how many bytes to read");
    foreign_require_room(place, size);
    tenon_bytes2string(place->address, (word)size, out);
    return true;
}

bool foreign_op_Pointer_write(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    const struct place *place = &foreign_expect_pointer(args)->place;
    struct descrip bytes;

    if (!tenon_cnv_str(&args[1], &bytes))
        foreign_raise(103, &args[1]);
    foreign_require_writable(place);
    foreign_require_room(place, StrLen(bytes));
    foreign_copy_string(place->address, &bytes);
    *out = *args;
    return true;
}

bool foreign_op_Pointer_string(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    load_text(&foreign_expect_pointer(args)->place, out);
    return true;
}

bool foreign_op_Pointer_size(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    size_t room = foreign_expect_pointer(args)->place.room;

    if (room == FOREIGN_UNKNOWN) {
        LitWhy("The size of memory from C is not known");
        return false;
    }
    tenon_give_unsigned(out, room);
    return true;
}

bool foreign_op_Pointer_address(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    tenon_give_unsigned(out, (uword)foreign_expect_pointer(args)->place.address);
    return true;
}

bool foreign_op_Pointer_release_with(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    struct pointer *owner = foreign_expect_pointer(args)->owner;

    foreign_expect_release(&args[1]);
    foreign_set_release(owner, &args[1]);
    *out = *args;
    return true;
}
