/* The Lua host's parts, as they call one another.
 *
 * A Lua error is a longjmp, and must never leave the runtime's lock held. So anything that can
 * raise one while the lock is held runs inside run_locked(), which catches it, unlocks and raises
 * it again. Numbers, strings and handles convert without raising, so the usual call needs none of
 * that. */
#ifndef HOSTS_LUA_HOST_H
#define HOSTS_LUA_HOST_H

#include <lauxlib.h>
#include <stdatomic.h>
#include <tenon.h>

#pragma GCC visibility push(hidden)

/* errors.c */

extern const tenon_wording wording;

/* tenon_enter(), or an error. */
void enter(lua_State *L);

/* Calls `body` with the lock held, on the values from `first` to the top, which it replaces with
 * its results. `data` is its first argument, as a light userdata. Returns how many results there
 * are. */
int run_locked(lua_State *L, lua_CFunction body, void *data, int first);

/* The same, but unless it raises an error, the caller owes a tenon_leave(). */
int run_and_hold(lua_State *L, lua_CFunction body, void *data, int first);

/* Calls `body` on `data` alone, and never raises. Returns how many results it pushed, or -1 if it
 * pushed an error. If it `reads_report`, no finaliser can replace the error or the reason first. */
int try_calling(lua_State *L, lua_CFunction body, void *data, bool reads_report);

/* For the body of a protected call, whose caller's caller gets the blame. */
int raise_error(lua_State *L, const tenon_error *error);

/* The lock is held, by run_locked(). */
static inline int raise_latest_error(lua_State *L)
{
    return raise_error(L, tenon_last_error());
}

static inline void check(lua_State *L, bool succeeded)
{
    if (!succeeded)
        raise_latest_error(L);
}

/* Given a status with TENON_HOLDING in it, releases the lock and returns the outcome to Lua: its
 * values, or nil and its reason; or raises its error. */
int finish_holding(lua_State *L, int status, const tenon_function *function,
                   const tenon_value *result);

/* nulls.c */

/* `tenon.null`, which is also lua-cjson's. */
static inline void push_null(lua_State *L)
{
    lua_pushlightuserdata(L, NULL);
}

static inline bool is_null(lua_State *L, int index)
{
    return lua_islightuserdata(L, index) && !lua_touserdata(L, index);
}

void replace_nil(lua_State *L, int index);

/* Keeps the `count` values of a step from ending their loop. Returns `count`. */
static inline int start_with_value(lua_State *L, int count)
{
    if (count > 0)
        replace_nil(L, -count);
    return count;
}

/* For the list on top of the stack, which has a null in it. */
void remember_length(lua_State *L, lua_Integer length);

/* What that was given, or 0; and the length of any table. Neither raises. */
lua_Integer remembered_length(lua_State *L, int index);
lua_Integer length_of(lua_State *L, int index);

/* A __pairs that goes from 1 to the length. */
int pair_elements(lua_State *L);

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

/* Null, a boolean, a number or the usual proxy. Nothing is put in the heap, so it needs no lock. */
static TENON_ALWAYS_INLINE bool read_scalar(lua_State *L, int index, tenon_kind kind,
                                            tenon_value *out)
{
    if (TENON_UNLIKELY(!lua_isinteger(L, index)))
        return read_other_scalar(L, index, kind, out);
    *out = tenon_from_integer(lua_tointeger(L, index));
    return true;
}

/* What a thread or a userdata is called, in an error. */
const char *describe_foreign(lua_State *L, int index);

/* Whether a table is a sequence of that length, as far as a quick look past its end can tell. */
bool ends_at(lua_State *L, int index, lua_Integer length);

/* A scalar or a string. */
bool read_atom(lua_State *L, int index, tenon_value *out);

/* An atom, or the usual table of plain ones. */
bool read_flat(lua_State *L, int index, tenon_kind kind, tenon_value *out);

/* Converts any value, inside run_locked(), for that parameter of `signature` unless that is NULL.
 */
tenon_value read_argument(lua_State *L, int index, const tenon_signature *signature, int position);

static inline tenon_value read_value(lua_State *L, int index)
{
    return read_argument(L, index, NULL, 0);
}

/* results.c */

/* Pushes null, a boolean or a number that fits. Returns false for anything else. It never raises.
 */
