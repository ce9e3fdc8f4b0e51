/* Handles: native objects whose cleanup runs once, when they are closed or collected.
 *
 * `closed` goes from OPEN to CLOSED at once, so that no new call can use the body, and on to
 * CLEANED when no call that was already using it remains. The runtime's lock guards all that, but
 * for counted handles, which are left to counted.c and uses.c. */
#include "runtime/call/errors.h"
#include "runtime/call/failed_cleanups.h"
#include "runtime/call/procs.h"
#include "runtime/classes/counted.h"

enum { OPEN, CLOSED, CLEANED };

void trace_handle(void *block)
{
    const struct b_handle *handle = block;

    tenon_mark_memory(handle->body, handle->class->handle_type->size);
}

static TENON_ALWAYS_INLINE void close_uncounted(struct b_handle *handle)
{
    const tenon_handle_type *type = handle->class->handle_type;

    if (TENON_UNLIKELY(handle->closed == CLEANED))
        return;
    handle->closed = TENON_UNLIKELY(handle->pins > 0) ? CLOSED : CLEANED;
    if (TENON_LIKELY(handle->closed == CLEANED && type->cleanup))
        type->cleanup(handle->body);
    if (!cleanup_succeeded(true))
        tenon_throw();
}

static void finalize_handle(void *block)
{
    close_uncounted(block);
}

static const tenon_shape handle_shape = {trace_handle, finalize_handle};

/* What comes before a handle in its block, if that is needed to align the body. */
enum { PADDING = TENON_HANDLE_ALIGNMENT - sizeof(struct b_handle) };

static void trace_padded_handle(void *block)
{
    trace_handle((char *)block + PADDING);
}

/* A type's size is a multiple of its alignment, and a cell is aligned as its size is. */
static TENON_ALWAYS_INLINE struct b_handle *allocate_handle(size_t size)
{
    static const tenon_shape padded_shape = {.trace = trace_padded_handle};

    if (size % TENON_HANDLE_ALIGNMENT != 0)
        return tenon_allocate(&handle_shape, sizeof(struct b_handle) + size);
    return (void *)((char *)tenon_allocate(&padded_shape, TENON_HANDLE_ALIGNMENT + size) + PADDING);
}

static void *new_adopted_handle(const tenon_handle_type *type)
{
    void *body = tenon_new_counted(type);

    MemProtect(body);

    bool is_adopted = tenon_protect(tenon_adopt, body);

    tenon_release(body);
    if (!is_adopted)
        tenon_throw();
    return body;
}

static TENON_ALWAYS_INLINE void *open_handle(struct b_handle *handle, const tenon_handle_type *type,
                                             size_t cleared)
{
    *handle = (struct b_handle){&handle_shape, ++type->runtime_class->instances,
                                type->runtime_class, OPEN, 0};
    memset(handle->body, 0, cleared);
    if (type->cleanup)
        tenon_track(handle);
    return handle->body;
}

static TENON_NOINLINE void *new_any_handle(const tenon_handle_type *type)
{
    if (type->runtime_class->is_counted)
        return new_adopted_handle(type);
    return open_handle(allocate_handle(type->size), type, type->size);
}

/* Most bodies are a pointer or two, and for those the compiler works out all that has to do with
 * size. */
void *tenon_new_handle(const tenon_handle_type *type)
{
    if (type->cleanup || type->runtime_class->is_counted)
        tenon_expect_resource();
    if (type->runtime_class->is_counted || type->size - 1 >= TENON_GRANULE)
        return new_any_handle(type);
    return open_handle(allocate_handle(TENON_GRANULE), type, TENON_GRANULE);
}

void tenon_track_handle(void *body)
{
    tenon_track(tenon_handle_of(body));
    tenon_expect_resource();
}

void tenon_close_handle(void *body)
{
    if (tenon_is_counted(body))
        close_counted(counted_of(body), true);
    else
        close_uncounted(tenon_handle_of(body));
}

void tenon_refuse_handle(struct descrip d, const tenon_handle_type *type)
{
    if (tenon_is_handle(&d, type)) {
        tenon_set_error(219, &d);
        return;
    }
    tenon_errorf("%s expected", type->name);
    tenon_set_error(0, &d);
    if (d.dword == D_Handle && strcmp(HandleBlk(d).class->handle_type->name, type->name) == 0)
        tenon_explain_error("that one is from another library, or another build of this one");
}

static tenon_outcome close_method(struct b_proc *callee, const struct descrip *args, int argc,
                                  dptr result)
{
    const tenon_handle_type *type = callee->owner->handle_type;
    struct descrip self;

    tenon_take(args, argc, 0, &self);
    if (!tenon_is_handle(&self, type)) {
        tenon_refuse_handle(self, type);
        return TENON_OUTCOME(TENON_ERROR);
    }
    if (!tenon_is_counted_value(self))
        tenon_close_handle(HandleBlk(self).body);
    else if (!close_counted(counted_of(HandleBlk(self).body), true))
        return TENON_OUTCOME(TENON_ERROR);
    *result = self;
    return TENON_OUTCOME(TENON_LAST);
}

struct b_class *tenon_new_handle_class(tenon_handle_type *type, word max_methods)
{
    static const tenon_parameter self = {.name = "self"};
    static const tenon_function close = {
        .call = TENON_HAS_HEAP ? close_method : NULL,
        .name = "close",
        .doc = "Releases what the handle owns. Closing it again does nothing.",
        .n_parameters = 1,
        .parameters = &self,
    };
    tenon_member member = {.flags = TENON_MEMBER_METHOD};
    struct descrip name;

    CMakeStr(type->name, &name);
    member.owner = tenon_new_class(name, max_methods + 1, NULL, 0);
    member.owner->handle_type = type;

    if (TENON_HAS_HEAP)
        tenon_cstr2string(tenon_buffprintf("%s.close", type->name), &name);
    member.method = tenon_new_proc(NULL, sizeof(struct b_proc), &close, "method", name);
    member.method->owner = member.owner;
    LitStr("close", &member.name);
    tenon_add_member(member.owner, member);
    return type->runtime_class = member.owner;
}
