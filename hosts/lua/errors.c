/* Carries outcomes out of the runtime's lock, and into Lua. */
#include "hosts/lua/host.h"

const tenon_wording wording = {"nil",        "true",     "false",    "a boolean",
                               "an integer", "a number", "a string", "a function",
                               "a sequence", "a set",    "a table",  NULL};

void enter(lua_State *L)
{
    if (TENON_HAS_HEAP && !tenon_enter())
        luaL_error(L, "not enough memory to start Tenon");
}

int run_and_hold(lua_State *L, lua_CFunction body, void *data, int first)
{
    int n_arguments = lua_gettop(L) - first + 1;

    luaL_checkstack(L, 2, NULL);
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, data);
    lua_rotate(L, first, 2);
    enter(L);
    if (lua_pcall(L, n_arguments + 1, LUA_MULTRET, 0) == LUA_OK)
        return lua_gettop(L) - first + 1;
    tenon_leave();
    return lua_error(L);
}

int run_locked(lua_State *L, lua_CFunction body, void *data, int first)
{
    int n_results = run_and_hold(L, body, data, first);

    tenon_leave();
    return n_results;
}

int try_calling(lua_State *L, lua_CFunction body, void *data, bool reads_report)
{
    int top = lua_gettop(L);

    /* A call that has to grow the stack may run finalisers. This runs none. */
    if (reads_report)
        lua_checkstack(L, 2 * LUA_MINSTACK);

    /* A C function starts with more free slots than this, so nothing can raise before the call. */
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, data);
    return lua_pcall(L, 1, LUA_MULTRET, 0) == LUA_OK ? lua_gettop(L) - top : -1;
}

int raise_error(lua_State *L, const tenon_error *error)
{
    if (!push_callback_error(L, error->origin)) {
        /* First, since Lua's next allocation may run a finaliser that calls Tenon again. */
        int number = error->number;

        lua_pushstring(L, error->message);
        luaL_where(L, 2); /* Level 1 is the function that made the protected call. */
        lua_insert(L, -2);
        lua_pushfstring(L, number > 0 ? " (error %d)" : "", number);
        lua_concat(L, 3);
    }
    return lua_error(L);
}

struct outcome {
    tenon_status status;
    const tenon_function *function;
    const tenon_value *result;
};

static int push_outcome(lua_State *L)
{
    const struct outcome *outcome = lua_touserdata(L, 1);

    if (outcome->status == TENON_ERROR)
        return raise_latest_error(L);
    if (outcome->status == TENON_RESULT)
        return push_result(L, outcome->function, *outcome->result);
    lua_pushnil(L);
    lua_pushstring(L, tenon_last_reason());
    return 2;
}

int finish_holding(lua_State *L, int status, const tenon_function *function,
                   const tenon_value *result)
{
    /* An atom comes without the lock, and is here only because it is not a row. */
    if (status == TENON_RESULT && tenon_enter())
        status |= TENON_HOLDING;

    int pushed = status == (TENON_HOLDING | TENON_RESULT) ? push_snapshot(L, function, result) : 0;

    if (pushed > 0)
        return pushed;

    pushed =
        try_calling(L, push_outcome, &(struct outcome){status & ~TENON_HOLDING, function, result},
                    status != (TENON_HOLDING | TENON_RESULT));
    tenon_leave();
    return pushed < 0 ? lua_error(L) : pushed;
}