static TENON_ALWAYS_INLINE bool push_scalar(lua_State *L, tenon_value value)
{
    if (TENON_LIKELY(value.dword == TENON_INTEGER) || TENON_UNLIKELY(value.dword == TENON_UNSIGNED))
        lua_pushinteger(L, tenon_integer_of(value));
    else if (value.dword == TENON_REAL)
        lua_pushnumber(L, tenon_real_of(value));
    else if (value.dword == TENON_YES || tenon_is_false(value))
        lua_pushboolean(L, value.dword == TENON_YES);
    else if (value.dword == TENON_NULL)
        lua_pushnil(L);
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

struct proxy {
    const void *signature; /* Tells a proxy from any other userdata, faster than its metatable. */
    tenon_value value;

    /* It has one of these until it is finalised. */
    tenon_ref *ref;
    void *counted;
};

extern const char proxy_signature;

static TENON_ALWAYS_INLINE struct proxy *to_proxy(lua_State *L, int index)
{
    struct proxy *proxy = lua_touserdata(L, index);

    /* A light userdata has no length. */
    return proxy && lua_rawlen(L, index) == sizeof *proxy && proxy->signature == &proxy_signature
               ? proxy
               : NULL;
}

static TENON_ALWAYS_INLINE bool is_live_proxy(const struct proxy *proxy)
{
    return proxy && (proxy->counted || proxy->ref);
}

void push_proxy(lua_State *L, tenon_value value);

/* The same for a counted handle, which needs no lock. The caller keeps its reference. */
void push_counted(lua_State *L, void *body);

/* These give false for anything but a live proxy. The first is for the runtime, and may wait for
 * the lock; the second is for a parallel function. */
bool read_proxy(lua_State *L, int index, tenon_value *out);

static TENON_ALWAYS_INLINE bool peek_at_proxy(lua_State *L, int index, tenon_value *out)
{
    const struct proxy *proxy = to_proxy(L, index);

    if (TENON_UNLIKELY(!is_live_proxy(proxy)))
        return false;
    *out = proxy->value;
    return true;
}

/* The parts of a new proxy, which may run finalisers. `counted` is its type, if it is so held. */
struct proxy *push_blank_proxy(lua_State *L, const tenon_handle_type *counted);
void push_metatable(lua_State *L, tenon_value class);

/* `close`, whose upvalue is the class's own. */
int close_proxy(lua_State *L);

/* Whether it was a proxy until Lua finalised it. Only another finaliser can still have one. */
bool is_dead_proxy(lua_State *L, int index);

/* It is registered by address, since a process may have many copies of this host. */
void push_own_metatable(lua_State *L, const luaL_Reg *metamethods);

/* A new table that does not keep its values alive. */
void push_weak_table(lua_State *L);

/* Pushes the table that the registry has under `key`, making it first if need be. */
void push_cache(lua_State *L, const void *key, bool is_weak);

/* Pushes the weak table of this state's proxies. A proxy's reference is NULL once it is finalised,
 * and while it only counts its handle. */
void push_proxies(lua_State *L);
const tenon_ref *ref_of_proxy(lua_State *L, int index);

/* These use that table, at `proxies`. Its keys are numbers where they can be, since the collector
 * goes through an array much faster. The first pushes the value's proxy and gives true, or else
 * pushes nothing; the second enters the one that is on top of the stack. */
bool find_proxy(lua_State *L, int proxies, tenon_value value);

static TENON_ALWAYS_INLINE void enter_proxy(lua_State *L, int proxies, tenon_value value)
{
    unsigned number = tenon_number_of(value);

    lua_pushvalue(L, -1);
    if (TENON_LIKELY(number))
        lua_rawseti(L, proxies, number);
    else
        lua_rawsetp(L, proxies, tenon_identity_of(value));
}

/* handles.c: fills the metatable on top of the stack, inside run_locked(). */
void add_members(lua_State *L, tenon_value class);

/* cycles.c. The first runs both collectors, and frees the cycles that pass through both heaps. */
void collect_everything(lua_State *L);
void restore_functions(lua_State *L);

/* pacing.c. Either may run Lua's finalisers. Call the first before making a userdata that has one,
 * with the `bytes` that it stands for outside both heaps; and the second too if it may be left
 * holding files, or other memory. */
void pace_by_userdata(lua_State *L, size_t bytes);
void pace_by_resources(lua_State *L);

/* functions.c: Lua functions that stand for callable values. */

/* Their upvalues. Only a generator has the last two, and the last is a weak table of one function.
 */
enum { CALLEE = 1, ITERATOR_METATABLE, REUSABLE_STEP };

/* Those of call_maker() instead. The second is nil until its first call. */
enum { MADE_METATABLE = CALLEE + 1, PROXIES };

enum { USUAL_ARGUMENTS = 4, FEW_ARGUMENTS = 16 };

struct callee;
typedef int parallel_caller(lua_State *L, const struct callee *callee);

struct callee {
    tenon_value value;
    const tenon_function *function; /* NULL unless it is a procedure. */
    const tenon_signature *signature;
    bool has_columns, is_direct, has_metatable;
    tenon_ref *ref; /* NULL for a library's function, which is never collected. */
    struct iterator *reusable;
    parallel_caller *caller; /* If parallel_code_for() gave its code. */

    /* Of its first parameters. It is TENON_KIND_INT64 for all that are read as that one is. */
    uint8_t kinds[USUAL_ARGUMENTS];
};

struct arguments {
    const struct callee *callee;
    int count;
    const tenon_value *values;
    tenon_value few[FEW_ARGUMENTS];
    tenon_value list; /* What holds `values`, when `few` does not. */
};

/* Converts the values on the stack from `read` to `count`, but for a direct call's slots, and
 * returns with the lock held, which keeps them alive. */
void enter_with_arguments(lua_State *L, const struct callee *callee, int read, int count,
                          struct arguments *arguments);

void push_function(lua_State *L, tenon_value callable);
bool read_function(lua_State *L, int index, tenon_value *out);

/* slots.c */

/* Whether an argument of a direct call goes as a slot, and not as a value of the runtime's. */
static inline bool is_slot(lua_State *L, int index, const tenon_signature *signature, int position)
{
    tenon_kind kind = tenon_kind_at(signature, position);

    return signature->parallel || tenon_prototype_at(signature, position) ||
           (kind == TENON_KIND_HANDLE ? !peek_at_proxy(L, index, &(tenon_value){0})
                                      : kind != TENON_KIND_ANY && kind <= TENON_KIND_C_STRING);
}

static TENON_ALWAYS_INLINE bool is_plain_number_kind(int kind)
{
    return tenon_is_integer_kind(kind) || kind == TENON_KIND_C_INTEGER ||
           kind == TENON_KIND_DOUBLE || kind == TENON_KIND_FLOAT || kind == TENON_KIND_C_DOUBLE;
}

/* Reads a number that needs no second look, with one call of Lua's. */
static TENON_ALWAYS_INLINE bool read_plain_number(lua_State *L, int index, int kind,
                                                  tenon_value *out)
{
    int is_number;

    if (TENON_LIKELY(tenon_is_integer_kind(kind) || kind == TENON_KIND_C_INTEGER)) {
        lua_Integer n = lua_tointegerx(L, index, &is_number);

        *out = tenon_signed_slot(n);
        return is_number && (TENON_LIKELY(n >= 0) || kind != TENON_KIND_UINT64);
    }
    if (!is_plain_number_kind(kind))
        return false;

    /* A larger one may be an integer, which must not be rounded. */
    double x = lua_tonumberx(L, index, &is_number);

    *out = tenon_real_slot(x);
    return is_number && __builtin_fabs(x) < (kind == TENON_KIND_FLOAT ? 0x1p24 : 0x1p53);
}

/* The same for as many of the first `count` arguments as it can, which is the number that it gives.
 */
static TENON_ALWAYS_INLINE int read_usual_slots(lua_State *L, const struct callee *callee,
                                                int count, bool takes_handles, tenon_value *out)
{
    TENON_UNROLLED
    for (int i = 0; i < USUAL_ARGUMENTS; i++) {
        if (i == count)
            return i;

        int kind = callee->kinds[i];
        bool is_read = TENON_LIKELY(kind == TENON_KIND_INT64)
                           ? read_plain_number(L, i + 1, TENON_KIND_INT64, &out[i])
                       : kind == TENON_KIND_DOUBLE
                           ? read_plain_number(L, i + 1, TENON_KIND_DOUBLE, &out[i])
                       : takes_handles && kind == TENON_KIND_HANDLE
                           ? peek_at_proxy(L, i + 1, &out[i])
                           : read_plain_number(L, i + 1, kind, &out[i]);

        if (TENON_UNLIKELY(!is_read))
            return i;
    }
    return USUAL_ARGUMENTS;
}

/* Reads any. A string is borrowed, and what has to be converted belongs to the record. */
tenon_value read_slot(lua_State *L, int index, tenon_direct *call, int position);

/* The same for what must be a number or a boolean. A uint64_t `takes_bits` of a negative one. */
tenon_value read_number_slot(lua_State *L, int index, int kind, bool takes_bits);

static inline int count_results(const tenon_signature *signature)
{
    return signature->function->n_columns > 0 ? signature->function->n_columns : 1;
}

static inline const tenon_declared *types_of_results(const tenon_signature *signature)
{
    return signature->function->n_columns > 0 ? signature->columns : &signature->result;
}

/* Pushes a result or its columns, and returns how many that is. It may raise. */
int push_slots(lua_State *L, const tenon_signature *signature, const tenon_value *slots);

/* Text, bytes or an array. It may raise. */
void push_span(lua_State *L, const tenon_declared *type, tenon_value span);

/* closures.c. The second pushes the error that one among a call's arguments has raised, if any. */
tenon_value lend_closure(lua_State *L, int index, tenon_direct *call, bool takes_bits);
bool push_closure_error(lua_State *L, const tenon_value *args, int count);

/* direct.c */

/* For a parallel function that has one result. */
parallel_caller *caller_for(const tenon_signature *signature);

/* A function's code: for any plain one, for a parallel one that gives a handle which it may have
 * made, and for an aggregate. */
int call_directly(lua_State *L);
int call_maker(lua_State *L);
int call_aggregate(lua_State *L);

/* All the arguments, from the stack or else from `arguments`. They go in `few`, unless that is NULL
 * or there are more than FEW_ARGUMENTS. NULL if the record has an error. */
tenon_value *read_slots(lua_State *L, tenon_direct *call, const struct arguments *arguments,
                        tenon_value *few);

struct direct_outcome {
    tenon_direct *call;
    tenon_status status;
    const tenon_value *args;
    int argc;
    const tenon_value *results;
    bool is_step;
};

/* Pushes its values, or nil and its reason, or its error; and returns what try_calling() does. */
int try_pushing(lua_State *L, struct direct_outcome *outcome);

/* streams.c */

struct stream {
    enum { STREAM_BEGUN, STREAM_READY, STREAM_BUSY, STREAM_CLOSED } state;
    bool has_handles; /* It has a reference to each among the arguments. */
    int argc;
    tenon_value *args, few[USUAL_ARGUMENTS];
    tenon_ref *values; /* Or NULL. */
    struct iterator *iterator;
    tenon_direct call; /* Its frame follows. */
};

/* A closed stream of a parallel function, in that many bytes of any alignment. */
size_t size_of_stream(const tenon_signature *signature);
struct stream *place_stream(void *memory, struct iterator *iterator,
                            const tenon_signature *signature);

/* Takes the first `count` values on the stack, just after push_iterator(). */
void open_stream(lua_State *L, const struct callee *callee, int count, struct iterator *iterator);

/* The step of an open stream; and the rest of one that the caller has made. */
int step_stream(lua_State *L, struct iterator *iterator);
int finish_step(lua_State *L, struct iterator *iterator, tenon_status status,
                const tenon_value *results);

/* It never raises, and gives what tenon_direct_close() does. */
bool close_stream(struct iterator *iterator);

/* The same for a function that is not parallel, with no wait for the lock. */
void drop_stream(struct iterator *iterator);

/* iterators.c */

struct iterator {
    const void *signature;
    tenon_generator *generator; /* NULL once it is closed. */
    struct stream *stream;      /* In place of that, for a direct call; or NULL. */
    const tenon_function *function;
    lua_Integer serial; /* Which of its loops a reusable one is serving; otherwise 0. */
    struct lane *lane;  /* Or NULL. */
    bool has_columns;
    bool is_quick; /* Its function is parallel, and has one result. */
    bool is_free;  /* It is reusable, and its latest loop has run out. */
};

/* Whether a value is the first of those that push_iterator() pushes. */
bool is_step_function(lua_State *L, int index);

/* Pushes the upvalues after CALLEE, which push_iterator() needs its caller to have. */
void push_iterator_upvalues(lua_State *L);

/* Pushes what a `for` loop needs, and gives the iterator whose generator is to be restarted. */
struct iterator *push_iterator(lua_State *L, struct callee *callee);

/* Says that its stream has ended by itself. */
void retire_iterator(struct iterator *iterator);

/* How many values push_iterator() pushed for it. */
static inline int count_loop_values(const struct iterator *iterator)
{
    return iterator->serial ? 2 : 4;
}

/* shortcuts.c */

enum { SHORTCUTS = 128 };

/* Chooses its `caller`, and gives code that calls that. */
lua_CFunction parallel_code_for(struct callee *callee);
bool is_parallel_code(lua_CFunction code);

/* A reusable iterator's stream, and the serial number of the loop that it is serving. That of a
 * lane with no loop belongs to another lane, and so matches none. */
extern struct lane {
    _Alignas(64) _Atomic lua_Integer serial;
    struct stream *_Atomic stream;
} lanes[SHORTCUTS];

/* If one is free. The iterator must leave it when it is finalised. */
void take_lane(struct iterator *iterator);
void leave_lane(struct iterator *iterator);

/* module.c: pushes the table of a library's functions and constants, inside run_locked(). */
void push_library(lua_State *L, const tenon_library *library);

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

/* If `origin` is this state's, pushes the error that its latest callback raised, and forgets it. */
bool push_callback_error(lua_State *L, const void *origin);

#pragma GCC visibility pop

#endif
