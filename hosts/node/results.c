/* Converts the runtime's values, and the slots that direct calls give, for JavaScript. */
#include "hosts/node/host.h"

napi_value make_number(napi_env env, double x)
{
    napi_value number = NULL;

    napi_create_double(env, x, &number);
    return number;
}

napi_value make_name(napi_env env, const char *name)
{
    napi_value string = NULL;

    napi_create_string_utf8(env, name, NAPI_AUTO_LENGTH, &string);
    return string;
}

static napi_value make_buffer(struct realm *realm, const char *bytes, size_t size)
{
    napi_value buffer;

    return napi_create_buffer_copy(realm->env, size, size ? bytes : "", NULL, &buffer) == napi_ok
               ? buffer
               : throw_no_memory(realm);
}

static bool is_ascii(const char *bytes, size_t size)
{
    unsigned char all = 0;

    for (size_t i = 0; i < size; i++)
        all |= (unsigned char)bytes[i];
    return all < 0x80;
}

/* Bytes that are not UTF-8 stay bytes, unless they were declared to be text. */
static napi_value make_string(struct realm *realm, const char *bytes, size_t size,
                              tenon_content content)
{
    if (content == TENON_BYTES)
        return make_buffer(realm, bytes, size);

    bool is_plain = is_ascii(bytes, size);
    napi_value string;

    if (!is_plain && !tenon_is_utf8(bytes, (intptr_t)size))
        return content == TENON_UNDECLARED
                   ? make_buffer(realm, bytes, size)
                   : throw_message(realm, TENON_WRONG_VALUE,
                                   "what the plugin declares as text is not valid UTF-8");
    if ((is_plain ? napi_create_string_latin1 : napi_create_string_utf8)(
            realm->env, size ? bytes : "", size, &string) != napi_ok)
        return throw_message(realm, TENON_OVERFLOW, "a result is too long for a string");
    return string;
}

/* NULL, with no exception, for any other value. */
static napi_value make_scalar(napi_env env, tenon_value value)
{
    napi_value made = NULL;
    double number;

    if (is_number(value, &number))
        napi_create_double(env, number, &made);
    else if (value.dword == TENON_INTEGER)
        napi_create_bigint_int64(env, value.vword.integer, &made);
    else if (value.dword == TENON_UNSIGNED)
        napi_create_bigint_uint64(env, (uint64_t)value.vword.integer, &made);
    else if (value.dword == TENON_YES || tenon_is_false(value))
        napi_get_boolean(env, value.dword == TENON_YES, &made);
    else if (value.dword == TENON_NULL)
        napi_get_null(env, &made);
    return made;
}

struct copier {
    tenon_copier pairs;
    struct realm *realm;
    tenon_content content;
};

static napi_value make_container(struct copier *copier, tenon_value structure)
{
    napi_env env = copier->realm->env;
    napi_value container = tenon_copied_out(&copier->pairs, structure);

    if (container)
        return container;
    if (structure.dword == TENON_LIST)
        napi_create_array(env, &container);
    else if (structure.dword == TENON_RECORD)
        napi_create_object(env, &container);
    else
        container =
            HELP(copier->realm, newCollection, make_number(env, structure.dword == TENON_TABLE));
    return !container || tenon_copy_out(&copier->pairs, structure, container)
               ? container
               : throw_latest(copier->realm);
}

static napi_value make_part(struct copier *copier, tenon_value value, tenon_content content)
{
    struct realm *realm = copier->realm;
    const char *text;
    size_t size;

    switch (tenon_type_of(value)) {
    case TENON_STRING:
        return make_string(realm, value.vword.sptr, (size_t)value.dword,
                           tenon_content_of(value, content));
    case TENON_UCS:
    case TENON_CSET:
        return (text = tenon_spelling_of(value, &size)) ? make_string(realm, text, size, content)
                                                        : throw_latest(realm);
    case TENON_LARGE_INTEGER:
        return tenon_to_digits(value, 16, &value)
                   ? HELP(realm, bigintOf,
                          make_string(realm, value.vword.sptr, (size_t)value.dword, TENON_TEXT))
                   : throw_latest(realm);
    default:
        if (value.dword >= TENON_REAL || value.dword == TENON_UNSIGNED)
            return make_scalar(realm->env, value);
        return tenon_is_structure(value) ? make_container(copier, value)
                                         : make_reference(realm, value);
    }
}

/* Parts go to a script as arguments, which is many times as fast as storing each from here. */
static bool fill(struct copier *copier, napi_value container)
{
    enum { MOST_AT_ONCE = 128 };
    tenon_value structure = copier->pairs.structure, key, value;
    napi_value parts[1 + MOST_AT_ONCE] = {container};
    size_t count = 1;

    for (tenon_walk walk = {{0}}; tenon_next_part(structure, &walk, &key, &value);) {
        if (structure.dword != TENON_LIST &&
            !(parts[count++] = make_part(
                  copier, key, structure.dword == TENON_RECORD ? TENON_TEXT : copier->content)))
            return false;
        if (structure.dword != TENON_SET &&
            !(parts[count++] = make_part(copier, value, copier->content)))
            return false;
        if (count > MOST_AT_ONCE) {
            if (!call_helper(copier->realm, HELPER_append, count, parts))
                return false;
            count = 1;
        }
    }
    return count == 1 || call_helper(copier->realm, HELPER_append, count, parts);
}

