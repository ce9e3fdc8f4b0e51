/* Lua functions as values that a plugin can call. Each call runs in a coroutine, so a function
 * generates by yielding, and no error or yield can jump over the plugin.
 *
 * A plugin may keep a callback for longer than the Lua state lives, and the runtime may release it
 * from any thread. So callbacks reach their state through a bridge in C memory, which the runtime's
 * lock guards, and a released one waits there until Lua can let go of it. */
#include <stdatomic.h>
#include <stdlib.h>

#include "hosts/lua/host.h"

struct bridge {
    lua_State *helper;   /* A coroutine that only ever runs C. NULL once the state is closed. */
    atomic_size_t users; /* The state, and each callback that has not been released. */
    _Atomic(struct callback *)
        released;             /* Its state may see whether it is NULL without the lock. */
    bool has_lent;            /* Some functions are not in the registry, but with cycles.c. */
    struct invocation *spare; /* One whose call has returned, or NULL. */
    lua_State *running;       /* The innermost callback's coroutine, by which Lua limits nesting. */
};

struct callback {
    struct bridge *bridge;
    int function; /* In the registry. */
    struct callback *next;
};

/* A call in progress. It is a userdata, whose user value is its coroutine. */
struct invocation {
    struct bridge *bridge;
    lua_State *coroutine;
    int anchor;    /* Itself, in the registry. */
    bool iterates; /* The function returned a plugin's iterator, which now runs in its place. */
};

static const char bridge_key, error_key;

/* Anything that uses the registry's functions calls this first. */
static void reclaim(struct bridge *bridge, lua_State *L)
{
    if (bridge && bridge->has_lent && L && lua_checkstack(L, 8)) {
        bridge->has_lent = false;
        restore_functions(L);
    }
}

static void leave_bridge(struct bridge *bridge)
{
    if (!bridge->helper)
        for (struct callback *callback; (callback = bridge->released); free(callback))
            bridge->released = callback->next;
    if (--bridge->users == 0)
        free(bridge);
}

static int close_bridge(lua_State *L)
{
    struct bridge **bridge = lua_touserdata(L, 1);

    if (!*bridge)
        return 0;

    /* Only a callback that a plugin still has can reach it from another thread. */
    bool is_shared = (*bridge)->users > 1;

    if (is_shared && !tenon_enter())
        return 0;
    (*bridge)->helper = NULL;
    (*bridge)->spare = NULL;
    leave_bridge(*bridge);
    *bridge = NULL;
    if (is_shared)
        tenon_leave();
    return 0;
}

/* Returns NULL if the state is closing. */
static struct bridge *find_bridge(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &bridge_key);

    struct bridge **bridge = lua_touserdata(L, -1);

    lua_pop(L, 1);
    return bridge ? *bridge : NULL;
}

/* It cannot wait for the first callback: what a closing state makes is never finalised. */
void open_bridge(lua_State *L)
{
    if (find_bridge(L))
        return;

    struct bridge **bridge = lua_newuserdatauv(L, sizeof *bridge, 1);

    *bridge = NULL;
    lua_newtable(L);
    lua_pushcfunction(L, close_bridge);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);

    lua_State *helper = lua_newthread(L);

    lua_setiuservalue(L, -2, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &bridge_key);
    if (!(*bridge = malloc(sizeof **bridge)))
        luaL_error(L, "not enough memory");
    else
        **bridge = (struct bridge){.helper = helper, .users = 1};
}

static int keep_error(lua_State *L)
{
    lua_pushvalue(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &error_key);
    luaL_tolstring(L, 1, NULL);
    return 1;
}

static tenon_status refuse_closed_state(void)
{
    return tenon_callback_error("The callback's Lua state is closed, or out of memory", NULL);
}

/* Runs what may raise a Lua error. If it does, that becomes the runtime's latest. */
static bool protect(struct bridge *bridge, lua_CFunction body, void *data)
{
    lua_State *L = bridge->helper;

    if (!L || !lua_checkstack(L, 3)) {
        refuse_closed_state();
        return false;
    }

    int top = lua_gettop(L);

    lua_pushcfunction(L, keep_error);
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, data);

    int caught = lua_pcall(L, 1, 0, top + 1);

    /* For want of memory, Lua calls no handler, and so no error is kept. */
    if (caught != LUA_OK)
        tenon_callback_error(lua_tostring(L, -1), caught == LUA_ERRRUN ? bridge : NULL);
    lua_settop(L, top);
    return caught == LUA_OK;
}

