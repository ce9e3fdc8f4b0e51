/* Makes and reads values for a host. */
#include "runtime/call/errors.h"
#include "runtime/call/lock.h"
#include "runtime/host/nesting.h"
#include "runtime/values/image.h"
#include "runtime/values/numerals.h"
#include "runtime/values/text.h"

/* The operands of any one of these functions, on their way through host_run(). */
struct request {
    const char *bytes;
    size_t size;
    int radix;
    tenon_type type;
    struct descrip value, key, item;
};

static bool produce(void (*body)(void *), struct request *request, tenon_value *out)
{
    if (!host_run(body, request))
        return false;
    tenon_copy(out, &request->value);
    return true;
}

static void check_radix(int radix)
{
    struct descrip offender = tenon_from_integer(radix);

    if (radix < 2 || radix > 36)
        tenon_raise(205, &offender);
}

static void copy_bytes(void *data)
{
    struct request *request = data;

    tenon_bytes2string(request->size ? request->bytes : "", (word)request->size, &request->value);
}

bool tenon_from_bytes(const char *bytes, size_t length, tenon_value *out)
{
    /* Hosts come here for every string, so one that the heap has room for needs no guard. */
    if (is_inside_by_bias() && length > 0 &&
        length <= (size_t)(tenon_string_run.end - tenon_string_run.next) && bytes) {
        tenon_bytes2string(bytes, (word)length, out);
        return true;
    }
    return produce(copy_bytes, &(struct request){.bytes = bytes, .size = length}, out);
}

static void decode_utf8(void *data)
{
    struct request *request = data;

    copy_bytes(request);
    if (!tenon_cnv_ucs(&request->value, &request->value))
        tenon_raise(128, &request->value);
}

bool tenon_from_utf8(const char *bytes, size_t length, tenon_value *out)
{
    return produce(decode_utf8, &(struct request){.bytes = bytes, .size = length}, out);
}

static void parse_digits(void *data)
{
    struct request *request = data;
    bool negative = request->size > 0 && request->bytes[0] == '-';

    check_radix(request->radix);
    if (!tenon_parse_digits(request->bytes + negative, (word)request->size - negative,
                            request->radix, negative, &request->value)) {
        copy_bytes(request);
        tenon_raise(101, &request->value);
    }
}

bool tenon_from_digits(const char *digits, size_t length, int radix, tenon_value *out)
{
    return produce(parse_digits, &(struct request){.bytes = digits, .size = length, .radix = radix},
                   out);
}

static void format_digits(void *data)
{
    struct request *request = data;

    check_radix(request->radix);
    if (!IsInteger(request->value))
        tenon_raise(101, &request->value);
    tenon_format_integer(&request->value, request->radix, &request->value);
}

bool tenon_to_digits(tenon_value integer, int radix, tenon_value *out)
{
    return produce(format_digits, &(struct request){.value = integer, .radix = radix}, out);
}

static void convert_to_text(void *data)
{
    struct request *request = data;

    if (!tenon_cnv_str_or_ucs(&request->value, &request->value))
        tenon_raise(129, &request->value);
}

bool tenon_to_text(tenon_value value, tenon_value *out)
{
    return produce(convert_to_text, &(struct request){.value = value}, out);
}

bool host_spell(dptr value)
{
    /* A cset's members are code points, even when they would all fit in bytes. */
    return (value->dword != D_Cset || tenon_cnv_ucs(value, value)) && tenon_cnv_str(value, value);
}

static void spell(void *data)
{
    struct request *request = data;

    if (!host_spell(&request->value))
        tenon_raise(129, &request->value);
}

const char *tenon_spelling_of(tenon_value value, size_t *length)
{
    if (!tenon_is_text(&value) && !produce(spell, &(struct request){.value = value}, &value))
        return NULL;
    return tenon_bytes_of(value, length);
}

static void make_image(void *data)
{
    struct request *request = data;

    tenon_image(&request->value, &request->value);
}

bool tenon_to_image(tenon_value value, tenon_value *out)
{
    return produce(make_image, &(struct request){.value = value}, out);
}

static void create_structure(void *data)
{
    struct request *request = data;

    host_create_structure(request->type, request->size, &request->value);
}

bool tenon_new_structure(tenon_type type, size_t room, tenon_value *out)
{
    return produce(create_structure, &(struct request){.type = type, .size = room}, out);
}

