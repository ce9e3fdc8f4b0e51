/* Lends a function to one call, as a typed callback. It runs on the caller's own coroutine, so like
 * one that table.sort is given, it cannot yield. Its error takes its place among the arguments.
 *
 * Its reply is left on top of the stack, where the next call puts the function. */
#include "hosts/lua/host.h"

struct closure {
    tenon_closure base;
    lua_State *L;
    int index;
    bool takes_bits, has_replied, has_raised;
};

struct visit {
    const tenon_prototype *prototype;
    const tenon_value *args;
};

/* Making a string or a table may raise an error too. */
static int push_and_call(lua_State *L)
{
    const struct visit *visit = lua_touserdata(L, 1);

    for (int i = 0; i < visit->prototype->n_parameters; i++)
        if (!push_scalar(L, visit->args[i]))
            push_span(L, &visit->prototype->parameters[i], visit->args[i]);
    lua_call(L, visit->prototype->n_parameters, 1);
    return 1;
}

static TENON_NOINLINE int call_with_spans(const struct closure *closure, struct visit visit)
{
    lua_pushcfunction(closure->L, push_and_call);
    lua_pushlightuserdata(closure->L, &visit);
    lua_pushvalue(closure->L, closure->index);
    return lua_pcall(closure->L, 2, 1, 0);
}

static TENON_NOINLINE tenon_value keep_error(struct closure *closure)
{
    lua_replace(closure->L, closure->index);
    closure->has_raised = true;
    return tenon_slot(TENON_RAISED, 0);
}

static tenon_value call_closure(tenon_closure *base, const tenon_prototype *prototype,
                                const tenon_value *args)
{
    struct closure *closure = (struct closure *)base;
    lua_State *L = closure->L;
    int pushed = 0, status;
    tenon_value reply;

    if (TENON_LIKELY(closure->has_replied))
        lua_copy(L, closure->index, -1);
    else
        lua_pushvalue(L, closure->index);
    closure->has_replied = true;
    while (pushed < prototype->n_parameters && TENON_LIKELY(push_scalar(L, args[pushed])))
        pushed++;
    if (TENON_LIKELY(pushed == prototype->n_parameters)) {
        status = lua_pcall(L, pushed, 1, 0);
    } else {
        lua_pop(L, pushed + 1);
        status = call_with_spans(closure, (struct visit){prototype, args});
    }
    if (TENON_UNLIKELY(status != LUA_OK))
        return keep_error(closure);
    if (TENON_UNLIKELY(!read_plain_number(L, -1, prototype->result.kind, &reply)))
        reply = read_number_slot(L, -1, prototype->result.kind, closure->takes_bits);
    return reply;
}

tenon_value lend_closure(lua_State *L, int index, tenon_direct *call, bool takes_bits)
{
    /* Each argument up to this one may leave a reply. */
    bool has_room = lua_checkstack(L, index + TENON_PROTOTYPE_LIMIT + LUA_MINSTACK);
    struct closure *closure = has_room ? tenon_direct_allocate(call, sizeof *closure) : NULL;

    if (closure)
        *closure = (struct closure){{call_closure}, L, index, takes_bits, false, false};
    return tenon_closure_slot((tenon_closure *)closure);
}

bool push_closure_error(lua_State *L, const tenon_value *args, int count)
{
    for (int i = 0; args && i < count; i++)
        if (args[i].dword == TENON_CLOSURE && ((struct closure *)args[i].vword.sptr)->has_raised) {
            lua_pushvalue(L, i + 1);
            return true;
        }
    return false;
}
