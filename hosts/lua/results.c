/* Converts the runtime's values for Lua. A structure is copied into a table, and the copy has the
 * same sharing and cycles. */
#include "hosts/lua/host.h"

struct writer {
    lua_State *L;
    int seen; /* A Lua table, from the identity of each structure met to its copy; or nil. */
    tenon_value outermost; /* Its copy is just above `seen`, so a flat result needs no table. */
    int depth;
};

static void push_part(struct writer *writer, tenon_value value);

static bool is_structure(tenon_value value)
{
    return value.dword == TENON_LIST || value.dword == TENON_SET || value.dword == TENON_TABLE ||
           value.dword == TENON_RECORD;
}

static bool push_earlier_copy(const struct writer *writer, tenon_value value)
{
    lua_State *L = writer->L;

    if (writer->depth == 0)
        return false;
    if (tenon_identity_of(value) == tenon_identity_of(writer->outermost)) {
        lua_pushvalue(L, writer->seen + 1);
        return true;
    }
    if (lua_isnil(L, writer->seen)) {
        lua_newtable(L);
        lua_replace(L, writer->seen);
    }
    if (lua_rawgetp(L, writer->seen, tenon_identity_of(value)) != LUA_TNIL)
        return true;
    lua_pop(L, 1);
    return false;
}

static void fill_from_elements(struct writer *writer, tenon_value value)
{
    size_t count;
    const tenon_value *names = tenon_field_names_of(value, &count);
    const tenon_value *elements = tenon_elements_of(value, &count);

    for (size_t i = 0; i < count; i++) {
        if (names)
            push_part(writer, names[i]);
        if (!push_scalar(writer->L, elements[i])) {
            /* A Lua finaliser may run meanwhile, and call a plugin that changes the list. */
            push_part(writer, elements[i]);
            elements = tenon_elements_of(value, &count);
        }
        if (names)
            lua_rawset(writer->L, -3);
        else
            lua_rawseti(writer->L, -2, (lua_Integer)i + 1);
    }
}

static void fill_from_members(struct writer *writer, tenon_value value)
{
    lua_State *L = writer->L;
    tenon_value key, member = tenon_yes();

    for (tenon_walk walk = {{0}}; tenon_next_member(value, &walk, &key, &member);) {
        push_part(writer, key);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, -3) != LUA_TNIL)
            luaL_error(L, "two keys of the result are both %s in Lua", luaL_tolstring(L, -2, NULL));
        lua_pop(L, 1);
        push_part(writer, member);
        lua_rawset(L, -3);
    }
}

static void push_structure(struct writer *writer, tenon_value value)
{
    lua_State *L = writer->L;
    size_t count = 0;

    luaL_checkstack(L, 8, NULL);
    if (push_earlier_copy(writer, value))
        return;
    check_depth(L, writer->depth);

    bool has_elements = tenon_elements_of(value, &count) != NULL;
    int room = count < INT_MAX ? (int)count : INT_MAX;

    lua_createtable(L, value.dword == TENON_LIST ? room : 0, value.dword == TENON_LIST ? 0 : room);
    if (writer->depth++ > 0) {
        lua_pushvalue(L, -1);
        lua_rawsetp(L, writer->seen, tenon_identity_of(value));
    }
    if (has_elements)
        fill_from_elements(writer, value);
    else
        fill_from_members(writer, value);
    writer->depth--;
}

static void push_text(lua_State *L, tenon_value value)
{
    size_t length;

    if (!tenon_to_text(value, &value))
        raise_latest_error(L);

    const char *bytes = tenon_bytes_of(value, &length);

    lua_pushlstring(L, bytes, length);
}

static void push_part(struct writer *writer, tenon_value value)
{
    lua_State *L = writer->L;
    tenon_type type = tenon_type_of(value);

    if (type >= TENON_REAL)
        push_atom(L, value);
    else if (is_structure(value))
        push_structure(writer, value);
    else if (type == TENON_UCS || type == TENON_CSET || type == TENON_LARGE_INTEGER)
        push_text(L, value); /* Digits convert back exactly, wherever a number is wanted. */
    else if (type == TENON_PROC || type == TENON_METHP || type == TENON_CONSTRUCTOR ||
             type == TENON_CLASS)
        push_function(L, value);
    else
        push_proxy(L, value);
}

void push_value(lua_State *L, tenon_value value)
{
    luaL_checkstack(L, 8, NULL);
    lua_pushnil(L);
    push_part(&(struct writer){L, lua_gettop(L), value, 0}, value);
    lua_replace(L, -2);
}

int push_result(lua_State *L, const tenon_function *function, tenon_value value)
{
    size_t count = 0;

    if (!function || function->n_columns == 0) {
        push_value(L, value);
        return 1;
    }
    for (int i = 0; i < function->n_columns; i++) {
        const tenon_value *row = tenon_elements_of(value, &count);

        if (!row || count != (size_t)function->n_columns)
            return luaL_error(L, "%s: a result does not have the %d columns that it declares",
                              function->name, function->n_columns);
        push_value(L, row[i]);
    }
    return function->n_columns;
}
