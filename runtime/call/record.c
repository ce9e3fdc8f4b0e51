/* What a direct call's record owns, in a list that has the newest first. */
#include "runtime/call/record.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenon/direct.h>

#include "runtime/call/errors.h"
#include "runtime/call/takers.h"
#include "runtime/classes/counted.h"

/* Smaller allocations than LARGE share chunks. A larger one is by itself, so a host can take it. */
enum { LARGE = 1024, CHUNK = 16 * LARGE };

PLATFORM_THREAD_LOCAL tenon_direct *listener;

tenon_direct *tenon_listen(tenon_direct *call)
{
    tenon_direct *outer = listener;

    listener = call;
    return outer;
}

/* Every record that runs out of memory shares this, so nothing may change it. */
static struct tenon_report no_memory = {.number = 309, .argument = -1};

static void *lack_memory(tenon_direct *call)
{
    call->report = &no_memory;
    return NULL;
}

static struct tenon_owned *add_node(tenon_direct *call, size_t size)
{
    struct tenon_owned *node = size < PTRDIFF_MAX / 2 ? malloc(sizeof *node + size) : NULL;

    if (!node)
        return lack_memory(call);
    *node = (struct tenon_owned){call->owned, OWNS_ITSELF, false, node->own_bytes, size, NULL};
    return call->owned = node;
}

void *record_allocate(tenon_direct *call, size_t size)
{
    struct tenon_owned *node = add_node(call, size);

    return node ? node->bytes : NULL;
}

const char *record_vprintf(tenon_direct *call, const char *format, va_list arguments)
{
    int number = errno;
    va_list again;

    va_copy(again, arguments);

    int length = vsnprintf(NULL, 0, format, again);
    char *text = record_allocate(call, (size_t)Max(length, 0) + 1);

    va_end(again);
    errno = number;
    if (text && vsnprintf(text, (size_t)Max(length, 0) + 1, format, arguments) < 0)
        *text = '\0';
    return text;
}

const char *record_printf(tenon_direct *call, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    const char *text = record_vprintf(call, format, arguments);

    va_end(arguments);
    return text;
}

struct in_heap {
    size_t size;
    const tenon_handle_type *type;
    void *made;
};

static void make_in_heap(void *data)
{
    struct in_heap *request = data;

    if (request->type)
        request->made = tenon_new_handle(request->type);
    else
        request->made = (void *)(((uword)tenon_alcstr(NULL, (word)request->size + 16) + 15) & ~15);
}

/* The body that asks may be a parallel function's, which nothing may jump out of. */
static TENON_NOINLINE void *from_heap(tenon_direct *call, size_t size,
                                      const tenon_handle_type *type)
{
    struct in_heap request = {size, type, NULL};

    /* Other handles' cleanups may run, and what they report is not this call's. */
    tenon_direct *outer = tenon_listen(NULL);
    bool is_made = size < PTRDIFF_MAX / 2 && tenon_protect(make_in_heap, &request);

    tenon_listen(outer);
    return is_made ? request.made : lack_memory(call);
}

static void *allocate_small(tenon_direct *call, size_t size)
{
    char *chunk = record_allocate(call, CHUNK);

    if (chunk) {
        call->next = chunk + size;
        call->end = chunk + CHUNK;
        call->owned_size += CHUNK;
    }
    return chunk;
}

static void *allocate_large(tenon_direct *call, size_t size, const tenon_allocator *allocator)
{
    struct tenon_owned *node = size < PTRDIFF_MAX ? add_node(call, 0) : NULL;

    if (!node)
        return lack_memory(call);
    node->bytes = allocator ? allocator->allocate(call, size, &node->object) : NULL;
    node->kind = node->bytes ? OWNS_OBJECT : OWNS_MALLOC;
    if (!node->bytes && !(node->bytes = malloc(size)))
        return lack_memory(call);
    node->size = size;
    call->owned_size += size;
    return node->bytes;
}

static void *allocate(tenon_direct *call, size_t size, bool is_result)
{
    void *room = tenon_direct_bump(call, size, 16);

    if (room)
        return room;
    if (record_is_boxed(call))
        return from_heap(call, size, NULL);
    return size < LARGE ? allocate_small(call, size)
                        : allocate_large(call, size, is_result ? call->allocator : NULL);
}

void *tenon_direct_allocate(tenon_direct *call, size_t size)
{
    return allocate(call, size, false);
}

void *tenon_direct_space(tenon_direct *call, size_t size)
{
    return allocate(call, size, true);
}

/* Only the latest few are looked at, since a batch has any number, and a step seldom has two. */
static struct tenon_owned *find_space(const tenon_direct *call, size_t size, const char *bytes)
{
    struct tenon_owned *node = call->owned;

    for (int tries = 16; tries > 0 && node != call->lasting; tries--, node = node->next)
        if ((node->kind == OWNS_MALLOC || node->kind == OWNS_OBJECT) && size <= node->size &&
            (uword)bytes - (uword)node->bytes <= node->size - size)
            return node;
    return NULL;
}

char *tenon_keep_result(tenon_direct *call, word size, char *bytes)
{
    if (size == 0)
        return (char *)"";
    if (record_is_boxed(call) ? tenon_in_string_space(bytes) : !!find_space(call, size, bytes))
        return bytes;

    char *copy = tenon_direct_space(call, size);

    return copy ? memcpy(copy, bytes, size) : NULL;
}