struct call {
    const struct callback *callback;
    const tenon_value *args;
    int argc;
    struct invocation *invocation;
};

/* Puts the function and its arguments on a coroutine that is at hand, if that cannot raise. */
static bool begin_simple_call(const struct call *call)
{
    lua_State *coroutine = call->invocation ? call->invocation->coroutine : NULL;

    if (!coroutine || call->argc >= LUA_MINSTACK)
        return false;
    lua_rawgeti(coroutine, LUA_REGISTRYINDEX, call->callback->function);
    for (int i = 0; i < call->argc; i++) {
        if (!push_scalar(coroutine, call->args[i])) {
            lua_settop(coroutine, 0);
            return false;
        }
    }
    return true;
}

static int begin_any_call(lua_State *L)
{
    struct call *call = lua_touserdata(L, 1);

    if (!call->invocation) {
        struct invocation *invocation = lua_newuserdatauv(L, sizeof *invocation, 1);

        *invocation =
            (struct invocation){call->callback->bridge, lua_newthread(L), LUA_NOREF, false};
        lua_setiuservalue(L, -2, 1);
        invocation->anchor = luaL_ref(L, LUA_REGISTRYINDEX);
        call->invocation = invocation;
    }
    lua_rawgeti(L, LUA_REGISTRYINDEX, call->callback->function);
    for (int i = 0; i < call->argc; i++)
        push_value(L, call->args[i]);
    if (!lua_checkstack(call->invocation->coroutine, call->argc + 1))
        return luaL_error(L, "too many arguments for a callback");
    lua_xmove(L, call->invocation->coroutine, call->argc + 1);
    return 0;
}

/* Where a coroutine stopped. */
struct stop {
    lua_State *coroutine;
    int status, count; /* From lua_resume(). */
    tenon_value *result;
    tenon_status outcome;
};

/* Reads nothing, or one atom, which cannot raise. What a coroutine returns is left for its end. */
static TENON_ALWAYS_INLINE bool read_simple_stop(struct stop *stop)
{
    lua_State *coroutine = stop->coroutine;

    if (stop->status > LUA_YIELD || stop->count > 1)
        return false;
    if (stop->count == 1 && lua_isinteger(coroutine, -1)) {
        *stop->result = tenon_from_integer(lua_tointeger(coroutine, -1));
    } else if (stop->count == 1 && !lua_isnil(coroutine, -1)) {
        if (!read_atom(coroutine, -1, stop->result))
            return false;
    } else if (stop->status == LUA_OK) {
        stop->outcome = tenon_callback_failure(NULL);
    } else {
        *stop->result = tenon_null();
    }
    if (stop->status == LUA_YIELD)
        lua_pop(coroutine, stop->count);
    return true;
}

static int read_any_stop(lua_State *L)
{
    struct stop *stop = lua_touserdata(L, 1);

    if (stop->status > LUA_YIELD) {
        lua_xmove(stop->coroutine, L, 1);
        return lua_error(L);
    }
    lua_settop(L, 0);
    luaL_checkstack(L, stop->count + 2, NULL);
    lua_xmove(stop->coroutine, L, stop->count);
    lua_settop(L, 2);
    if (stop->status == LUA_OK && lua_isnil(L, 1))
        stop->outcome = tenon_callback_failure(lua_tostring(L, 2));
    else
        *stop->result = read_value(L, 1);
    return 0;
}

/* Yields the values of a step, as one. */
static int yield_result(lua_State *L)
{
    int count = lua_gettop(L);

    if (count > 1) {
        lua_createtable(L, count, 0);
        lua_insert(L, 1);
        for (; count > 0; count--) {
            replace_nil(L, -1);
            lua_rawseti(L, 1, count);
        }
    }
    return lua_yield(L, 1);
}

