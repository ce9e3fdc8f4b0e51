/* Reading a closure's upvalue takes Lua longer than the whole of a small parallel call. So the
 * first of those functions, and of their iterators, are also in tables that the whole process
 * shares. A function finds its entry by having code of its own, and an iterator by its loop's
 * serial number. Any that come later work all the same, from their upvalues. */
#include "hosts/lua/host.h"

/* These never change once made. A package may have no lock, so a flag guards the making. */
static struct callee callees[SHORTCUTS];

static TENON_ALWAYS_INLINE int call(lua_State *L, const struct callee *callee)
{
    return callee->caller(L, callee);
}

/* clang-format off */
#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define SIXTEEN(X, n) FOUR(X, n##0) FOUR(X, n##1) FOUR(X, n##2) FOUR(X, n##3)
#define EACH_SHORTCUT(X) SIXTEEN(X, 00) SIXTEEN(X, 01) SIXTEEN(X, 02) SIXTEEN(X, 03) \
                         SIXTEEN(X, 10) SIXTEEN(X, 11) SIXTEEN(X, 12) SIXTEEN(X, 13)

/* The compiler numbers them, in the order in which they are listed. */
#define NUMBER(name) SHORTCUT_##name,
#define DEFINE(name) \
    static int call_##name(lua_State *L) { return call(L, &callees[SHORTCUT_##name]); }
#define LIST(name) call_##name,

enum { EACH_SHORTCUT(NUMBER) };
EACH_SHORTCUT(DEFINE)
static const lua_CFunction codes[SHORTCUTS] = {EACH_SHORTCUT(LIST)};
/* clang-format on */

static int call_by_upvalue(lua_State *L)
{
    return call(L, lua_touserdata(L, lua_upvalueindex(CALLEE)));
}

lua_CFunction parallel_code_for(struct callee *callee)
{
    static atomic_flag is_busy = ATOMIC_FLAG_INIT;
    lua_CFunction code = call_by_upvalue;

    callee->caller = caller_for(callee->signature);
    if (atomic_flag_test_and_set(&is_busy))
        return code;
    for (int i = 0; i < SHORTCUTS && code == call_by_upvalue; i++) {
        if (!callees[i].signature)
            callees[i] = *callee;
        if (callees[i].signature == callee->signature)
            code = codes[i];
    }
    atomic_flag_clear(&is_busy);
    return code;
}

bool is_parallel_code(lua_CFunction code)
{
    for (int i = 0; i < SHORTCUTS; i++)
        if (code == codes[i])
            return true;
    return code == call_by_upvalue;
}

struct lane lanes[SHORTCUTS] = {{.serial = 1}};

/* The top bits of a serial number tell a lane's owners apart, and the bottom ones give the lane. */
void take_lane(struct iterator *iterator)
{
    static atomic_uint owners;

    for (int i = 0; i < SHORTCUTS; i++) {
        struct stream *none = NULL;

        if (!lanes[i].stream &&
            atomic_compare_exchange_strong(&lanes[i].stream, &none, iterator->stream)) {
            iterator->lane = &lanes[i];
            iterator->serial = (lua_Integer)(owners++ % (1 << 20) + 1) << 40 | i;
            return;
        }
    }
}

void leave_lane(struct iterator *iterator)
{
    if (!iterator->lane)
        return;
    iterator->lane->serial = iterator->lane - lanes + 1;
    iterator->lane->stream = NULL;
    iterator->lane = NULL;
}
