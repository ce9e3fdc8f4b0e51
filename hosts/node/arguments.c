/* Converts JavaScript's values for the runtime. */
#include "hosts/node/host.h"

/* A helper that looks at the program's objects may run its getters and traps. */
static napi_value look_at(struct realm *realm, enum helper helper, size_t count,
                          const napi_value *values)
{
    tenon_parked *parked = tenon_pause();
    napi_value result = call_helper(realm, helper, count, values);
    double number = realm->wire->numbers[0];
    uint8_t tag = realm->wire->tags[0];

    tenon_unpause(parked);
    realm->wire->numbers[0] = number;
    realm->wire->tags[0] = tag;
    return result;
}

bool describe(struct realm *realm, napi_value value, struct argument *out)
{
    napi_env env = realm->env;
    napi_valuetype type = napi_object;
    bool truth = false;
    size_t length = 0;

    *out = (struct argument){value, 0, TAG_ABSENT};
    napi_typeof(env, value, &type);
    switch (type) {
    case napi_undefined:
    case napi_null:
        return true;
    case napi_boolean:
        napi_get_value_bool(env, value, &truth);
        out->tag = truth ? TAG_TRUE : TAG_FALSE;
        return true;
    case napi_number:
        out->tag = TAG_NUMBER;
        return !napi_get_value_double(env, value, &out->number);
    case napi_string:
        napi_get_value_string_utf16(env, value, NULL, 0, &length);
        *out = (struct argument){value, (double)length, TAG_STRING};
        return true;
    default:
        out->value = look_at(realm, HELPER_put, COUNTED(make_number(env, 0), value));
        out->number = realm->wire->numbers[0];
        out->tag = realm->wire->tags[0];
        return out->value != NULL;
    }
}

napi_value parts_of(struct realm *realm, napi_value container)
{
    return look_at(realm, HELPER_partsOf, 1, &container);
}

/* Asking for the exact size takes a pass of its own, which is worth it only to save much memory. */
size_t room_for_text(napi_env env, const struct argument *string)
{
    enum { MOST_TO_GUESS = 1 << 16 };
    size_t length = (size_t)string->number;

    if (length <= MOST_TO_GUESS)
        return MOST_BYTES_IN_CHARACTER * length + 1;
    napi_get_value_string_utf8(env, string->value, NULL, 0, &length);
    return length + 1;
}

static bool has_replacement_character(const char *text, size_t length)
{
    for (const char *at = text; (at = memchr(at, 0xEF, length - (at - text))); at++)
        if (memcmp(at, "\xEF\xBF\xBD", 3) == 0)
            return true;
    return false;
}

bool encode(struct realm *realm, const struct argument *string, char *text, size_t room,
            size_t *length)
{
    bool is_well_formed = false;

    *length = 0;
    napi_get_value_string_utf8(realm->env, string->value, text, room, length);
    if ((double)*length == string->number || !has_replacement_character(text, *length))
        return true;
    napi_get_value_bool(realm->env, HELP(realm, isWellFormed, string->value), &is_well_formed);
    return is_well_formed;
}

const char *read_view(napi_env env, const struct argument *argument, struct view *view)
{
    static const tenon_kind kinds[] = {
        [napi_int8_array] = TENON_KIND_INT8,           [napi_uint8_array] = TENON_KIND_UINT8,
        [napi_uint8_clamped_array] = TENON_KIND_UINT8, [napi_int16_array] = TENON_KIND_INT16,
        [napi_uint16_array] = TENON_KIND_UINT16,       [napi_int32_array] = TENON_KIND_INT32,
        [napi_uint32_array] = TENON_KIND_UINT32,       [napi_float32_array] = TENON_KIND_FLOAT,
        [napi_float64_array] = TENON_KIND_DOUBLE,      [napi_bigint64_array] = TENON_KIND_INT64,
        [napi_biguint64_array] = TENON_KIND_UINT64};
    napi_typedarray_type type = (napi_typedarray_type)(sizeof kinds / sizeof *kinds);
    tenon_array *array = &view->array;
    napi_value buffer = NULL;
    bool is_unshared = true, is_detached = false;

    *array = (tenon_array){.is_writable = true};
    napi_get_typedarray_info(env, argument->value, &type, &array->count, &array->data, &buffer,
                             NULL);
    if ((size_t)type >= sizeof kinds / sizeof *kinds)
        return "a typed array of that type";
    array->element = argument->tag == TAG_BYTES ? TENON_KIND_ANY : kinds[type];
    array->stride = (ptrdiff_t)tenon_size_of_kind(kinds[type]);
    view->size = array->count * array->stride;
    napi_is_arraybuffer(env, buffer, &is_unshared);
    view->is_shared = !is_unshared;
    if (view->size == 0)
        napi_is_detached_arraybuffer(env, buffer, &is_detached);
    return is_detached ? "a detached buffer" : NULL;
}

/* A container is named by the handle that it had when it was first met. */
struct copier {
    tenon_copier pairs;
    struct realm *realm;
    napi_value outermost, names; /* The second is a Map, made when another container is met. */
};

static bool read_string(struct realm *realm, const struct argument *string, tenon_kind kind,
                        tenon_value *out)
{
    char few[256];
    size_t room = room_for_text(realm->env, string), length;
    char *text = room <= sizeof few ? few : malloc(room);
    bool is_read = !text ? throw_no_memory(realm) != NULL
                   : encode(realm, string, text, room, &length)
                       ? tenon_text_for(kind, text, length, out)
                       : tenon_refuse_value("a string with a lone surrogate");

    if (text != few)
        free(text);
    return is_read;
}

