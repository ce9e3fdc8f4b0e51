/* Grows stacks, and shows the collector what is on them.
 *
 * A local always holds a value. A temporary may hold anything, so it is only a possible pointer,
 * and only those below the `live_slots` of the frame's `pc` are looked at. So `pc` must be stored
 * before anything that may collect. */
#include "vm/stack.h"

icon_frame icon_no_child;

/* Stacks start small, since a program may have very many, and double up to this size. */
enum { LARGEST_SEGMENT = 1 << 18, LARGEST_CLEARED = 1 << 10 };

/* The end of a segment. A frame's `limit` is the highest address that a header may have, so it
 * finds this just beyond. */
struct segment_end {
    char *start;
    char *next_limit; /* Of a later segment that is kept for reuse until the next collection. */
};

static struct segment_end *end_of(char *limit)
{
    return (struct segment_end *)(limit + sizeof(icon_frame));
}

static char *new_segment(word room)
{
    char *start =
        tenon_allocate(&tenon_leaf_shape, TENON_GRANULE + room + sizeof(struct segment_end));
    char *limit = start + TENON_GRANULE + room - sizeof(icon_frame);

    /* Stale temporaries in thousands of small stacks would keep one another's garbage alive. */
    if (room <= LARGEST_CLEARED)
        memset(start + TENON_GRANULE, 0, (size_t)room);
    *end_of(limit) = (struct segment_end){start, NULL};
    return limit;
}

static word room_in(char *limit)
{
    return (char *)end_of(limit) - end_of(limit)->start - TENON_GRANULE;
}

static icon_frame *first_frame(char *limit, word size)
{
    icon_frame *frame = (icon_frame *)(end_of(limit)->start + TENON_GRANULE + size) - 1;

    frame->limit = limit;
    return frame;
}

icon_frame *icon_new_stack(icon_code *code, word spare)
{
    icon_frame *frame = first_frame(new_segment(code->frame_size + spare), code->frame_size);

    icon_open_frame(frame, code, NULL, NULL, 0);
    frame->below = NULL;
    frame->pc = code->ops;
    return frame;
}

icon_frame *icon_next_segment(const icon_frame *last, word size)
{
    char *limit = end_of(last->limit)->next_limit;

    if (!limit || room_in(limit) < size) {
        word doubled = Min(2 * room_in(last->limit), LARGEST_SEGMENT);

        limit = new_segment(Max(doubled, size));
        end_of(last->limit)->next_limit = limit;
    }

    icon_frame *frame = first_frame(limit, size);

    frame->below = (icon_frame *)last;
    return frame;
}

void icon_track_current(void)
{
    icon_vm.current->tracked = true;
    tenon_expect_resource();
    tenon_track(icon_vm.current);
}

/* Temporaries are never initialised, so they are only possible pointers. Those of expressions that
 * have ended are left out, or they would keep garbage alive. */
static void mark_slots(const icon_frame *frame)
{
    const icon_code *code = frame->code;
    int live = code->info ? icon_info_of(code, frame->pc)->live_slots : code->local_count;
    word temporaries = live - code->local_count;

    tenon_mark_values(icon_local(frame, code->local_count - 1), code->local_count);
    if (code->holds_native_frames)
        tenon_mark_memory(icon_local(frame, live - 1), temporaries * sizeof(struct descrip));
    else
        tenon_mark_stale_values(icon_local(frame, live - 1), temporaries);
}

void icon_clear_stale_slots(icon_frame *frame)
{
    const icon_code *code = frame->code;
    word slots = (code->frame_size - (word)sizeof *frame) / (word)sizeof(struct descrip);

    icon_clear_locals(frame, icon_info_of(code, frame->pc)->live_slots, (int)slots);
    for (; frame->code->routine && frame->caller; frame = frame->caller)
        if (frame->site->a <= icon_slot(frame->caller->code->local_count))
            tenon_make(D_Null, 0, icon_in_frame(frame->caller, frame->site->a));
}

void icon_mark_stack(const icon_frame *frame)
{
    const char *limit = NULL;

    for (frame = frame->last; frame; frame = frame->below) {
        if (frame->limit != limit) {
            limit = frame->limit;
            tenon_mark_block(end_of(frame->limit)->start);
            end_of(frame->limit)->next_limit = NULL;
        }
        if (frame->code)
            mark_slots(frame);
        else
            tenon_mark_memory(frame->native, (size_t)((char *)frame - (char *)frame->native));
    }
}
