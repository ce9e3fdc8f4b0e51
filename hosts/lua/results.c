/* Converts the runtime's values for Lua. */
#include "hosts/lua/host.h"

static void push_table(struct copier *copier, tenon_value structure)
{
    const void *earlier = tenon_copied_out(&copier->pairs, structure);
    size_t size = tenon_size_of(structure);
    int room = size < INT_MAX ? (int)size : INT_MAX;
    bool is_list = structure.dword == TENON_LIST;

    if (earlier) {
        push_kept_table(copier, earlier);
        return;
    }
    lua_createtable(copier->L, is_list ? room : 0, is_list ? 0 : room);
    check(copier->L, tenon_copy_out(&copier->pairs, structure, keep_table(copier, -1)));
}

/* A large integer's digits convert back exactly, wherever a number is wanted. */
static void push_text(lua_State *L, tenon_value value)
{
    size_t length;
    const char *bytes = tenon_spelling_of(value, &length);

    check(L, bytes != NULL);
    lua_pushlstring(L, bytes, length);
}

static TENON_ALWAYS_INLINE void push_part(struct copier *copier, tenon_value value)
{
    if (value.dword >= TENON_REAL)
        push_atom(copier->L, value);
    else if (tenon_is_structure(value))
        push_table(copier, value);
    else if (value.dword == TENON_UCS || value.dword == TENON_CSET ||
             value.dword == TENON_LARGE_INTEGER)
        push_text(copier->L, value);
    else if (tenon_is_function(value))
        push_function(copier->L, value);
    else
        push_proxy(copier->L, value);
}

/* A Lua finaliser may run at any element, and call a plugin that changes the list. */
static void fill_from_list(struct copier *copier)
{
    const tenon_value *elements;
    size_t i = 0;
    bool has_null = false;

    for (size_t count; (elements = tenon_list_elements(copier->pairs.structure, &count)), i < count;
         i++) {
        has_null |= tenon_is_absent(elements[i]);
        push_part(copier, elements[i]);
        lua_rawseti(copier->L, -2, (lua_Integer)i + 1);
    }
    if (has_null)
        remember_length(copier->L, (lua_Integer)i);
}

static void fill_from_entries(struct copier *copier)
{
    lua_State *L = copier->L;
    tenon_value key, value;

    for (tenon_walk walk = {{0}}; tenon_next_part(copier->pairs.structure, &walk, &key, &value);) {
        push_part(copier, key);
        if (tenon_is_absent(key))
            replace_nil(L, -1);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, -3) != LUA_TNIL)
            luaL_error(L, "two keys of the result are both %s in Lua", luaL_tolstring(L, -2, NULL));
        lua_pop(L, 1);
        push_part(copier, value);
        if (tenon_is_absent(value) && copier->pairs.structure.dword != TENON_RECORD)
            replace_nil(L, -1);
        lua_rawset(L, -3);
    }
}

void push_value(lua_State *L, tenon_value value)
{
    struct copier copier;

    /* With no heap, the only values are functions and their names. */
    if (!TENON_HAS_HEAP) {
        if (tenon_is_function(value))
            push_function(L, value);
        else
            lua_pushlstring(L, value.vword.sptr, (size_t)value.dword);
        return;
    }
    begin_copy(&copier, L);
    push_part(&copier, value);
    for (const void *table; (table = tenon_next_container(&copier.pairs)); lua_pop(L, 1)) {
        push_kept_table(&copier, table);
        (copier.pairs.structure.dword == TENON_LIST ? fill_from_list : fill_from_entries)(&copier);
    }
    lua_replace(L, -2);
}

int push_result(lua_State *L, const tenon_function *function, tenon_value value)
{
    if (!function || function->n_columns == 0) {
        push_value(L, value);
        return 1;
    }
    for (int i = 0; i < function->n_columns; i++) {
        const tenon_value *columns = tenon_columns_of(function, value);

        if (!columns)
            return raise_latest_error(L);
        push_value(L, columns[i]);
    }
    return function->n_columns;
}
