/* Generators as Lua iterators. One userdata is both the loop's state and its closing value, so
 * leaving the loop by any route closes the generator at once.
 *
 * Making and closing that takes longer than all the rest of a short loop. So a function that has no
 * cleanup to be prompt about also has one reusable iterator, which serves loop after loop for as
 * long as each runs to its end. The loop's state is then a serial number, and its function holds
 * the iterator. One that is left early is lost to the collector, since the function holds it only
 * weakly. */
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
        L, iterator && lua_rawlen(L, 1) >= sizeof *iterator && iterator->signature == &signature, 1,
        "iterator state");
    return iterator;
}

static void note_closing(struct iterator *iterator, bool was_open)
{
    leave_lane(iterator);
    if (iterator->is_free) /* Its last loop ran out, and was not cut short. */
        iterator->serial += SHORTCUTS;
    iterator->is_free = false;
    count_open_iterators(was_open && !iterator->serial ? -1 : 0);
}

static tenon_generator *take_generator(struct iterator *iterator)
{
    tenon_generator *generator = iterator->generator;

    iterator->generator = NULL;
    note_closing(iterator, generator);
    return generator;
}

void retire_iterator(struct iterator *iterator)
{
    if (iterator->serial)
        iterator->is_free = true;
    else
        note_closing(iterator, true);
}

static int end_stream(lua_State *L, struct iterator *iterator, bool (*take_lock)(void))
{
    struct stream *stream = iterator->stream;

    /* Its finaliser must come again, if this is it. */
    if (stream->state == STREAM_BUSY) {
        lua_getmetatable(L, 1);
        lua_setmetatable(L, 1);
        return 0;
    }
    note_closing(iterator, stream->state != STREAM_CLOSED);
    if (!TENON_HAS_HEAP || stream->call.signature->parallel) {
        close_stream(iterator);
        return 0;
    }
    stream->state = STREAM_BUSY;
    if (!take_lock())
        drop_stream(iterator);
    else if (close_stream(iterator))
        tenon_leave();
    else
        return finish_holding(L, TENON_HOLDING | TENON_ERROR, NULL, NULL);
    forget_released(L);
    return 0;
}

