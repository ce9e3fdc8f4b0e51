/* Converts between Lua's values and the slots of a direct call. Reading one never raises an error:
 * what is wrong is left for the entry to refuse. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hosts/lua/host.h"

static const char *describe(lua_State *L, int index)
{
    switch (lua_type(L, index)) {
    case LUA_TNIL:
        return wording.null;
    case LUA_TBOOLEAN:
        return wording.boolean;
    case LUA_TNUMBER:
        return "a number that does not fit";
    case LUA_TSTRING:
        return wording.text;
    case LUA_TTABLE:
        return wording.table;
    case LUA_TFUNCTION:
        return wording.callable;
    default:
        return describe_foreign(L, index);
    }
}

static TENON_ALWAYS_INLINE tenon_value read_number(lua_State *L, int index, bool is_bits)
{
    if (!lua_isinteger(L, index))
        return tenon_real_slot(lua_tonumber(L, index));
    return tenon_slot(is_bits ? (intptr_t)TENON_UNSIGNED : TENON_INTEGER, lua_tointeger(L, index));
}

/* Lua writes a large uint64_t as a negative integer, but a negative size is a mistake. A
 * callback's result is spelt before its parenthesis. */
static bool takes_bits(const tenon_signature *signature, int position, int kind)
{
    if (kind != TENON_KIND_UINT64)
        return false;

    const char *spelling = signature->function->parameters[position].conversion;
    const char *size = strstr(spelling, "size_t");

    return !size || (size_t)(size - spelling) > strcspn(spelling, "(");
}

static tenon_value refuse_element(lua_State *L, tenon_direct *call, lua_Integer position)
{
    enum { ROOM = 128 };
    char *what = tenon_direct_allocate(call, ROOM);

    if (what)
        snprintf(what, ROOM, "a table whose element " LUA_INTEGER_FMT " is %s", position,
                 describe(L, -1));
    return tenon_unfit_slot(what);
}

/* Gives the position of the first that does not fit, which is then on top of the stack; or 0. */
static TENON_ALWAYS_INLINE lua_Integer pack_elements(lua_State *L, int index, int kind,
                                                     bool is_bits, char *out, lua_Integer count)
{
    enum { POPPED_AT_ONCE = 8 };

    for (lua_Integer i = 1; i <= count; i++, out += tenon_size_of_kind(kind)) {
        int type = lua_rawgeti(L, index, i);
        tenon_value slot;

        if (TENON_UNLIKELY(type != LUA_TNUMBER))
            slot = type == LUA_TBOOLEAN ? tenon_boolean_for(kind, lua_toboolean(L, -1))
                                        : tenon_unfit_slot(NULL);
        else if (!read_plain_number(L, -1, kind, &slot))
            slot = read_number(L, -1, is_bits);
        if (TENON_UNLIKELY(!tenon_fit_number(kind, &slot)))
            return i;
        tenon_pack(kind, slot, out);
        if (i % POPPED_AT_ONCE == 0)
            lua_pop(L, POPPED_AT_ONCE);
    }
    return 0;
}

static tenon_value read_array(lua_State *L, int index, tenon_direct *call, int position)
{
    int kind = call->signature->parameters[position].element, top = lua_gettop(L);
    lua_Integer count = length_of(L, index), misfit;
    size_t size;

    /* A table with holes may have any length. */
    if (!ends_at(L, index, count) || __builtin_mul_overflow(count, tenon_size_of_kind(kind), &size))
        return tenon_unfit_slot("a table that is not a sequence");

    char *elements = tenon_direct_allocate(call, size);

    if (!elements)
        return tenon_unfit_slot(NULL);
    if (kind == TENON_KIND_DOUBLE)
        misfit = pack_elements(L, index, TENON_KIND_DOUBLE, false, elements, count);
    else if (kind == TENON_KIND_FLOAT)
        misfit = pack_elements(L, index, TENON_KIND_FLOAT, false, elements, count);
    else if (kind == TENON_KIND_INT64)
        misfit = pack_elements(L, index, TENON_KIND_INT64, false, elements, count);
    else
        misfit = pack_elements(L, index, kind, takes_bits(call->signature, position, kind),
                               elements, count);

    tenon_value slot = misfit ? refuse_element(L, call, misfit) : tenon_span_slot(size, elements);

    lua_settop(L, top);
    return slot;
}

static tenon_value read_string(lua_State *L, int index, const tenon_declared *type)
{
    size_t size;
    const char *bytes = lua_tolstring(L, index, &size);

    if (type->kind == TENON_KIND_TEXT && !tenon_is_utf8(bytes, (intptr_t)size))
        return tenon_unfit_slot("a string that is not valid UTF-8");
    return type->qualifiers & TENON_WRITTEN ? tenon_unfit_slot(wording.text)
                                            : tenon_span_slot(size, bytes);
}

