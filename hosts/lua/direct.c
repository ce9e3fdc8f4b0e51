/* Calls through a function's direct entry.
 *
 * A call's record is on the C stack. While that owns memory, or the lock is held, whatever can
 * raise a Lua error runs in a protected call, after which both are released. */
#include "hosts/lua/host.h"

static int push_direct_outcome(lua_State *L)
{
    const struct direct_outcome *outcome = lua_touserdata(L, 1);
    tenon_direct *call = outcome->call;

    if (outcome->status == TENON_ERROR)
        return raise_error(L, tenon_direct_error(call, &wording, outcome->args, outcome->argc));
    if (outcome->status != TENON_FAILED)
        return push_slots(L, call->signature, outcome->results);

    const char *reason = tenon_direct_reason(call);

    /* A `for` loop would take `nil, reason` for the end of the results. */
    if (outcome->is_step && reason)
        return raise_error(L, &(tenon_error){.message = reason});
    if (outcome->is_step)
        return 0;
    lua_pushnil(L);
    lua_pushstring(L, reason);
    return reason ? 2 : 1;
}

int try_pushing(lua_State *L, struct direct_outcome *outcome)
{
    return try_calling(L, push_direct_outcome, outcome, outcome->status > TENON_LAST);
}

static TENON_NOINLINE int finish(lua_State *L, struct direct_outcome *outcome)
{
    tenon_direct *call = outcome->call;
    const tenon_signature *signature = call->signature;

    if (signature->parallel && !tenon_direct_owns_memory(call)) {
        if (outcome->status <= TENON_LAST)
            return push_slots(L, signature, outcome->results);
        if (outcome->status == TENON_FAILED) {
            lua_pushnil(L);
            return 1;
        }
    }

    int count = push_closure_error(L, outcome->args, outcome->argc) ? -1 : try_pushing(L, outcome);

    tenon_direct_close(call);
    if (!signature->parallel)
        tenon_leave();
    return count < 0 ? lua_error(L) : count;
}

/* Every plain parallel function opens alike, and saying so leaves only the stores. */
static TENON_ALWAYS_INLINE void open_plain(tenon_direct *call, const tenon_signature *signature)
{
    tenon_direct_open(call, sizeof *call,
                      &(tenon_signature){.parallel = true, .call = signature->call});
    call->signature = signature;
}

static TENON_NOINLINE void read_the_rest(lua_State *L, tenon_direct *call, int read, int count,
                                         tenon_value *args)
{
    for (int i = read; i < count; i++)
        args[i] = read_slot(L, i + 1, call, i);
}

/* `args` has room for the `count` arguments. */
static TENON_ALWAYS_INLINE tenon_status run_plain(lua_State *L, const struct callee *callee,
                                                  tenon_direct *call, tenon_value *args, int count,
                                                  tenon_value *result)
{
    int read = read_usual_slots(L, callee, count, true, args);

    open_plain(call, callee->signature);
    if (TENON_UNLIKELY(read < count))
        read_the_rest(L, call, read, count, args);
    return call->entry(call, args, count, result).status;
}

static TENON_ALWAYS_INLINE int finish_plain(lua_State *L, tenon_direct *call, tenon_status status,
                                            const tenon_value *args, int count,
                                            const tenon_value *result)
{
    if (TENON_LIKELY(status == TENON_LAST && !tenon_direct_owns_memory(call) &&
                     push_scalar(L, *result)))
        return 1;
    return finish(L, &(struct direct_outcome){call, status, args, count, result, false});
}

static TENON_NOINLINE int call_on_any(lua_State *L, const struct callee *callee)
{
    int count = lua_gettop(L);
    tenon_value args[FEW_ARGUMENTS], result;
    tenon_direct call;

    if (TENON_UNLIKELY(count > FEW_ARGUMENTS))
        return call_directly(L);
    return finish_plain(L, &call, run_plain(L, callee, &call, args, count, &result), args, count,
                        &result);
}

/* With the count a constant, this is a straight line of code. */
static TENON_ALWAYS_INLINE int call_on_usual(lua_State *L, const struct callee *callee, int count)
{
    tenon_value args[USUAL_ARGUMENTS], result;
    tenon_direct call;

    if (TENON_UNLIKELY(lua_gettop(L) != count ||
                       read_usual_slots(L, callee, count, true, args) < count))
        return call_on_any(L, callee);
    open_plain(&call, callee->signature);
    return finish_plain(L, &call, call.entry(&call, args, count, &result).status, args, count,
                        &result);
}