void *tenon_direct_take(tenon_direct *call, tenon_value span, bool *is_allocators)
{
    struct tenon_owned *node = find_space(call, span.dword, span.vword.sptr);

    if (!node || node->bytes != span.vword.sptr)
        return NULL;
    *is_allocators = node->kind == OWNS_OBJECT;
    node->kind = OWNS_ITSELF;
    return *is_allocators ? node->object : node->bytes;
}

/* A generator's handle may outlast the step that made it, and the room does not. */
static TENON_ALWAYS_INLINE struct tenon_owned *add_node_in_room(tenon_direct *call)
{
    struct tenon_owned *node =
        call->entry ? (void *)tenon_direct_bump(call, sizeof *node, 16) : NULL;

    if (TENON_UNLIKELY(!node))
        return NULL;
    node->next = call->owned;
    node->is_in_room = true;
    return call->owned = node;
}

static TENON_ALWAYS_INLINE void own_handle(struct tenon_owned *node, void *body,
                                           const tenon_handle_type *type)
{
    node->kind = OWNS_HANDLE;
    node->bytes = body;
    node->size = type->size;
}

static TENON_NOINLINE void *new_slowly(tenon_direct *call, const tenon_handle_type *type)
{
    struct tenon_owned *node = add_node_in_room(call);

    if (!node && !(node = add_node(call, 0)))
        return NULL;
    own_handle(node, tenon_new_counted(type), type);
    return node->bytes ? node->bytes : lack_memory(call);
}

void *tenon_direct_new(tenon_direct *call, const tenon_handle_type *type)
{
    struct b_class *class = type->runtime_class;

    if (TENON_UNLIKELY(record_is_boxed(call)))
        return from_heap(call, 0, type);

    struct tenon_owned *node = has_spare(class) ? add_node_in_room(call) : NULL;

    if (!node)
        return new_slowly(call, type);
    own_handle(node, handle_after(class->spares)->body, type);
    return take_spare(class);
}

bool tenon_direct_keep(tenon_direct *call, void *body)
{
    struct tenon_owned *node = call->owned;

    if (TENON_UNLIKELY(node == call->lasting || !node->is_in_room || node->bytes != body)) {
        tenon_retain(body);
        return false;
    }
    call->owned = node->next;
    return counted_of(body)->references == 1;
}

/* A stackful function's frame goes on with its stack, which has its other locals. */
static bool points_into(const tenon_direct_frame *frame, const tenon_signature *signature,
                        const struct tenon_owned *node)
{
    size_t size = signature->frame_size;
    const struct side_stack *side = frame ? side_stack_of(frame, signature) : NULL;
    uword word;

    if (side && side->points_into(side, node->bytes, node->size))
        return true;
    for (size_t at = sizeof *frame; frame && at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)frame + at, sizeof word);
        if (word - (uword)node->bytes < node->size)
            return true;
    }
    return false;
}

void record_release(tenon_direct *call, struct tenon_owned *last, const tenon_direct_frame *frame)
{
    for (struct tenon_owned **link = &call->owned, *node; (node = *link) != last;) {
        if (node->kind == OWNS_HANDLE && points_into(frame, call->signature, node)) {
            link = &node->next;
            continue;
        }
        *link = node->next;
        if (node->kind == OWNS_MALLOC)
            free(node->bytes);
        else if (node->kind == OWNS_OBJECT)
            call->allocator->release(call, node->object);
        else if (node->kind == OWNS_HANDLE)
            tenon_release(node->bytes);
        if (!node->is_in_room)
            free(node);
    }
    call->owned_size = 0;
    call->report = NULL;
}

struct tenon_report *record_report(tenon_direct *call)
{
    struct tenon_report *report = call->report;

    if (report == &no_memory)
        return NULL;
    if (!report && (report = record_allocate(call, sizeof *report))) {
        *report = (struct tenon_report){.argument = -1};
        call->report = report;
    }
    return report;
}

void record_set_error(tenon_direct *call, int number, const tenon_value *value)
{
    struct tenon_report *report = record_report(call);

    if (!report)
        return;
    if (number != 0) {
        /* What errorf() has just said explains the number that follows it. */
        report->detail = report->number < 0 ? report->text : NULL;
        report->number = number;
        report->text = NULL;
        report->has_value = false;
    } else if (report->number == 0) {
        report->number = 500;
        report->detail = "runerr(0) found no error pending";
    }
    if (!value)
        return;

    char *copy = IsString(*value) ? record_allocate(call, value->dword) : NULL;

    report->value = *value;
    report->has_value = copy || !IsString(*value);
    if (copy && value->dword > 0)
        memcpy(copy, value->vword.sptr, value->dword);
    if (copy)
        report->value.vword.sptr = copy;
}

void record_set_text(tenon_direct *call, const char *text)
{
    struct tenon_report *report = record_report(call);

    if (report)
        *report = (struct tenon_report){-1, text, .reason = report->reason, .argument = -1};
}

void record_set_detail(tenon_direct *call, const char *text)
{
    if (record_report(call))
        call->report->detail = text;
}

void record_set_reason(tenon_direct *call, const char *text)
{
    if (record_report(call))
        call->report->reason = text;
}
