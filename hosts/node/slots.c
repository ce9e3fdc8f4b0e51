/* Reads a call's arguments: as slots where it takes C's types, and else as the runtime's values. */
#include "hosts/node/host.h"

/* Stands for a view until no more of the program's getters can run, since one might detach it. */
enum { PENDING_VIEW = -64 };

static bool takes_slot(const struct call *call, const tenon_declared *type)
{
    return !call->needs_lock || type->qualifiers & TENON_PROTOTYPED ||
           (call->is_direct && type->kind >= TENON_KIND_BOOL && type->kind <= TENON_KIND_ARRAY);
}

static void *allocate(struct call *call, size_t size)
{
    void *memory = tenon_direct_allocate(&call->record, size);

    return memory ? memory : throw_no_memory(call->realm);
}

static bool read_text(struct call *call, const struct argument *string, tenon_value *out)
{
    size_t room = room_for_text(call->realm->env, string), length;
    char *text = allocate(call, room);

    if (!text)
        return false;
    *out = !encode(call->realm, string, text, room, &length)
               ? tenon_unfit_slot("a string with a lone surrogate")
           : string->tag == TAG_UNFIT ? tenon_unfit_slot(text)
                                      : tenon_span_slot(length, text);
    return true;
}

static tenon_value read_bigint(napi_env env, napi_value bigint)
{
    int64_t n;
    uint64_t large;
    bool fits = false;

    napi_get_value_bigint_int64(env, bigint, &n, &fits);
    if (fits)
        return tenon_signed_slot(n);
    napi_get_value_bigint_uint64(env, bigint, &large, &fits);
    return fits ? tenon_unsigned_slot(large) : tenon_unfit_slot("a BigInt of more than 64 bits");
}

tenon_value read_scalar(napi_env env, const struct argument *argument, tenon_kind kind)
{
    static const char *const words[] = {
        [TAG_STRING] = "a string",      [TAG_HELD] = "an object of another type",
        [TAG_BYTES] = "a Buffer",       [TAG_TYPED_ARRAY] = "a typed array",
        [TAG_LIST] = "an array",        [TAG_SET] = "a Set",
        [TAG_TABLE] = "an object",      [TAG_FUNCTION] = "a function",
        [TAG_ITERATOR] = "an iterator", [TAG_UNFIT] = "an object"};

    switch (argument->tag) {
    case TAG_NUMBER:
        return read_number(kind, argument->number);
    case TAG_ABSENT:
        return tenon_null();
    case TAG_FALSE:
    case TAG_TRUE:
        return tenon_boolean_for(kind, argument->tag == TAG_TRUE);
    case TAG_BIGINT:
        return read_bigint(env, argument->value);
    default:
        return tenon_unfit_slot(words[argument->tag]);
    }
}

/* An array whose elements are not all numbers. They may be BigInts or booleans. */
static bool pack(struct call *call, napi_value parts, uint32_t count, tenon_kind kind,
                 tenon_value *out)
{
    size_t size = tenon_size_of_kind(kind);
    char *elements = allocate(call, count * size);
    struct argument part;

    *out = tenon_span_slot(count * size, elements);
    for (uint32_t i = 0; elements && i < count; i++) {
        if (napi_get_element(call->realm->env, parts, i, &part.value) != napi_ok ||
            !describe(call->realm, part.value, &part))
            return false;

        tenon_value element = read_scalar(call->realm->env, &part, kind);

        if (!tenon_fit_number(kind, &element)) {
            *out = tenon_unfit_slot("an array that holds something else");
            break;
        }
        tenon_pack(kind, element, elements + i * size);
    }
    return elements != NULL;
}

static tenon_value defer_view(napi_value view, enum tag tag)
{
    return tenon_slot(PENDING_VIEW - (tag == TAG_BYTES), (intptr_t)view);
}

static bool read_list(struct call *call, napi_value list, const tenon_declared *type,
                      tenon_value *out)
{
    napi_value parts = parts_of(call->realm, list);
    uint32_t count;

    if (parts && napi_get_array_length(call->realm->env, parts, &count) == napi_ok)
        return pack(call, parts, count, type->element, out);
    *out = defer_view(parts, TAG_TYPED_ARRAY);
    return parts != NULL;
}