static int end_iteration(lua_State *L, bool (*take_lock)(void))
{
    struct iterator *iterator = check_iterator(L);

    if (iterator->stream)
        return end_stream(L, iterator, take_lock);
    if (!iterator->generator)
        return 0;
    if (!take_lock())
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

/* Only Lua's collector closes a reusable one, and another finaliser may have been using it. */
static int step_closed(lua_State *L, const struct iterator *iterator)
{
    return iterator->serial && !iterator->is_free
               ? luaL_error(L, "cannot use an iterator that Lua has already finalised")
               : 0;
}

static TENON_NOINLINE int finish_other_step(lua_State *L, struct stream *stream,
                                            tenon_status status, const tenon_value *result)
{
    if (status == TENON_FAILED && !tenon_direct_owns_memory(&stream->call)) {
        close_stream(stream->iterator);
        retire_iterator(stream->iterator);
        return 0;
    }
    if (status != TENON_RESULT || result->dword == TENON_NULL || result->dword < TENON_REAL ||
        stream->call.signature->result.element)
        return finish_step(L, stream->iterator, status, result);
    push_atom(L, *result);
    return 1;
}

static TENON_ALWAYS_INLINE int finish_parallel_step(lua_State *L, struct stream *stream,
                                                    tenon_status status, const tenon_value *result)
{
    if (TENON_UNLIKELY(status != TENON_RESULT))
        return finish_other_step(L, stream, status, result);
    if (TENON_LIKELY(result->dword == TENON_INTEGER))
        lua_pushinteger(L, tenon_integer_of(*result));
    else if (result->dword == TENON_REAL)
        lua_pushnumber(L, tenon_real_of(*result));
    else
        return finish_other_step(L, stream, TENON_RESULT, result);
    return 1;
}

static TENON_NOINLINE int step_parallel_slowly(lua_State *L, struct stream *stream)
{
    tenon_value result;
    tenon_status status;

    if (stream->state == STREAM_CLOSED)
        return step_closed(L, stream->iterator);
    if (stream->state == STREAM_BUSY)
        return step_stream(L, stream->iterator);
    if (stream->state == STREAM_READY) {
        stream->state = STREAM_BEGUN;
        status = tenon_direct_start(&stream->call, stream->args, stream->argc, &result);
    } else {
        status = tenon_direct_next(&stream->call, &result);
    }
    return finish_parallel_step(L, stream, status, &result);
}

/* For a parallel function with one result. Ruling out the slow paths of tenon_direct_next() first
 * leaves few registers to save. */
static TENON_ALWAYS_INLINE int step_parallel(lua_State *L, struct stream *stream)
{
    tenon_direct *call = &stream->call;
    tenon_value result;

    if (TENON_UNLIKELY(stream->state != STREAM_BEGUN || call->owned != call->lasting ||
                       call->report || !call->is_suspended))
        return step_parallel_slowly(L, stream);
    tenon_direct_clear(call);

    tenon_status status = tenon_direct_step(call, (tenon_direct_frame *)(call + 1), &result);

    return finish_parallel_step(L, stream, status, &result);
}

static TENON_ALWAYS_INLINE int step(lua_State *L, struct iterator *iterator, bool is_reusable)
{
    tenon_value result;

    if (TENON_UNLIKELY(!iterator->generator))
        return iterator->stream && iterator->stream->state != STREAM_CLOSED
                   ? step_stream(L, iterator)
                   : step_closed(L, iterator);

    int status = tenon_resume_holding(iterator->generator, &result);

    if (TENON_LIKELY(status == TENON_RESULT && !iterator->has_columns)) {
        push_atom(L, result);
        return result.dword == TENON_NULL ? start_with_value(L, 1) : 1;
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
    return start_with_value(L, finish_holding(L, status, iterator->function, &result));
}

static int step_closable(lua_State *L)
{
    return step(L, check_iterator(L), false);
}

static int step_closable_parallel(lua_State *L)
{
    struct iterator *iterator = check_iterator(L);

    return iterator->is_quick ? step_parallel(L, iterator->stream) : step_closable(L);
}

/* Given the serial number of an earlier loop, which has run out. */
static int step_earlier_loop(lua_State *L)
{
    luaL_argexpected(L, lua_isinteger(L, 1), 1, "iterator state");
    return 0;
}

static int step_reusable(lua_State *L)
{
    struct iterator *iterator = lua_touserdata(L, lua_upvalueindex(1));

    return TENON_LIKELY(lua_tointeger(L, 1) == iterator->serial) ? step(L, iterator, true)
                                                                 : step_earlier_loop(L);
}

static int step_reusable_parallel(lua_State *L)
{
    lua_Integer serial = lua_tointeger(L, 1);
    struct lane *lane = &lanes[(lua_Unsigned)serial % SHORTCUTS];

    if (TENON_UNLIKELY(atomic_load_explicit(&lane->serial, memory_order_relaxed) != serial))
        return step_reusable(L);
    return step_parallel(L, atomic_load_explicit(&lane->stream, memory_order_relaxed));
}

bool is_step_function(lua_State *L, int index)
{
    lua_CFunction code = lua_tocfunction(L, index);

    return code == step_closable || code == step_closable_parallel || code == step_reusable ||
           code == step_reusable_parallel;
}

void push_iterator_upvalues(lua_State *L)
{
    static const luaL_Reg metamethods[] = {
        {"__close", close_iterator}, {"__gc", finalize_iterator}, {NULL, NULL}};

    push_own_metatable(L, metamethods);
    push_weak_table(L);
}

static bool is_quick(const struct callee *callee)
{
    return callee->is_direct && callee->signature->parallel && !callee->has_columns;
}

static struct iterator *new_iterator(lua_State *L, const struct callee *callee)
{
    bool has_stream = callee->is_direct && callee->signature->parallel;
    struct iterator *iterator = lua_newuserdatauv(
        L, sizeof *iterator + (has_stream ? size_of_stream(callee->signature) : 0),
        callee->is_direct ? callee->function->n_parameters : 0);

    *iterator = (struct iterator){
        .signature = &signature,
        .stream = has_stream ? place_stream(iterator + 1, iterator, callee->signature) : NULL,
        .function = callee->function,
        .has_columns = callee->has_columns,
        .is_quick = is_quick(callee)};
    lua_pushvalue(L, lua_upvalueindex(ITERATOR_METATABLE));
    lua_setmetatable(L, -2);
    return iterator;
}

static TENON_NOINLINE struct iterator *push_closable(lua_State *L, const struct callee *callee)
{
    enum { USUAL_NESTING = 8 };

    if (count_open_iterators(1) > USUAL_NESTING)
        pace_by_resources(L);
    pace_by_userdata(L, 0);
    lua_pushcfunction(L, is_quick(callee) ? step_closable_parallel : step_closable);

    struct iterator *iterator = new_iterator(L, callee);

    lua_pushnil(L);
    lua_pushvalue(L, -2);
    return iterator;
}

/* Replaces the nil on top of the stack with the new iterator's function. */
static TENON_NOINLINE struct iterator *new_reusable(lua_State *L, const struct callee *callee)
{
    lua_pop(L, 1);

    struct iterator *iterator = new_iterator(L, callee);

    iterator->is_free = true;
    if (iterator->is_quick)
        take_lane(iterator);
    lua_pushcclosure(L, is_quick(callee) ? step_reusable_parallel : step_reusable, 1);
    lua_pushvalue(L, -1);
    lua_rawseti(L, lua_upvalueindex(REUSABLE_STEP), 1);
    return iterator;
}

struct iterator *push_iterator(lua_State *L, struct callee *callee)
{
    if (!(callee->function->flags & TENON_OWES_NOTHING))
        return push_closable(L, callee);
    if (TENON_UNLIKELY(lua_rawgeti(L, lua_upvalueindex(REUSABLE_STEP), 1) == LUA_TNIL))
        callee->reusable = new_reusable(L, callee);

    struct iterator *iterator = callee->reusable;

    if (!iterator->is_free)
        return push_closable(L, callee);
    iterator->is_free = false;
    iterator->serial += SHORTCUTS;
    if (iterator->lane)
        atomic_store_explicit(&iterator->lane->serial, iterator->serial, memory_order_relaxed);
    lua_pushinteger(L, iterator->serial);
    return iterator;
}
