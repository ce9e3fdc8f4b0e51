/* Generators that run through their direct entry. The strings that one borrows are the user values
 * of its iterator's userdata.
 *
 * A parallel one's record is part of that userdata. Any other is closed under the lock, which a
 * finaliser cannot wait for, so it may outlast its iterator and even its Lua state. It has memory
 * of its own while it is open, and copies of its strings if a cleanup could read them. */
#include <stdalign.h>
#include <stdlib.h>

#include "hosts/lua/host.h"

static size_t aligned_size(const tenon_signature *signature)
{
    return offsetof(struct stream, call) + tenon_direct_size(signature);
}

size_t size_of_stream(const tenon_signature *signature)
{
    return alignof(struct stream) + aligned_size(signature);
}

struct stream *place_stream(void *memory, struct iterator *iterator,
                            const tenon_signature *signature)
{
    struct stream *stream = (void *)((char *)memory + -(uintptr_t)memory % alignof(struct stream));

    stream->state = STREAM_CLOSED;
    stream->iterator = iterator;
    stream->values = NULL;
    stream->has_handles = false;
    tenon_direct_open(&stream->call, tenon_direct_size(signature), signature);
    return stream;
}

/* The runtime's values among the arguments, which nothing else has until the first step. */
static bool keep_values(lua_State *L, struct stream *stream, const struct arguments *arguments)
{
    tenon_value list = tenon_null();

    for (int i = 0; i < arguments->count; i++) {
        intptr_t type = arguments->values[i].dword;

        if (type == TENON_INTEGER || type == TENON_REAL || type == TENON_NULL ||
            is_slot(L, i + 1, arguments->callee->signature, i))
            continue;
        if ((list.dword == TENON_NULL && !tenon_new_structure(TENON_LIST, 1, &list)) ||
            !tenon_add(list, arguments->values[i]))
            return false;
    }
    return list.dword == TENON_NULL || (stream->values = tenon_ref_new(list));
}

static bool copy_strings(lua_State *L, struct stream *stream)
{
    for (int i = 0; i < stream->argc; i++) {
        tenon_value *slot = &stream->args[i];

        if (slot->dword < 0 || lua_type(L, i + 1) != LUA_TSTRING ||
            !is_slot(L, i + 1, stream->call.signature, i))
            continue;

        size_t size = (size_t)slot->dword + 1; /* With its NUL. */
        char *copy = tenon_direct_allocate(&stream->call, size);

        if (!copy)
            return false;
        slot->vword.sptr = memcpy(copy, slot->vword.sptr, size);
    }
    return true;
}

/* A proxy may be finalised while an iterator that a finaliser made is still using its handle. */
static void borrow_arguments(lua_State *L, struct stream *stream, bool is_reusable)
{
    const tenon_signature *signature = stream->call.signature;

    if (is_reusable)
        lua_getupvalue(L, -2, 1);
    else
        lua_pushvalue(L, -1);
    for (int i = 0; i < stream->argc; i++) {
        if (stream->args[i].dword >= 0) {
            lua_pushvalue(L, i + 1);
            lua_setiuservalue(L, -2, i + 1);
        } else if (signature->parallel && stream->args[i].dword == TENON_HANDLE) {
            if (tenon_counted_type(tenon_body_of(stream->args[i])) !=
                signature->parameters[i].handle) {
                stream->args[i] = tenon_unfit_slot("a handle of another type");
                continue;
            }
            tenon_counted_retain(tenon_body_of(stream->args[i]));
            stream->has_handles = true;
        }
    }
    lua_pop(L, 1);
}

static TENON_NOINLINE void read_any_arguments(lua_State *L, const struct callee *callee,
                                              struct iterator *iterator)
{
    struct stream *stream = iterator->stream;
    struct arguments arguments;
    bool needs_lock = !callee->signature->parallel;

    arguments.count = stream->argc;
    if (needs_lock)
        enter_with_arguments(L, callee, 0, stream->argc, &arguments);

    bool is_read =
        (!needs_lock || keep_values(L, stream, &arguments)) &&
        (stream->args = read_slots(L, &stream->call, &arguments,
                                   stream->argc <= USUAL_ARGUMENTS ? stream->few : NULL));

    if (needs_lock)
        tenon_leave();

    bool borrows = !needs_lock || callee->function->flags & TENON_OWES_NOTHING;

    if (is_read && borrows)
        borrow_arguments(L, stream, iterator->serial != 0);
    else if (!is_read || !copy_strings(L, stream))
        luaL_error(L, "not enough memory");
}