/* A plugin's own function is announced as what it holds. */
static bool is_function(napi_env env, const struct argument *argument)
{
    napi_valuetype type = napi_undefined;

    if (argument->tag == TAG_HELD)
        napi_typeof(env, argument->value, &type);
    return argument->tag == TAG_FUNCTION || type == napi_function;
}

static bool read_slot(struct call *call, const struct argument *argument,
                      const tenon_declared *type, tenon_value *out)
{
    const struct held *held = address_in(argument->tag == TAG_HELD ? argument->number : 0);

    if (argument->tag == TAG_UNFIT ||
        (argument->tag == TAG_STRING && type->kind != TENON_KIND_ARRAY))
        return read_text(call, argument, out);
    if (argument->tag == TAG_LIST && type->kind == TENON_KIND_ARRAY &&
        !(type->qualifiers & TENON_WRITTEN))
        return read_list(call, argument->value, type, out);
    if (type->qualifiers & TENON_PROTOTYPED && is_function(call->realm->env, argument))
        return lend_function(call, argument->value, out);
    if (held && held->counted) {
        *out = tenon_handle_slot(held->counted);
        return !call->outlives_arguments || borrow_handle(call, held->counted);
    }
    if ((argument->tag == TAG_BYTES || argument->tag == TAG_TYPED_ARRAY) &&
        (type->kind == TENON_KIND_ARRAY || takes_text(type->kind)))
        *out = defer_view(argument->value, argument->tag);
    else
        *out = read_scalar(call->realm->env, argument, type->kind);
    return true;
}

static bool resolve_view(struct call *call, const tenon_declared *type, tenon_value *slot)
{
    struct argument argument = {(napi_value)slot->vword.sptr, 0,
                                slot->dword == PENDING_VIEW ? TAG_TYPED_ARRAY : TAG_BYTES};
    struct view view;
    const char *unfit = read_view(call->realm->env, &argument, &view);

    if (!unfit && type->kind != TENON_KIND_ARRAY && type->kind != TENON_KIND_BYTES &&
        view.array.stride > 1)
        unfit = "a typed array";
    if (!unfit && type->kind == TENON_KIND_TEXT && !tenon_is_utf8(view.array.data, view.size))
        unfit = "bytes that are not UTF-8";
    *slot = unfit ? tenon_unfit_slot(unfit)
            : type->kind == TENON_KIND_ARRAY
                ? tenon_direct_array(&call->record, type, &view.array)
                : tenon_span_slot(view.size, view.size ? view.array.data : "");
    if (call->buffers == BORROW || slot->dword <= 0 || slot->vword.sptr != view.array.data)
        return true;
    return borrow_view(call, argument.value, &view, type->qualifiers & TENON_WRITTEN, slot);
}

static const tenon_declared *type_at(const struct call *call, int position)
{
    static const tenon_declared undeclared;

    return call->signature && position < call->signature->function->n_parameters
               ? &call->signature->parameters[position]
               : &undeclared;
}

static bool read_argument(struct call *call, const struct argument *argument, int position,
                          tenon_value *out)
{
    const tenon_declared *type = type_at(call, position);

    if (takes_slot(call, type))
        return read_slot(call, argument, type, out);
    if (read_value(call->realm, argument, type->kind, out))
        return true;
    tenon_blame_argument(call->signature, position);
    return throw_latest(call->realm);
}

bool read_arguments(struct call *call, napi_callback_info info, tenon_value *args, int argc)
{
    struct realm *realm = call->realm;
    struct argument announced[MOST_ANNOUNCED], other;
    napi_value values[argc + 1];

    for (int i = 0; i < argc && i < MOST_ANNOUNCED; i++)
        announced[i] = (struct argument){NULL, realm->wire->numbers[i], realm->wire->tags[i]};
    napi_get_cb_info(realm->env, info, &(size_t){argc}, values, NULL, NULL);
    for (int i = 0; i < argc; i++) {
        struct argument *argument = i < MOST_ANNOUNCED ? &announced[i] : &other;

        argument->value = values[i];
        if ((i >= MOST_ANNOUNCED && !describe(realm, values[i], argument)) ||
            !read_argument(call, argument, i, &args[i]))
            return false;
    }
    if (call->needs_lock && has_callbacks(realm))
        call->buffers = COPY;
    for (int i = 0; i < argc; i++)
        if (args[i].dword <= PENDING_VIEW && !resolve_view(call, type_at(call, i), &args[i]))
            return false;
    return true;
}