static void add_item(void *data)
{
    const struct request *request = data;

    if (request->value.dword == D_Set)
        tenon_set_insert(&request->value, &request->item);
    else
        tenon_list_put(&request->value, &request->item);
}

bool tenon_add(tenon_value structure, tenon_value value)
{
    /* The same for every element. Only a string that is outside the heap has to be copied. */
    if (is_inside_by_bias() && structure.dword == D_List &&
        ListBlk(structure).size < ListBlk(structure).room &&
        (!IsString(value) || tenon_in_string_space(StrLoc(value)))) {
        tenon_list_put(&structure, &value);
        return true;
    }
    return host_run(add_item, &(struct request){.value = structure, .item = value});
}

static void store_item(void *data)
{
    const struct request *request = data;

    tenon_table_insert(&request->value, &request->key, &request->item, true);
}

bool tenon_store(tenon_value table, tenon_value key, tenon_value value)
{
    return host_run(store_item, &(struct request){.value = table, .key = key, .item = value});
}

const char *tenon_bytes_of(tenon_value value, size_t *length)
{
    if (!tenon_is_text(&value))
        return NULL;

    const struct descrip *bytes = tenon_text_bytes(&value);

    *length = (size_t)StrLen(*bytes);
    return *length > 0 ? StrLoc(*bytes) : "";
}

const tenon_function *tenon_function_of(tenon_value value)
{
    return value.dword == D_Proc ? ProcBlk(value).function : NULL;
}

const tenon_value *tenon_elements_of(tenon_value value, size_t *count)
{
    _Static_assert(offsetof(struct tenon_list_head, size) == offsetof(struct b_list, size) &&
                       offsetof(struct tenon_list_head, slots) == offsetof(struct b_list, slots),
                   "tenon.h knows how a list starts");

    if (value.dword == D_List)
        return tenon_list_elements(value, count);
    return tenon_field_names_of(value, count) ? RecordBlk(value).fields : NULL;
}

const tenon_value *tenon_field_names_of(tenon_value value, size_t *count)
{
    if (value.dword != D_Record)
        return NULL;
    *count = (size_t)RecordBlk(value).constructor->n_fields;
    return RecordBlk(value).constructor->field_names;
}

size_t tenon_size_of(tenon_value value)
{
    if (value.dword == D_List)
        return (size_t)ListBlk(value).size;
    return value.dword == D_Set || value.dword == D_Table ? (size_t)SetBlk(value).size : 0;
}

bool tenon_next_member(tenon_value structure, tenon_walk *walk, tenon_value *key,
                       tenon_value *value)
{
    struct tenon_cursor cursor = {walk->position[0], walk->position[1], walk->position[2]};
    bool found;

    if ((structure.dword != D_Set && structure.dword != D_Table) || !tenon_enter())
        return false;
    found = structure.dword == D_Set ? tenon_set_next(&structure, &cursor, key)
                                     : tenon_table_next(&structure, &cursor, key, value);
    tenon_leave();
    *walk = (tenon_walk){{cursor.index, cursor.order, cursor.end}};
    return found;
}

bool tenon_next_part(tenon_value structure, tenon_walk *walk, tenon_value *key, tenon_value *value)
{
    size_t count, index = (size_t)walk->position[0];
    const tenon_value *elements = tenon_elements_of(structure, &count);

    if (!elements) {
        *value = tenon_yes();
        return tenon_next_member(structure, walk, key, value);
    }
    if (index >= count)
        return false;
    walk->position[0]++;
    *key = structure.dword == D_List ? tenon_from_integer(walk->position[0])
                                     : RecordBlk(structure).constructor->field_names[index];
    tenon_copy(value, &elements[index]);
    return true;
}

static void refuse_row(void *data)
{
    const tenon_function *function = data;

    host_refuse(205, "%s: a result does not have the %d columns that are declared", function->name,
                function->n_columns);
}

const tenon_value *tenon_columns_of(const tenon_function *function, tenon_value result)
{
    size_t count;
    const tenon_value *columns = tenon_elements_of(result, &count);

    if (TENON_LIKELY(columns && count == (size_t)function->n_columns))
        return columns;
    host_run(refuse_row, (void *)function);
    return NULL;
}