#define CALL_ON(count)                                                    \
    static int call_on_##count(lua_State *L, const struct callee *callee) \
    {                                                                     \
        return call_on_usual(L, callee, count);                           \
    }

CALL_ON(1)
CALL_ON(2)
CALL_ON(3)
CALL_ON(4)

parallel_caller *caller_for(const tenon_signature *signature)
{
    static parallel_caller *const callers[USUAL_ARGUMENTS + 1] = {call_on_any, call_on_1, call_on_2,
                                                                  call_on_3, call_on_4};
    int count = signature->function->n_parameters;

    for (int i = 0; i < count; i++)
        if (signature->parameters[i].kind != TENON_KIND_HANDLE &&
            !is_plain_number_kind(signature->parameters[i].kind))
            return call_on_any;
    return count <= USUAL_ARGUMENTS ? callers[count] : call_on_any;
}

/* All that can raise comes before the call or after its end, so it needs no protection. The proxy
 * waits on top of the stack, which rules out callbacks. */
int call_maker(lua_State *L)
{
    struct callee *callee = lua_touserdata(L, lua_upvalueindex(CALLEE));
    const tenon_handle_type *type = callee->signature->result.handle;
    int count = lua_gettop(L);
    tenon_value args[FEW_ARGUMENTS], result;
    tenon_direct call;

    if (TENON_UNLIKELY(count > FEW_ARGUMENTS))
        return call_directly(L);
    if (TENON_UNLIKELY(!callee->has_metatable)) {
        push_metatable(L, tenon_handle_class(type));
        lua_replace(L, lua_upvalueindex(MADE_METATABLE));
        callee->has_metatable = true;
    }

    struct proxy *proxy = push_blank_proxy(L, type);
    tenon_status status = run_plain(L, callee, &call, args, count, &result);

    if (TENON_UNLIKELY(status != TENON_LAST || result.dword != TENON_HANDLE))
        return finish(L, &(struct direct_outcome){&call, status, args, count, &result, false});

    void *body = tenon_body_of(result);
    bool is_new = tenon_direct_keep(&call, body);

    tenon_direct_clear(&call);
    if (TENON_UNLIKELY(!is_new) && find_proxy(L, lua_upvalueindex(PROXIES), result)) {
        tenon_counted_release(body);
        return 1;
    }
    *proxy = (struct proxy){&proxy_signature, result, NULL, body};
    lua_pushvalue(L, lua_upvalueindex(MADE_METATABLE));
    lua_setmetatable(L, -2);
    enter_proxy(L, lua_upvalueindex(PROXIES), result);
    return 1;
}

tenon_value *read_slots(lua_State *L, tenon_direct *call, const struct arguments *arguments,
                        tenon_value *few)
{
    const tenon_signature *signature = call->signature;
    int count = arguments->count;
    tenon_value *slots = few && count <= FEW_ARGUMENTS
                             ? few
                             : tenon_direct_allocate(call, (size_t)count * sizeof *slots);

    for (int i = 0; slots && i < count; i++)
        slots[i] =
            is_slot(L, i + 1, signature, i) ? read_slot(L, i + 1, call, i) : arguments->values[i];
    return slots;
}

/* It has a frame of its own, since a pause keeps only a kilobyte above where the lock was taken. */
static TENON_NOINLINE int call_on_arguments(lua_State *L, const struct callee *callee,
                                            struct arguments *arguments)
{
    const tenon_signature *signature = callee->signature;
    tenon_value results[count_results(signature)];
    tenon_direct call;

    tenon_direct_open(&call, sizeof call, signature);

    const tenon_value *args = read_slots(L, &call, arguments, arguments->few);
    tenon_status status =
        args ? tenon_direct_call(&call, args, arguments->count, results) : TENON_ERROR;

    if (signature->parallel || status != TENON_LAST || callee->has_columns ||
        !push_scalar(L, *results))
        return finish(
            L, &(struct direct_outcome){&call, status, args, arguments->count, results, false});
    tenon_direct_close(&call);
    tenon_leave();
    return 1;
}