/* Replaces the values of a `for` loop with a function that yields their results, and its
 * arguments. */
static int prepare_loop(lua_State *L)
{
    static const char loop[] = "local yield, step, state, _, closer = ... "
                               "local _ <close> = closer "
                               "local function pass(first, ...) "
                               "  if first ~= nil then yield(first, ...) return true end "
                               "end "
                               "while pass(step(state)) do end";
    const struct stop *stop = lua_touserdata(L, 1);

    if (lua_rawgetp(L, LUA_REGISTRYINDEX, loop) == LUA_TNIL) {
        if (luaL_loadbuffer(L, loop, sizeof loop - 1, "=tenon") != LUA_OK)
            return lua_error(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, loop);
    }
    lua_pushcfunction(L, yield_result);
    if (!lua_checkstack(stop->coroutine, 2))
        return luaL_error(L, "too many results from a callback");
    lua_xmove(L, stop->coroutine, 2);
    lua_rotate(stop->coroutine, -stop->count - 2, 2);
    return 0;
}

static TENON_ALWAYS_INLINE void resume(struct bridge *bridge, struct stop *stop, int argc)
{
    lua_State *caller = bridge->running;

    bridge->running = stop->coroutine;

    tenon_parked *parked = tenon_pause();

    stop->status = lua_resume(stop->coroutine, caller, argc, &stop->count);
    tenon_unpause(parked);
    bridge->running = caller;
}

/* Runs one stretch of a call: from its start, or from a yield. */
static TENON_ALWAYS_INLINE tenon_status run(struct invocation *invocation, int argc,
                                            tenon_value *result)
{
    struct bridge *bridge = invocation->bridge;
    struct stop stop = {.coroutine = invocation->coroutine, .result = result};

    resume(bridge, &stop, argc);
    if (stop.status == LUA_OK && stop.count > 1 && is_step_function(stop.coroutine, -stop.count)) {
        if (!protect(bridge, prepare_loop, &stop))
            return TENON_ERROR;
        invocation->iterates = true;
        resume(bridge, &stop, stop.count + 1);
    }
    stop.outcome = stop.status == LUA_OK ? TENON_LAST : TENON_RESULT;
    return read_simple_stop(&stop) || protect(bridge, read_any_stop, &stop) ? stop.outcome
                                                                            : TENON_ERROR;
}

/* Closes what the coroutine has left open. */
static int discard_invocation(lua_State *L)
{
    const struct invocation *invocation = lua_touserdata(L, 1);
    int status = lua_status(invocation->coroutine);

    lua_rawgeti(L, LUA_REGISTRYINDEX, invocation->anchor);
    luaL_unref(L, LUA_REGISTRYINDEX, invocation->anchor);
    if (status != LUA_OK && lua_resetthread(invocation->coroutine) != LUA_OK &&
        status == LUA_YIELD) {
        /* There is nobody to raise a __close's error to, so it is reported as one in __gc is. */
        lua_xmove(invocation->coroutine, L, 1);

        const char *message = lua_tostring(L, -1);

        lua_warning(L, "error in closing a callback: ", true);
        lua_warning(L, message ? message : "it is not a string", false);
    }
    return 0;
}

/* Keeps a coroutine that has returned for the next call. One that has been reset is not fit to use
 * again: before Lua 5.4.4 an error leaves it dead, and before 5.4.7 it keeps the message handler of
 * an xpcall() that it was in. */
static TENON_ALWAYS_INLINE void end_invocation(struct invocation *invocation)
{
    struct bridge *bridge = invocation->bridge;
    lua_State *L = bridge->helper;

    if (!bridge->spare && lua_status(invocation->coroutine) == LUA_OK) {
        lua_settop(invocation->coroutine, 0);
        invocation->iterates = false;
        bridge->spare = invocation;
    } else if (lua_checkstack(L, 2)) {
        lua_pushcfunction(L, discard_invocation);
        lua_pushlightuserdata(L, invocation);
        if (lua_pcall(L, 1, 0, 0) != LUA_OK)
            lua_pop(L, 1);
    }
}

/* What a plugin holds of a suspended call. It is in C memory, since it may outlast the state. */
struct iteration {
    struct bridge *bridge;
    struct invocation *invocation;
};

