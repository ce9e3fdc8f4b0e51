/* The Lua host's parts, as they call one another.
 *
 * A Lua error is a longjmp, and must never leave the runtime's lock held. So anything that can
 * raise one while the lock is held runs inside run_locked(), which catches it, unlocks and raises
 * it again. Numbers, strings and handles convert without raising, so the usual call needs none of
 * that. */
#ifndef HOSTS_LUA_HOST_H
#define HOSTS_LUA_HOST_H

#include <lauxlib.h>
#include <tenon.h>

#pragma GCC visibility push(hidden)

/* errors.c */

extern const tenon_wording wording;

/* Calls `body` with the lock held, on the values from `first` to the top, which it replaces with
 * its results. `data` is its first argument, as a light userdata. Returns how many results there
 * are. */
int run_locked(lua_State *L, lua_CFunction body, void *data, int first);

/* The same, but unless it raises an error, the caller owes a tenon_leave(). */
int run_and_hold(lua_State *L, lua_CFunction body, void *data, int first);

/* Raises the runtime's latest error. The lock is held, by run_locked(). */
int raise_latest_error(lua_State *L);

static inline void check(lua_State *L, bool succeeded)
{
    if (!succeeded)
        raise_latest_error(L);
}

/* Given a status with TENON_HOLDING in it, releases the lock and returns the outcome to Lua: its
 * values, or nil and its reason; or raises its error. */
int finish_holding(lua_State *L, int status, const tenon_function *function,
                   const tenon_value *result);

/* copiers.c: a copy of nested values, in either direction. Its tables are known by address. */

struct copier {
    tenon_copier pairs;
    lua_State *L;
    int inner; /* On the stack: a table of them all but the outermost, which is next; or nil. */
};

/* Pushes `inner`. The outermost table is to be pushed next. */
void begin_copy(struct copier *copier, lua_State *L);

void *keep_table(const struct copier *copier, int index);
void push_kept_table(const struct copier *copier, const void *address);

/* arguments.c */

/* The readers that give a bool raise no error, and give false for what they cannot convert. */

bool read_other_scalar(lua_State *L, int index, tenon_kind kind, tenon_value *out);

/* Nil, a boolean, a number or a proxy. Nothing is put in the heap, so it needs no lock. */
static TENON_ALWAYS_INLINE bool read_scalar(lua_State *L, int index, tenon_kind kind,
                                            tenon_value *out)
{
    if (TENON_UNLIKELY(!lua_isinteger(L, index)))
        return read_other_scalar(L, index, kind, out);
    *out = tenon_from_integer(lua_tointeger(L, index));
    return true;
}

/* A scalar or a string. */
bool read_atom(lua_State *L, int index, tenon_value *out);

/* An atom, or the usual table of atoms. */
bool read_flat(lua_State *L, int index, tenon_kind kind, tenon_value *out);

/* Converts any value, inside run_locked(), for that parameter of `signature` unless that is NULL.
 */
tenon_value read_argument(lua_State *L, int index, const tenon_signature *signature, int position);

static inline tenon_value read_value(lua_State *L, int index)
{
    return read_argument(L, index, NULL, 0);
}

/* results.c */

/* Pushes null, yes or a number that fits. Returns false for anything else. It never raises. */
static inline bool push_scalar(lua_State *L, tenon_value value)
{
    if (TENON_LIKELY(value.dword == TENON_INTEGER))
        lua_pushinteger(L, tenon_integer_of(value));
    else if (value.dword == TENON_REAL)
        lua_pushnumber(L, tenon_real_of(value));
    else if (value.dword == TENON_NULL || value.dword == TENON_YES)
        lua_pushboolean(L, value.dword == TENON_YES);
    else
        return false;
    return true;
}

/* Pushes that, or a string, which may raise. */
static inline void push_atom(lua_State *L, tenon_value value)
{
    if (!push_scalar(L, value))
        lua_pushlstring(L, value.vword.sptr, (size_t)value.dword);
}

/* These two run inside run_locked(). The second spreads a row over its declared columns, and
 * returns how many values it pushed. `function` may be NULL. */
void push_value(lua_State *L, tenon_value value);
int push_result(lua_State *L, const tenon_function *function, tenon_value value);

/* snapshots.c. Given a small result that has no more than atoms in it, releases the lock, pushes
 * what push_result() would, and returns how many values that is. Otherwise it does nothing, and
 * returns 0. */
int push_snapshot(lua_State *L, const tenon_function *function, const tenon_value *result);

/* proxies.c: userdata that stand for handles, objects and other values with no Lua form. */
void push_proxy(lua_State *L, tenon_value value);
bool read_proxy(lua_State *L, int index, tenon_value *out);

/* Whether it was a proxy until Lua finalised it. Only another finaliser can still have one. */
bool is_dead_proxy(lua_State *L, int index);

/* A new table that does not keep its values alive. */
void push_weak_table(lua_State *L);

/* Pushes the weak table of this state's proxies. A proxy's reference is NULL once it is finalised.
 */
void push_proxies(lua_State *L);
const tenon_ref *ref_of_proxy(lua_State *L, int index);

/* cycles.c. The first runs both collectors, and frees the cycles that pass through both heaps. */
void collect_everything(lua_State *L);
void restore_functions(lua_State *L);

/* pacing.c. Either may run Lua's finalisers. Call the first before making a userdata that has one,
 * and the second too if that may be left holding files, or memory that is not Lua's. */
void pace_by_userdata(lua_State *L);
void pace_by_resources(lua_State *L);

/* functions.c: Lua functions that stand for callable values. */

/* Their upvalues. Only a generator has the last two, and the last is a weak table of one function.
 */
enum { CALLEE = 1, ITERATOR_METATABLE, REUSABLE_STEP };

void push_function(lua_State *L, tenon_value callable);
bool read_function(lua_State *L, int index, tenon_value *out);

/* iterators.c */

struct iterator {
    const void *signature;
    tenon_generator *generator; /* NULL once it is closed. */
    const tenon_function *function;
    lua_Integer serial; /* Which of its loops a reusable one is serving; otherwise 0. */
    bool has_columns;
    bool is_free; /* It is reusable, and its latest loop has run out. */
};

/* Whether a value is the first of those that push_iterator() pushes. */
bool is_step_function(lua_State *L, int index);

/* Pushes the upvalues after CALLEE, which push_iterator() needs its caller to have. */
void push_iterator_upvalues(lua_State *L);

/* Pushes what a `for` loop needs, and gives the iterator whose generator is to be restarted.
 * `*reusable` is the caller's to keep for the next time. */
struct iterator *push_iterator(lua_State *L, const tenon_function *function,
                               struct iterator **reusable);

/* How many values push_iterator() pushed for it. */
static inline int count_loop_values(const struct iterator *iterator)
{
    return iterator->serial ? 2 : 4;
}

/* callbacks.c: callable values that stand for Lua functions. */
extern const tenon_callback lua_callback;
void open_bridge(lua_State *L);
bool has_callbacks(lua_State *L);

/* Lets go of the functions that the runtime has released. It never waits for the lock, or raises.
 */
void forget_released(lua_State *L);

/* The place in the registry of the function that a path ends at, which is about to be taken from
 * there; or LUA_NOREF if it is not this state's. */
int lend_function(lua_State *L, const tenon_edge *edge);
tenon_value wrap_function(lua_State *L, int index);
bool push_wrapped_function(lua_State *L, tenon_value value);

/* If `origin` is this state's, pushes the error that its latest callback raised. */
bool push_callback_error(lua_State *L, const void *origin);

#pragma GCC visibility pop

#endif
