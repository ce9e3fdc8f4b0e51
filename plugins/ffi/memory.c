/* The operations that make Pointers. */
#include "plugins/ffi/convert.h"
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
