/* Lua functions that call a plugin's. */
#include "hosts/lua/host.h"

static bool is_left_for_slot(lua_State *L, int index, const struct callee *callee, int position)
{
    return callee->is_direct && is_slot(L, index, callee->signature, position);
}

static int read_into_list(lua_State *L)
{
    struct arguments *arguments = lua_touserdata(L, 1);
    const tenon_signature *signature = arguments->callee->signature;
    size_t count;

    if (!tenon_new_structure(TENON_LIST, (size_t)arguments->count, &arguments->list))
        return raise_latest_error(L);
    for (int i = 0; i < arguments->count; i++) {
        tenon_value value = tenon_null();

        if (!is_left_for_slot(L, i + 2, arguments->callee, i) &&
            !read_scalar(L, i + 2, tenon_kind_at(signature, i), &value))
            value = read_argument(L, i + 2, signature, i);
        check(L, tenon_add(arguments->list, value));
    }
    arguments->values = tenon_elements_of(arguments->list, &count);
    return 0;
}

/* Converts as many of the first `count` values on the stack as need no lock. */
static TENON_ALWAYS_INLINE int read_scalars(lua_State *L, const struct callee *callee, int count,
                                            tenon_value *few, int room)
{
    int read = 0;

    if (TENON_LIKELY(count <= room))
        while (read < count &&
               TENON_LIKELY(
                   read_scalar(L, read + 1, tenon_kind_at(callee->signature, read), &few[read])))
            read++;
    return read;
}

void enter_with_arguments(lua_State *L, const struct callee *callee, int read, int count,
                          struct arguments *arguments)
{
    arguments->callee = callee;
    arguments->count = count;
    arguments->values = arguments->few;
    if (count <= FEW_ARGUMENTS && tenon_enter()) {
        while (read < count && (is_left_for_slot(L, read + 1, callee, read) ||
                                read_flat(L, read + 1, tenon_kind_at(callee->signature, read),
                                          &arguments->few[read])))
            read++;
        if (read == count)
            return;
        tenon_leave();
    }

    int top = lua_gettop(L);

    luaL_checkstack(L, count, NULL);
    for (int i = 1; i <= count; i++)
        lua_pushvalue(L, i);
    run_and_hold(L, read_into_list, arguments, top + 1);
}

static TENON_ALWAYS_INLINE int finish_call(lua_State *L, const struct callee *callee, int status,
                                           const tenon_value *args, int count,
                                           const tenon_value *result)
{
    if (TENON_LIKELY(status == TENON_RESULT && !callee->has_columns))
        return push_scalar(L, *result);
    if (status == (TENON_HOLDING | TENON_ERROR))
        tenon_explain_call(&wording, callee->signature, args, count);
    if (status != TENON_FAILED)
        return finish_holding(L, status, callee->function, result);
    lua_pushnil(L);
    return 1;
}

enum { MOST_SCALARS = 1000 };

/* Gives -1, having made no call, unless all are scalars. A pause keeps only a few locals alive. */
static TENON_NOINLINE int call_with_many(lua_State *L, const struct callee *callee, int count)
{
    tenon_value values[count], result;

    if (read_scalars(L, callee, count, values, count) < count)
        return -1;
    return finish_call(L, callee, tenon_call_holding(callee->value, values, count, &result), values,
                       count, &result);
}

static int call_function(lua_State *L)
{
    const struct callee *callee = lua_touserdata(L, lua_upvalueindex(CALLEE));
    int count = lua_gettop(L), status, n_results;
    struct arguments arguments;
    tenon_value result;
    int read = read_scalars(L, callee, count, arguments.few, FEW_ARGUMENTS);

    if (TENON_LIKELY(read == count)) {
        status = tenon_call_holding(callee->value, arguments.few, count, &result);
        return finish_call(L, callee, status, arguments.few, count, &result);
    }
    if (count > FEW_ARGUMENTS && count <= MOST_SCALARS &&
        (n_results = call_with_many(L, callee, count)) >= 0)
        return n_results;
    enter_with_arguments(L, callee, read, count, &arguments);
    status = tenon_call_holding(callee->value, arguments.values, count, &result);
    tenon_leave();
    n_results = finish_call(L, callee, status, arguments.values, count, &result);

    /* Only then may there have been a function among them. */
    if (arguments.values != arguments.few)
        forget_released(L);
    return n_results;
}