napi_value make_value(struct realm *realm, tenon_value value, tenon_content content)
{
    struct copier copier;

    tenon_begin_copy(&copier.pairs);
    copier.realm = realm;
    copier.content = content;

    napi_value whole = make_part(&copier, value, content);

    if (tenon_is_structure(value))
        for (napi_value container; whole && (container = tenon_next_container(&copier.pairs));)
            whole = fill(&copier, container) ? whole : NULL;
    return whole;
}

static void *allocate_buffer(tenon_direct *record, size_t size, void **owner)
{
    const struct call *call = (struct call *)((char *)record - offsetof(struct call, record));
    void *bytes = NULL;
    bool has_thrown = false; /* A closure has, and its exception must stay. */

    napi_is_exception_pending(call->realm->env, &has_thrown);
    if (has_thrown || record->signature->result.kind == TENON_KIND_TEXT)
        return NULL;
    if (napi_create_buffer(call->realm->env, size, &bytes, (napi_value *)owner) != napi_ok) {
        take_exception(call->realm->env);
        return NULL;
    }
    return bytes;
}

static void leave_to_collector(tenon_direct *record, void *owner)
{
    (void)record, (void)owner;
}

const tenon_allocator buffer_allocator = {allocate_buffer, leave_to_collector};

static void free_bytes(napi_env env, void *bytes, void *hint)
{
    (void)env, (void)hint;
    free(bytes);
}

/* A Buffer that starts with the span. It is the function's own memory if that is large, unless it
 * is mostly unused, or a loop might make any number of them before Node got round to freeing one.
 */
static napi_value take_buffer(struct call *call, tenon_value span)
{
    napi_env env = call->realm->env;
    size_t size = (size_t)span.dword, room = 0;
    bool is_buffer = false;
    char *bytes = NULL;
    void *owner = call->is_pooled || call->record.allocator
                      ? tenon_direct_take(&call->record, span, &is_buffer)
                      : NULL;
    napi_value buffer = NULL;

    if (is_buffer) {
        napi_get_buffer_info(env, owner, (void **)&bytes, &room);
        if (size < room / 2)
            return make_buffer(call->realm, bytes, size);
        memset(bytes + size, 0, room - size);
        return owner;
    }
    if (owner && call->is_pooled &&
        napi_create_external_buffer(env, size, owner, free_bytes, NULL, &buffer) !=
            napi_no_external_buffers_allowed)
        return buffer ? buffer : throw_no_memory(call->realm);
    buffer = make_buffer(call->realm, span.vword.sptr, size);
    free(owner);
    return buffer;
}

/* The typed array or Buffer of that type over the first `size` bytes of a Buffer. */
static napi_value view_of(struct realm *realm, const tenon_declared *type, napi_value buffer,
                          intptr_t size)
{
    return HELP(
        realm, viewOf, buffer,
        make_number(realm->env, type->kind == TENON_KIND_ARRAY ? type->element : TENON_KIND_ANY),
        make_number(realm->env, (double)size));
}

napi_value copy_slot(struct realm *realm, const tenon_declared *type, tenon_value slot)
{
    const char *bytes = slot.vword.sptr;

    if (slot.dword < 0)
        return make_scalar(realm->env, slot);
    if (type->kind == TENON_KIND_ARRAY)
        return view_of(realm, type, make_buffer(realm, bytes, (size_t)slot.dword), slot.dword);
    return make_string(realm, bytes, (size_t)slot.dword,
                       type->kind == TENON_KIND_TEXT ? TENON_TEXT : TENON_BYTES);
}

static napi_value make_slot(struct call *call, const tenon_declared *type, tenon_value slot,
                            tenon_content content)
{
    if (slot.dword == TENON_HANDLE && !call->needs_lock)
        return make_counted(call->realm, tenon_body_of(slot));
    if (slot.dword < 0 || (type->kind != TENON_KIND_ARRAY && type->kind != TENON_KIND_BYTES))
        return make_value(call->realm, slot, type->kind == TENON_KIND_TEXT ? TENON_TEXT : content);
    return view_of(call->realm, type, take_buffer(call, slot), slot.dword);
}

bool make_columns(struct call *call, const tenon_value *results, napi_value *out)
{
    const tenon_signature *signature = call->signature;

    if (!signature)
        return (*out = make_value(call->realm, *results, TENON_UNDECLARED)) != NULL;

    const tenon_function *function = signature->function;
    bool has_columns = function->n_columns > 0;

    for (int i = 0; i < tenon_count_results(signature); i++) {
        tenon_content content = has_columns ? function->columns[i].content : function->content;
        const tenon_value *parts =
            has_columns && !call->is_direct ? tenon_columns_of(function, *results) : results;

        out[i] = !parts ? throw_latest(call->realm)
                 : call->is_direct
                     ? make_slot(call, &tenon_result_types(signature)[i], parts[i], content)
                     : make_value(call->realm, parts[i], content);
        if (!out[i])
            return false;
    }
    return true;
}