static tenon_status call_lua(void *data, const tenon_value *args, int argc, tenon_value *result,
                             void **iteration)
{
    const struct callback *callback = data;
    struct bridge *bridge = callback->bridge;
    struct call call = {callback, args, argc, bridge->spare};

    bridge->spare = NULL;
    reclaim(bridge, bridge->helper);

    tenon_status status = begin_simple_call(&call) || protect(bridge, begin_any_call, &call)
                              ? run(call.invocation, argc, result)
                              : TENON_ERROR;

    if (status == TENON_RESULT) {
        struct iteration *suspended = *iteration = malloc(sizeof *suspended);

        if (suspended) {
            *suspended = (struct iteration){bridge, call.invocation};
            bridge->users++;
            return status;
        }
        status = tenon_callback_error("not enough memory", NULL);
    }
    if (status == TENON_FAILED && call.invocation->iterates)
        *iteration = bridge;
    if (call.invocation)
        end_invocation(call.invocation);
    return status;
}

static tenon_status resume_lua(void *data, tenon_value *result)
{
    const struct iteration *iteration = data;

    return iteration->bridge->helper ? run(iteration->invocation, 0, result)
                                     : refuse_closed_state();
}

static void close_lua(void *data)
{
    struct iteration *iteration = data;

    if (iteration->bridge->helper)
        end_invocation(iteration->invocation);
    leave_bridge(iteration->bridge);
    free(iteration);
}

static void release_lua(void *data)
{
    struct callback *callback = data;

    callback->next = callback->bridge->released;
    callback->bridge->released = callback;
    leave_bridge(callback->bridge);
}

const tenon_callback lua_callback = {call_lua, resume_lua, close_lua, release_lua};

bool has_callbacks(lua_State *L)
{
    return find_bridge(L) && find_bridge(L)->users > 1;
}

void forget_released(lua_State *L)
{
    struct bridge *bridge = lua_checkstack(L, 2) ? find_bridge(L) : NULL;

    reclaim(bridge, L);
    if (!bridge || !bridge->released || !tenon_try_enter())
        return;
    for (struct callback *callback = atomic_exchange(&bridge->released, NULL), *next; callback;
         callback = next) {
        next = callback->next;
        luaL_unref(L, LUA_REGISTRYINDEX, callback->function);
        free(callback);
    }
    tenon_leave();
}

int lend_function(lua_State *L, const tenon_edge *edge)
{
    const struct callback *callback = edge->data;
    struct bridge *bridge = find_bridge(L);

    if (!bridge || edge->is_iteration || callback->bridge != bridge)
        return LUA_NOREF;
    bridge->has_lent = true;
    return callback->function;
}

tenon_value wrap_function(lua_State *L, int index)
{
    struct bridge *bridge = find_bridge(L);
    struct callback *callback;
    tenon_value value = tenon_null();

    if (!bridge) {
        luaL_error(L, "cannot pass a function to a plugin, since the Lua state is closing");
        return value;
    }
    forget_released(L);
    lua_pushvalue(L, index);

    int function = luaL_ref(L, LUA_REGISTRYINDEX);

    if ((callback = malloc(sizeof *callback)))
        *callback = (struct callback){bridge, function, NULL};
    if (callback && tenon_from_callback(&lua_callback, callback, "lua", &value)) {
        bridge->users++;
        tenon_drop_on_leaving();
        return value;
    }
    free(callback);
    luaL_unref(L, LUA_REGISTRYINDEX, function);
    luaL_error(L, "not enough memory");
    return value;
}

bool push_wrapped_function(lua_State *L, tenon_value value)
{
    const struct callback *callback = tenon_callback_data(value, &lua_callback);

    if (!callback || callback->bridge != find_bridge(L))
        return false;
    reclaim(callback->bridge, L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, callback->function);
    return true;
}

bool push_callback_error(lua_State *L, const void *origin)
{
    if (!origin || origin != find_bridge(L))
        return false;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &error_key) == LUA_TNIL) {
        lua_pop(L, 1);
        return false;
    }
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &error_key);
    return true;
}