static bool read_bigint(struct realm *realm, napi_value bigint, tenon_value *out)
{
    struct argument digits;
    int64_t n;
    bool fits = false;

    napi_get_value_bigint_int64(realm->env, bigint, &n, &fits);
    *out = tenon_signed_slot(fits ? n : 0);
    return fits || (!napi_coerce_to_string(realm->env, bigint, &bigint) &&
                    describe(realm, bigint, &digits) &&
                    read_string(realm, &digits, TENON_KIND_STRING, out) &&
                    tenon_from_digits(out->vword.sptr, out->dword, 10, out));
}

static napi_value first_name(struct copier *copier, napi_value container)
{
    napi_env env = copier->realm->env;
    napi_value name = HELP(copier->realm, firstName, copier->names, container,
                           make_number(env, number_for(container)));
    double number;

    return napi_get_value_double(env, name, &number) == napi_ok ? address_in(number) : NULL;
}

static bool read_container(struct copier *copier, napi_value container, tenon_type type,
                           tenon_value *out)
{
    if (!copier->outermost) {
        copier->outermost = container;
    } else {
        if (!copier->names) {
            copier->names = HELP(copier->realm, newCollection, make_number(copier->realm->env, 1));
            first_name(copier, copier->outermost);
        }
        if (!(container = first_name(copier, container)))
            return false;
    }
    return tenon_copied_in(&copier->pairs, container, out) ||
           tenon_copy_in(&copier->pairs, container, type, 0, out);
}

/* Bytes are a string. Any other typed array is a list of its numbers. */
static bool read_elements(struct copier *copier, const struct argument *argument, tenon_kind kind,
                          tenon_value *out)
{
    struct view view;
    const char *unfit = read_view(copier->realm->env, argument, &view);

    if (unfit)
        return tenon_refuse_value(unfit);
    if (argument->tag == TAG_BYTES ||
        (view.array.element == TENON_KIND_UINT8 && kind != TENON_KIND_LIST))
        return tenon_bytes_for(kind, view.size ? view.array.data : "", view.size, out);
    return read_container(copier, argument->value, TENON_LIST, out);
}

static bool refuse(napi_env env, napi_value words)
{
    char what[128] = "";

    napi_get_value_string_utf8(env, words, what, sizeof what, NULL);
    return tenon_refuse_value(what);
}

static bool read_part(struct copier *copier, const struct argument *argument, tenon_kind kind,
                      tenon_value *out)
{
    switch (argument->tag) {
    case TAG_NUMBER:
        *out = read_number(kind, argument->number);
        return true;
    case TAG_ABSENT:
        *out = tenon_null();
        return true;
    case TAG_FALSE:
    case TAG_TRUE:
        *out = tenon_boolean_for(kind, argument->tag == TAG_TRUE);
        return true;
    case TAG_STRING:
        return read_string(copier->realm, argument, kind, out);
    case TAG_BIGINT:
        return read_bigint(copier->realm, argument->value, out);
    case TAG_HELD:
        return value_of_held(address_in(argument->number), out);
    case TAG_BYTES:
    case TAG_TYPED_ARRAY:
        return read_elements(copier, argument, kind, out);
    case TAG_LIST:
        return read_container(copier, argument->value, TENON_LIST, out);
    case TAG_SET:
        return read_container(copier, argument->value, TENON_SET, out);
    case TAG_TABLE:
        return read_container(copier, argument->value, TENON_TABLE, out);
    case TAG_FUNCTION:
        return wrap_function(copier->realm, argument->value, out);
    case TAG_ITERATOR:
        return tenon_refuse_value("an iterator");
    default:
        return refuse(copier->realm->env, argument->value);
    }
}

static bool put_parts(struct copier *copier, napi_value parts)
{
    napi_env env = copier->realm->env;
    struct argument part = {parts, 0, TAG_TYPED_ARRAY};
    struct view numbers = {.size = 0};
    uint32_t count = 0;
    tenon_value value = tenon_null();

    if (napi_get_array_length(env, parts, &count) != napi_ok)
        read_view(env, &part, &numbers);
    for (size_t i = 0; i < numbers.array.count; i++) {
        value = read_number(TENON_KIND_ANY, ((const double *)numbers.array.data)[i]);
        if (!tenon_put(&copier->pairs, &value))
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        if (napi_get_element(env, parts, i, &part.value) != napi_ok ||
            !describe(copier->realm, part.value, &part) ||
            !read_part(copier, &part, TENON_KIND_ANY, &value) || !tenon_put(&copier->pairs, &value))
            return false;
    return tenon_flush(&copier->pairs);
}

bool read_value(struct realm *realm, const struct argument *argument, tenon_kind kind,
                tenon_value *out)
{
    struct copier copier;

    tenon_begin_copy(&copier.pairs);
    copier.realm = realm;
    copier.outermost = copier.names = NULL;

    bool is_read = read_part(&copier, argument, kind, out);

    for (napi_value container, parts;
         is_read && copier.outermost && (container = tenon_next_container(&copier.pairs));)
        is_read = (parts = parts_of(realm, container)) && put_parts(&copier, parts);
    return is_read;
}