/* As Lua's own functions take one for a string. They would round a float, so that is refused. */
static tenon_value spell_integer(lua_State *L, int index, tenon_direct *call)
{
    enum { ROOM = 24 };
    char *digits = tenon_direct_allocate(call, ROOM);

    if (!digits)
        return tenon_unfit_slot(NULL);
    return tenon_span_slot((size_t)snprintf(digits, ROOM, LUA_INTEGER_FMT, lua_tointeger(L, index)),
                           digits);
}

static tenon_value read_numeral(lua_State *L, int index, int kind)
{
    const char *numeral = lua_tostring(L, index);
    char *end;

    lua_stringtonumber(L, numeral);

    tenon_value slot = read_number(L, -1, false);

    lua_pop(L, 1);
    if (kind != TENON_KIND_UINT64 || slot.dword != TENON_REAL || slot.vword.real < 0x1p63)
        return slot;

    /* Lua has rounded it, since its own integers stop there. */
    errno = 0;

    uint64_t exact = strtoull(numeral, &end, 10);

    return errno || end[strspn(end, " \t\n\v\f\r")] ? slot : tenon_unsigned_slot(exact);
}

tenon_value read_number_slot(lua_State *L, int index, int kind, bool takes_bits)
{
    tenon_value slot;

    if (lua_type(L, index) == LUA_TNUMBER)
        return read_number(L, index, takes_bits);
    if (tenon_is_number_kind(kind) && lua_isnumber(L, index))
        return read_numeral(L, index, kind);
    if (lua_type(L, index) != LUA_TUSERDATA && read_other_scalar(L, index, kind, &slot))
        return slot;
    return tenon_unfit_slot(describe(L, index));
}

static bool is_callable(lua_State *L, int index)
{
    if (lua_isfunction(L, index))
        return true;
    if (luaL_getmetafield(L, index, "__call") == LUA_TNIL)
        return false;
    lua_pop(L, 1);
    return true;
}

tenon_value read_slot(lua_State *L, int index, tenon_direct *call, int position)
{
    static const tenon_declared surplus;
    const tenon_signature *signature = call->signature;
    const tenon_declared *type =
        position < signature->function->n_parameters ? &signature->parameters[position] : &surplus;
    int kind = type->kind;
    tenon_value slot;

    if (kind == TENON_KIND_HANDLE ? peek_at_proxy(L, index, &slot)
                                  : read_plain_number(L, index, kind, &slot))
        return slot;
    if (type->qualifiers & TENON_PROTOTYPED && is_callable(L, index))
        return lend_closure(
            L, index, call,
            takes_bits(signature, position, signature->prototypes[position]->result.kind));
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        if ((kind == TENON_KIND_TEXT || kind == TENON_KIND_BYTES) && lua_isinteger(L, index))
            return spell_integer(L, index, call);
        break;
    case LUA_TSTRING:
        if (!tenon_is_number_kind(kind) || !lua_isnumber(L, index))
            return read_string(L, index, type);
        break;
    case LUA_TTABLE:
        if (kind == TENON_KIND_ARRAY && !(type->qualifiers & TENON_WRITTEN))
            return read_array(L, index, call, position);
    }
    return read_number_slot(L, index, kind, takes_bits(signature, position, kind));
}

static TENON_ALWAYS_INLINE void push_elements(lua_State *L, int kind, tenon_value span)
{
    size_t step = tenon_size_of_kind(kind), count = (size_t)span.dword / step;

    lua_createtable(L, count < INT_MAX ? (int)count : INT_MAX, 0);
    for (size_t i = 0; i < count; i++) {
        push_scalar(L, tenon_unpack(kind, span.vword.sptr + i * step));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static TENON_NOINLINE void push_array(lua_State *L, int kind, tenon_value span)
{
    if (kind == TENON_KIND_DOUBLE)
        push_elements(L, TENON_KIND_DOUBLE, span);
    else if (kind == TENON_KIND_INT64)
        push_elements(L, TENON_KIND_INT64, span);
    else
        push_elements(L, kind, span);
}

void push_span(lua_State *L, const tenon_declared *type, tenon_value span)
{
    if (type->kind == TENON_KIND_ARRAY)
        push_array(L, type->element, span);
    else
        lua_pushlstring(L, span.vword.sptr, (size_t)span.dword);
}

static void push_other_slot(lua_State *L, const tenon_signature *signature,
                            const tenon_declared *type, tenon_value slot)
{
    if (slot.dword < 0 && signature->parallel)
        push_counted(L, tenon_body_of(slot));
    else if (slot.dword < 0)
        push_value(L, slot);
    else
        push_span(L, type, slot);
}

int push_slots(lua_State *L, const tenon_signature *signature, const tenon_value *slots)
{
    int count = count_results(signature);
    const tenon_declared *types = types_of_results(signature);

    if (count > LUA_MINSTACK / 2)
        luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    for (int i = 0; i < count; i++)
        if (!push_scalar(L, slots[i]))
            push_other_slot(L, signature, &types[i], slots[i]);
    return count;
}