static int start_generator(lua_State *L)
{
    struct callee *callee = lua_touserdata(L, lua_upvalueindex(CALLEE));
    int count = lua_gettop(L);
    struct iterator *iterator = push_iterator(L, callee);
    struct arguments arguments;
    int read = read_scalars(L, callee, count, arguments.few, FEW_ARGUMENTS);

    if (TENON_LIKELY(read == count)) {
        iterator->generator =
            tenon_restart(iterator->generator, callee->value, arguments.few, count);
    } else {
        enter_with_arguments(L, callee, read, count, &arguments);
        iterator->generator =
            tenon_restart(iterator->generator, callee->value, arguments.values, count);
        tenon_leave();
    }
    return iterator->generator ? count_loop_values(iterator) : luaL_error(L, "not enough memory");
}

static int start_stream(lua_State *L)
{
    struct callee *callee = lua_touserdata(L, lua_upvalueindex(CALLEE));
    int count = lua_gettop(L);
    struct iterator *iterator = push_iterator(L, callee);

    open_stream(L, callee, count, iterator);
    return count_loop_values(iterator);
}

/* Another finaliser may yet call the function, which is then an error. */
static int release_callee(lua_State *L)
{
    struct callee *callee = lua_touserdata(L, 1);

    tenon_ref *ref = callee->ref;

    callee->value = tenon_null();
    callee->ref = NULL;
    tenon_ref_drop(ref);
    return 0;
}

/* Has the callee on top of the stack keep its value alive. */
static void hold_callee(lua_State *L, struct callee *callee)
{
    static const luaL_Reg metamethods[] = {{"__gc", release_callee}, {NULL, NULL}};

    pace_by_resources(L);
    pace_by_userdata(L, 0);
    push_own_metatable(L, metamethods);
    lua_setmetatable(L, -2);
    if (!(callee->ref = tenon_ref_new(callee->value)))
        raise_latest_error(L);
}

static lua_CFunction code_for(struct callee *callee)
{
    if (callee->function && callee->function->start)
        return callee->is_direct ? start_stream : start_generator;
    if (!callee->is_direct)
        return call_function;
    if (callee->signature->aggregate)
        return call_aggregate;
    if (!callee->signature->parallel || !callee->signature->call || callee->has_columns)
        return call_directly;
    if (!callee->signature->result.handle || !callee->signature->makes)
        return parallel_code_for(callee);
    return tenon_takes_callbacks(callee->signature) ? call_directly : call_maker;
}

void push_function(lua_State *L, tenon_value callable)
{
    if (push_wrapped_function(L, callable))
        return;

    luaL_checkstack(L, 8, NULL);

    struct callee *callee = lua_newuserdatauv(L, sizeof *callee, 0);
    const tenon_function *function = tenon_function_of(callable);

    *callee = (struct callee){callable, function, tenon_signature_of(function),
                              .has_columns = function && function->n_columns > 0};
    callee->is_direct = callee->signature && tenon_has_direct_entry(callee->signature);
    for (int i = 0; i < USUAL_ARGUMENTS; i++) {
        int kind = tenon_kind_at(callee->signature, i);
        bool takes_any = tenon_is_integer_kind(kind) && kind != TENON_KIND_UINT64;

        callee->kinds[i] = takes_any ? TENON_KIND_INT64 : (uint8_t)kind;
    }
    if (TENON_HAS_HEAP &&
        (!callee->function || callee->function->proc != tenon_identity_of(callable)))
        hold_callee(L, callee);

    lua_CFunction code = code_for(callee);
    int first = lua_gettop(L);

    if (code == start_stream || code == start_generator) {
        push_iterator_upvalues(L);
    } else if (code == call_maker) {
        lua_pushnil(L);
        push_proxies(L);
    }
    lua_pushcclosure(L, code, lua_gettop(L) - first + 1);
}

bool read_function(lua_State *L, int index, tenon_value *out)
{
    lua_CFunction code = lua_tocfunction(L, index);

    if (code != call_function && code != start_generator && code != start_stream &&
        code != call_directly && code != call_maker && code != call_aggregate &&
        !(code && is_parallel_code(code)))
        return false;
    lua_getupvalue(L, index, CALLEE);
    *out = ((struct callee *)lua_touserdata(L, -1))->value;
    lua_pop(L, 1);
    return true;
}
