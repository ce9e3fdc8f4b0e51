/* Generators as Lua iterators. One userdata is both the loop's state and its closing value, so
 * leaving the loop by any route closes the generator at once.
 *
 * Making and closing that takes longer than all the rest of a short loop. So a function that has no
 * cleanup to be prompt about also has one reusable iterator, which serves loop after loop for as
 * long as each runs to its end. The loop's state is then a serial number, and its function holds
 * the iterator. One that is left early is lost to the collector, since the function holds it only
 * weakly. */
#include <stdatomic.h>

#include "hosts/lua/host.h"

static const char signature;

/* Only an estimate if several threads run Lua, since an exact count would slow every loop. */
static int count_open_iterators(int change)
{
    static atomic_int open;
    int count = atomic_load_explicit(&open, memory_order_relaxed) + change;

    atomic_store_explicit(&open, count > 0 ? count : 0, memory_order_relaxed);
    return count;
}

static struct iterator *check_iterator(lua_State *L)
{
    struct iterator *iterator = lua_touserdata(L, 1);

    luaL_argexpected(
        L, iterator && lua_rawlen(L, 1) == sizeof *iterator && iterator->signature == &signature, 1,
        "iterator state");
    return iterator;
}

static tenon_generator *take_generator(struct iterator *iterator)
{
    tenon_generator *generator = iterator->generator;

    iterator->generator = NULL;
    iterator->serial += iterator->is_free; /* Its last loop ran out, and was not cut short. */
    iterator->is_free = false;
    count_open_iterators(generator && !iterator->serial ? -1 : 0);
    return generator;
}

static int end_iteration(lua_State *L, bool (*enter)(void))
{
    struct iterator *iterator = check_iterator(L);

    if (!iterator->generator)
        return 0;
    if (!enter())
        tenon_drop(take_generator(iterator));
    else if (tenon_close(take_generator(iterator)))
        tenon_leave();
    else
        return finish_holding(L, TENON_HOLDING | TENON_ERROR, NULL, NULL);
    forget_released(L);
    return 0;
}

static int close_iterator(lua_State *L)
{
    return end_iteration(L, tenon_enter);
}

static int finalize_iterator(lua_State *L)
{
    return end_iteration(L, tenon_try_enter);
}

static TENON_NOINLINE void end_closable(lua_State *L, struct iterator *iterator)
{
    tenon_close(take_generator(iterator));
    forget_released(L);
}

static TENON_ALWAYS_INLINE int step(lua_State *L, struct iterator *iterator, bool is_reusable)
{
    tenon_value result;

    /* Only Lua's collector closes a reusable one, and another finaliser may have been using it. */
    if (!iterator->generator)
        return is_reusable ? luaL_error(L, "cannot use an iterator that Lua has already finalised")
                           : 0;

    int status = tenon_resume_holding(iterator->generator, &result);

    if (TENON_LIKELY(status == TENON_RESULT && !iterator->has_columns)) {
        push_atom(L, result);
        return 1;
    }
    if (status == TENON_FAILED) {
        if (is_reusable)
            iterator->is_free = true;
        else
            end_closable(L, iterator);
        return 0;
    }

    if (status == (TENON_HOLDING | TENON_ERROR))
        tenon_explain_generator(&wording, iterator->generator);

    /* A `for` loop would take `nil, reason` for the end of the results. */
    if (status == (TENON_HOLDING | TENON_FAILED))
        status = TENON_HOLDING | tenon_callback_error(tenon_last_reason(), NULL);
    return finish_holding(L, status, iterator->function, &result);
}

static int step_closable(lua_State *L)
{
    return step(L, check_iterator(L), false);
}

static int step_reusable(lua_State *L)
{
    struct iterator *iterator = lua_touserdata(L, lua_upvalueindex(1));

    if (TENON_LIKELY(lua_tointeger(L, 1) == iterator->serial))
        return step(L, iterator, true);

    /* The serial number of an earlier loop, which has run out. */
    luaL_argexpected(L, lua_isinteger(L, 1), 1, "iterator state");
    return 0;
}

bool is_step_function(lua_State *L, int index)
{
    lua_CFunction code = lua_tocfunction(L, index);

    return code == step_closable || code == step_reusable;
}

void push_iterator_upvalues(lua_State *L)
{
    static const luaL_Reg metamethods[] = {
        {"__close", close_iterator}, {"__gc", finalize_iterator}, {NULL, NULL}};

    if (luaL_newmetatable(L, "tenon.iterator"))
        luaL_setfuncs(L, metamethods, 0);
    push_weak_table(L);
}

static struct iterator *new_iterator(lua_State *L, const tenon_function *function)
{
    struct iterator *iterator = lua_newuserdatauv(L, sizeof *iterator, 0);

    *iterator = (struct iterator){.signature = &signature,
                                  .function = function,
                                  .has_columns = function && function->n_columns > 0};
    lua_pushvalue(L, lua_upvalueindex(ITERATOR_METATABLE));
    lua_setmetatable(L, -2);
    return iterator;
}

static TENON_NOINLINE struct iterator *push_closable(lua_State *L, const tenon_function *function)
{
    enum { USUAL_NESTING = 8 };

    if (count_open_iterators(1) > USUAL_NESTING)
        pace_by_resources(L);
    pace_by_userdata(L);
    lua_pushcfunction(L, step_closable);

    struct iterator *iterator = new_iterator(L, function);

    lua_pushnil(L);
    lua_pushvalue(L, -2);
    return iterator;
}

/* Replaces the nil on top of the stack with the new iterator's function. */
static TENON_NOINLINE struct iterator *new_reusable(lua_State *L, const tenon_function *function)
{
    lua_pop(L, 1);

    struct iterator *iterator = new_iterator(L, function);

    iterator->is_free = true;
    lua_pushcclosure(L, step_reusable, 1);
    lua_pushvalue(L, -1);
    lua_rawseti(L, lua_upvalueindex(REUSABLE_STEP), 1);
    return iterator;
}

struct iterator *push_iterator(lua_State *L, const tenon_function *function,
                               struct iterator **reusable)
{
    if (!function || !(function->flags & TENON_OWES_NOTHING))
        return push_closable(L, function);
    if (TENON_UNLIKELY(lua_rawgeti(L, lua_upvalueindex(REUSABLE_STEP), 1) == LUA_TNIL))
        *reusable = new_reusable(L, function);

    struct iterator *iterator = *reusable;

    if (!iterator->is_free)
        return push_closable(L, function);
    iterator->is_free = false;
    lua_pushinteger(L, ++iterator->serial);
    return iterator;
}