int call_directly(lua_State *L)
{
    const struct callee *callee = lua_touserdata(L, lua_upvalueindex(CALLEE));
    struct arguments arguments;

    arguments.count = lua_gettop(L);
    arguments.values = arguments.few;
    if (!callee->signature->parallel)
        enter_with_arguments(L, callee, 0, arguments.count, &arguments);

    int count = call_on_arguments(L, callee, &arguments);

    if (arguments.values != arguments.few)
        forget_released(L);
    return count;
}

/* Aggregates. A table has an element for each row, and any other argument stands for all of them.
 * These run in a protected call, which has the record and then the arguments. */

enum { FIRST_COLUMN = 2 };

static int refuse_columns(lua_State *L, const tenon_function *function, const char *problem)
{
    return raise_error(
        L, &(tenon_error){.message = lua_pushfstring(L, "%s: %s", function->name, problem)});
}

static lua_Integer count_rows(lua_State *L, const tenon_function *function, int count,
                              bool *is_table)
{
    lua_Integer rows = -1;

    for (int i = 0, index = FIRST_COLUMN; i < count; i++, index++) {
        if (!(is_table[i] = lua_istable(L, index)))
            continue;

        lua_Integer length = length_of(L, index);

        if (!ends_at(L, index, length))
            refuse_columns(L, function, "each table must be a sequence");
        if (rows >= 0 && length != rows)
            refuse_columns(L, function,
                           lua_pushfstring(L,
                                           "the tables must have the same length, and have %I "
                                           "and %I",
                                           rows, length));
        rows = length;
    }
    return rows >= 0 ? rows : refuse_columns(L, function, "it takes a table of values");
}

static int aggregate_rows(lua_State *L)
{
    tenon_direct *call = lua_touserdata(L, 1);
    const tenon_signature *signature = call->signature;
    int count = lua_gettop(L) - 1;

    if (count > signature->function->n_parameters)
        refuse_columns(L, signature->function,
                       lua_pushfstring(L, "it takes at most %d, and was given %d",
                                       signature->function->n_parameters, count));
    luaL_checkstack(L, LUA_MINSTACK + 1, NULL);

    bool is_table[count + 1];
    lua_Integer rows = count_rows(L, signature->function, count, is_table);
    tenon_value args[count + 1], results[count_results(signature)];
    tenon_status status = tenon_direct_call(call, NULL, 0, results);

    luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    for (lua_Integer row = 1; row <= rows && status <= TENON_LAST; row++, lua_pop(L, count)) {
        for (int i = 0, index = FIRST_COLUMN + count; i < count; i++, index++) {
            if (is_table[i])
                lua_rawgeti(L, FIRST_COLUMN + i, row);
            else
                lua_pushvalue(L, FIRST_COLUMN + i);
            args[i] = is_slot(L, index, signature, i) ? read_slot(L, index, call, i)
                                                      : read_argument(L, index, signature, i);
        }
        status = tenon_direct_aggregate(call, TENON_STEP, args, count, NULL);
        if (status == TENON_ERROR)
            return raise_error(L, tenon_direct_error(call, &wording, args, count));
    }
    if (status <= TENON_LAST)
        status = tenon_direct_aggregate(call, TENON_VALUE, NULL, 0, results);
    lua_settop(L, 0);
    lua_pushlightuserdata(L, &(struct direct_outcome){call, status, .results = results});
    count = push_direct_outcome(L);
    check(L, tenon_direct_close(call));
    return count;
}

int call_aggregate(lua_State *L)
{
    const struct callee *callee = lua_touserdata(L, lua_upvalueindex(CALLEE));
    bool needs_lock = !callee->signature->parallel;
    tenon_direct call;

    tenon_direct_open(&call, sizeof call, callee->signature);
    lua_pushcfunction(L, aggregate_rows);
    lua_pushlightuserdata(L, &call);
    lua_rotate(L, 1, 2);
    if (needs_lock)
        enter(L);

    int caught = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);

    tenon_direct_close(&call);
    if (needs_lock)
        tenon_leave();
    return caught == LUA_OK ? lua_gettop(L) : lua_error(L);
}
