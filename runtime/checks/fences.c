/* Puts fences round the memory that a step is given, and looks at them when it ends.
 *
 * A fence holds a pattern, and any tool is told to forbid it. None outlasts its step, so the rest
 * of the runtime can reuse, copy and free memory with no thought for them. */
#include <stdio.h>
#include <stdlib.h>

#include "platform/tools.h"
#include "runtime/checks/checks.h"
#include "runtime/classes/class.h"

enum { PATTERN = 0xFB };

int describe_mistake(char *message, size_t size, struct mistake mistake)
{
    return snprintf(message, size, "%s:%d: %s '%s' %s", mistake.site.file, mistake.site.line,
                    mistake.site.what, mistake.site.name, mistake.problem);
}

static void lift(tenon_checks *checks, int index)
{
    struct fence *fence = &checks->fences[index];
    bool is_before =
        fence->start && !platform_lift_fence(fence->start - TENON_FENCE, TENON_FENCE, PATTERN);
    bool is_after = !platform_lift_fence(fence->end, TENON_FENCE, PATTERN);

    if ((is_before || is_after) && !checks->mistake.problem)
        checks->mistake = (struct mistake){
            is_after ? "was written past its end" : "was written before its start", fence->site};
    memmove(fence, fence + 1, (size_t)(--checks->n_fences - index) * sizeof *fence);
}

static void put_up(tenon_checks *checks, struct fence fence)
{
    for (int i = 0; i < checks->n_fences; i++)
        if (checks->fences[i].end == fence.end)
            return;
    for (int i = 0; checks->n_fences == MOST_FENCES; i++) {
        if (i == MOST_FENCES)
            return;
        if (checks->fences[i].start)
            lift(checks, i);
    }
    checks->fences[checks->n_fences++] = fence;
    if (fence.start)
        platform_put_fence(fence.start - TENON_FENCE, TENON_FENCE, PATTERN);
    platform_put_fence(fence.end, TENON_FENCE, PATTERN);
}

static void lift_all(tenon_checks *checks)
{
    while (checks->n_fences > 0)
        lift(checks, checks->n_fences - 1);
}

static void end_checks(tenon_frame *header)
{
    tenon_checks *checks = (tenon_checks *)header;
    struct mistake with_view = take_view_mistake();

    lift_all(checks);
    tenon_end_views(&checks->views);
    if (with_view.problem)
        checks->mistake = with_view;
}

char *tenon_run_checked(tenon_status (*step)(void *data, tenon_checks *checks), void *data,
                        bool is_locked, tenon_view **views)
{
    tenon_checks checks = {.header.cleanup = end_checks};

    /* It has the callee of the frame that it hides, for tenon_must_hold(). */
    if (is_locked) {
        checks.header.outer = tenon_running_frame;
        checks.header.callee = tenon_running_frame ? tenon_running_frame->callee : NULL;
        tenon_running_frame = &checks.header;
    }
    if (views)
        *views = NULL;
    if (step(data, &checks) == TENON_RESULT && views) {
        *views = checks.views;
        checks.views = NULL;
    }
    if (is_locked)
        tenon_running_frame = checks.header.outer;
    end_checks(&checks.header);
    if (!checks.mistake.problem)
        return NULL;

    size_t size = (size_t)describe_mistake(NULL, 0, checks.mistake) + 1;
    char *message = malloc(size);

    if (message)
        describe_mistake(message, size, checks.mistake);
    return message;
}

/* For a helper in plain C, which holds the lock. NULL if no checked step has led to it. */
static tenon_checks *running_checks(void)
{
    tenon_frame *frame = tenon_running_frame;

    while (frame && frame->cleanup != end_checks)
        frame = frame->outer;
    return (tenon_checks *)frame;
}

void tenon_fence_after(tenon_checks *checks, void *end, tenon_site site)
{
    put_up(checks, (struct fence){end, NULL, site});
}

void *tenon_fence_handle(tenon_checks *checks, void *body)
{
    if (!body || (!checks && !(checks = running_checks())))
        return body;

    const tenon_handle_type *type = tenon_handle_of(body)->class->handle_type;

    tenon_fence_after(checks, (char *)body + type->size - TENON_FENCE,
                      (tenon_site){"a handle of type", type->name, type->file, type->line});
    return body;
}

void *tenon_fence_within(tenon_checks *checks, char *room, size_t size, tenon_site site)
{
    char *start = room + -(uword)room % 16 + TENON_FENCE;

    put_up(checks, (struct fence){start + size, start, site});
    return start;
}

char *tenon_fenced_reserve(int region, uword n)
{
    tenon_checks *checks = running_checks();
    char *place = tenon_reserve(region, n);

    if (checks && place)
        checks->reserved = n;
    return place;
}

char *tenon_fenced_alcstr(const char *bytes, word n, tenon_site site)
{
    tenon_checks *checks = running_checks();

    if (!checks || n < 0 || n > MaxWord - TENON_ROOM_FOR_FENCES)
        return tenon_alcstr(bytes, n);
    if ((uword)n <= checks->reserved) {
        checks->reserved -= (uword)n;
        return tenon_alcstr(bytes, n);
    }
    checks->reserved = 0;

    char *room = tenon_alcstr(NULL, n + TENON_ROOM_FOR_FENCES);
    char *copy = tenon_fence_within(checks, room, (size_t)n, site);

    return bytes ? memcpy(copy, bytes, (size_t)n) : copy;
}

/* Fenced bytes are never given back, so that their fence can stay. */
void tenon_fenced_dealcstr(char *from)
{
    const tenon_checks *checks = running_checks();

    for (int i = 0; checks && i < checks->n_fences; i++)
        if (checks->fences[i].start && from <= checks->fences[i].end)
            return;
    tenon_dealcstr(from);
}