static TENON_NOINLINE struct stream *new_stream(lua_State *L, struct iterator *iterator,
                                                const tenon_signature *signature)
{
    _Static_assert(alignof(struct stream) <= alignof(max_align_t), "malloc() must align it");

    void *memory = malloc(aligned_size(signature));

    if (!memory) {
        luaL_error(L, "not enough memory");
        __builtin_unreachable();
    }
    return place_stream(memory, iterator, signature);
}

void open_stream(lua_State *L, const struct callee *callee, int count, struct iterator *iterator)
{
    if (TENON_UNLIKELY(!iterator->stream))
        iterator->stream = new_stream(L, iterator, callee->signature);

    struct stream *stream = iterator->stream;

    stream->args = stream->few;
    stream->argc = count;
    if (TENON_UNLIKELY(read_usual_slots(L, callee, count, false, stream->few) < count))
        read_any_arguments(L, callee, iterator);
    stream->state = STREAM_READY;
}

static void free_stream(tenon_direct *call)
{
    struct stream *stream = (void *)((char *)call - offsetof(struct stream, call));

    if (stream->values)
        tenon_ref_drop(stream->values);
    free(stream);
}

void drop_stream(struct iterator *iterator)
{
    struct stream *stream = iterator->stream;

    iterator->stream = NULL;
    tenon_direct_drop(&stream->call, free_stream);
}

bool close_stream(struct iterator *iterator)
{
    struct stream *stream = iterator->stream;

    /* A cleanup may call back into Lua. */
    stream->state = STREAM_BUSY;

    bool is_clean = tenon_direct_close(&stream->call);

    if (TENON_UNLIKELY(TENON_HAS_HEAP && !stream->call.signature->parallel)) {
        iterator->stream = NULL;
        free_stream(&stream->call);
        return is_clean;
    }
    for (int i = 0; TENON_UNLIKELY(stream->has_handles) && i < stream->argc; i++)
        if (stream->args[i].dword == TENON_HANDLE)
            tenon_counted_release(tenon_body_of(stream->args[i]));
    stream->has_handles = false;
    stream->state = STREAM_CLOSED;
    return is_clean;
}

/* Lua may run a finaliser once it has made a string or a table, and that may step the iterator. */
static bool is_read_at_once(const tenon_signature *signature, const tenon_value *results)
{
    int count = count_results(signature), objects = 0;

    for (int i = 0; i < count; i++)
        if (results[i].dword >= 0 || results[i].dword == TENON_HANDLE)
            objects += types_of_results(signature)[i].kind == TENON_KIND_ARRAY ? 2 : 1;
    return objects <= 1;
}

int finish_step(lua_State *L, struct iterator *iterator, tenon_status status,
                const tenon_value *results)
{
    struct stream *stream = iterator->stream;
    const tenon_signature *signature = stream->call.signature;
    int count = 0;

    if (signature->parallel && !tenon_direct_owns_memory(&stream->call) &&
        (status == TENON_FAILED ||
         (status != TENON_ERROR && is_read_at_once(signature, results)))) {
        if (status != TENON_FAILED)
            count = push_slots(L, signature, results);
    } else {
        /* A finaliser that runs meanwhile must leave the results alone. */
        stream->state = STREAM_BUSY;
        count = try_pushing(L, &(struct direct_outcome){&stream->call, status, stream->args,
                                                        stream->argc, results, true});
        stream->state = STREAM_BEGUN;
    }
    if (status > TENON_LAST) {
        close_stream(iterator);
        retire_iterator(iterator);
    }
    if (!signature->parallel) {
        tenon_leave();
        if (status > TENON_LAST)
            forget_released(L);
    }
    return count < 0 ? lua_error(L) : start_with_value(L, count);
}

int step_stream(lua_State *L, struct iterator *iterator)
{
    struct stream *stream = iterator->stream;
    const tenon_signature *signature = stream->call.signature;
    tenon_value results[count_results(signature)];
    bool is_first = stream->state == STREAM_READY;

    if (stream->state == STREAM_BUSY)
        return luaL_error(L, "cannot step an iterator that is running");
    if (!signature->parallel) {
        stream->state = STREAM_BUSY; /* First, since entering may run cleanups that call back. */
        enter(L);
    }

    tenon_status status =
        is_first ? tenon_direct_call(&stream->call, stream->args, stream->argc, results)
                 : tenon_direct_next(&stream->call, results);

    stream->state = STREAM_BEGUN;
    if (signature->parallel || status != TENON_RESULT || iterator->has_columns ||
        !push_scalar(L, *results))
        return finish_step(L, iterator, status, results);
    tenon_leave();
    return start_with_value(L, 1);
}
