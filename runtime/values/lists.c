/* Lists: their storage, and then the plugin API's operations on them.
 *
 * Only the list marks its elements, and only those that are in it now. Separate storage marks just
 * its list, which is enough for a bare pointer to one element to keep them all. Storage is never
 * slid down or used again once the elements have left it: a variable may still point there.
 *
 * When a list grows, its `front` and `room` show at most TENON_STRIDE of the free slots at each
 * end. So a long queue comes back here as it advances, and the slots that it has left behind count
 * as garbage. */
#include "lists.h"

#include "checks.h"

/* The least that a move adds, so that a short queue does not move at every step. */
enum { LEAST_GROWTH = 8 };

/* Fewer values than this are copied sooner by a loop. */
enum { WORTH_A_CALL = 16 };

typedef struct storage {
    const tenon_shape *shape;
    struct b_list *owner;
    struct descrip slots[];
} storage;

word tenon_lists_made;

static bool has_separate_storage(const struct b_list *list)
{
    return list->slots - list->front != (dptr)(list + 1);
}

/* Only such a list can have slots that it has not been shown, or storage that can grow. */
static bool is_long(const struct b_list *list)
{
    return (size_t)(list->front + list->room) * sizeof *list->slots >= TENON_LARGEST_CELL;
}

/* An address within separate storage, as `slots` itself is not if it is the end. */
static const struct descrip *before_elements(const struct b_list *list)
{
    return list->slots - 1;
}

static storage *storage_of(const struct b_list *list)
{
    return tenon_block_around(before_elements(list));
}

static void trace_list(void *block)
{
    struct b_list *list = block;

    if (has_separate_storage(list))
        tenon_mark_part(before_elements(list), (size_t)(list->size + 1) * sizeof *list->slots);
    tenon_mark_values(list->slots, list->size);
}

static void trace_storage(void *block)
{
    tenon_mark_block(((storage *)block)->owner);
}

const tenon_shape tenon_list_shape = {trace_list, NULL};
const tenon_shape tenon_list_storage_shape = {trace_storage, NULL};

void tenon_move_list(struct b_list *list, word before, word after)
{
    word size = list->size;
    dptr from = list->slots, to;
    const void *vacated = from;
    size_t slots = (size_t)before + (size_t)size + (size_t)after;
    storage *moved = tenon_allocate_successor(&tenon_list_storage_shape,
                                              tenon_array_size(sizeof *moved, slots, sizeof *to),
                                              from, (size_t)size * sizeof *to, list->front > 0);

    moved->owner = list;
    to = moved->slots + before;
    for (word i = 0; i < size;) {
        for (word end = Min(i + TENON_STRIDE, size); i < end; i++) {
            tenon_copy(&to[i], &from[i]);
            tenon_make(D_Moved, (word)&to[i], &from[i]);
        }
        if (size > TENON_STRIDE)
            vacated = tenon_vacate(vacated, &from[i]);
    }
    list->slots = to;
    list->front = before;
    list->room = size + after;
}

typedef struct free_slots {
    word before, after;
} free_slots;

/* All that there are, whether or not the list has been shown them. */
static free_slots count_free_slots(const struct b_list *list)
{
    if (!is_long(list))
        return (free_slots){list->front, list->room - list->size};

    const storage *separate = storage_of(list);
    word capacity = (word)((tenon_block_size(separate) - sizeof *separate) / sizeof *list->slots);
    word before = list->slots - separate->slots;

    return (free_slots){before, capacity - before - list->size};
}

static void show_free_slots(struct b_list *list, free_slots spare)
{
    list->front = Min(spare.before, TENON_STRIDE);
    list->room = list->size + Min(spare.after, TENON_STRIDE);
}

static void move_and_show(struct b_list *list, free_slots spare)
{
    tenon_move_list(list, spare.before, spare.after);
    show_free_slots(list, spare);
}

/* For a list that is full at one end, and has `passed` free slots in view at the other. Those that
 * go out of view are garbage, so this may collect. */
static void advance(struct b_list *list, free_slots spare, word passed)
{
    show_free_slots(list, spare);
    if (passed > TENON_STRIDE)
        tenon_count_garbage((size_t)(passed - TENON_STRIDE) * sizeof *list->slots);
}

/* A queue must move instead, or it would use up addresses without end. */
static bool grow_in_place(const struct b_list *list, free_slots *spare)
{
    word more = list->size / 8 + LEAST_GROWTH;
    size_t size =
        sizeof(storage) + (size_t)(spare->before + list->size + more) * sizeof *list->slots;

    if (!is_long(list) || spare->before > list->size / 4 ||
        !tenon_grow_block(storage_of(list), size, list->front > 0))
        return false;
    spare->after = more;
    return true;
}

/* Each end keeps some of the room that it had, or a list that grows at both would move each time it
 * changed ends. Long stretches of unused room go back to the system in a collection. */
void tenon_make_room_after(struct b_list *list)
{
    free_slots spare = count_free_slots(list);

    if (spare.after > 0 || grow_in_place(list, &spare))
        advance(list, spare, list->front);
    else
        move_and_show(
            list, (free_slots){Min(spare.before, list->size / 8), Max(list->size, LEAST_GROWTH)});
}

void tenon_make_room_before(struct b_list *list)
{
    free_slots spare = count_free_slots(list);

    if (spare.before > 0)
        advance(list, spare, list->room - list->size);
    else
        move_and_show(
            list, (free_slots){Max(list->size, LEAST_GROWTH), Min(spare.after, list->size / 2)});
}

static void append_values(struct b_list *list, const struct descrip *values, word n)
{
    dptr to = list->slots + list->size;

    if (n > WORTH_A_CALL) {
        memcpy(to, values, (size_t)n * sizeof *to);
    } else {
        for (word i = 0; i < n; i++)
            tenon_copy(&to[i], &values[i]);
    }
    list->size += n;
}

struct b_list *tenon_list_of(const struct descrip *values, word n)
{
    struct b_list *list = tenon_new_list(n > 0 ? n : TENON_USUAL_ROOM);

    append_values(list, values, n);
    return list;
}

struct b_list *tenon_filled_list(word n, const struct descrip *value)
{
    struct b_list *list = tenon_new_list(n > 0 ? n : TENON_USUAL_ROOM);
    struct descrip filler = *value;
    dptr slots = list->slots;

    for (word i = 0; i < n; i++)
        slots[i] = filler;
    list->size = n;
    return list;
}

struct b_list *tenon_concatenate_lists(const struct b_list *a, const struct b_list *b)
{
    struct b_list *list = tenon_new_list(a->size + b->size);

    append_values(list, a->slots, a->size);
    append_values(list, b->slots, b->size);
    return list;
}

dptr tenon_copy_values(const struct descrip *values, word count)
{
    struct b_list *list = tenon_new_list(Max(count, 1));

    /* No program sees this list, so it gives its serial number back. */
    tenon_lists_made--;
    append_values(list, values, count);
    return list->slots;
}

/* The plugin API, which checks its arguments and copies strings from outside the heap. */

static struct b_list *expect_list(const struct descrip *d)
{
    return expect_block(d, D_List, 108);
}

static TENON_NOINLINE void create_any_list(word room, dptr out)
{
    MakeDesc(D_List, tenon_new_list(room), out);
}

void tenon_create_list(word hint, dptr out)
{
    word room = hint > 0 ? hint : TENON_USUAL_ROOM;
    struct b_list *list = tenon_try_new_list(room);

    if (TENON_LIKELY(list))
        MakeDesc(D_List, list, out);
    else
        create_any_list(room, out);
}

void tenon_cplist(const struct descrip *list, dptr out, word position, word n)
{
    struct b_list *block = expect_list(list);

    expect_section(position, n, block->size);
    MakeDesc(D_List, tenon_list_of(block->slots + position - 1, n), out);
}

/* Opens a gap before the element at `offset`, by shifting those before it or after it. */
static TENON_ALWAYS_INLINE void insert(struct b_list *list, word offset, bool shift_front,
                                       const struct descrip *value)
{
    struct descrip element;

    make_storable(value, &element);
    if (shift_front) {
        if (TENON_UNLIKELY(list->front == 0))
            tenon_make_room_before(list);
        list->slots--;
        list->front--;
        list->room++;
        if (offset > 0)
            memmove(list->slots, list->slots + 1, (size_t)offset * sizeof element);
    } else {
        if (TENON_UNLIKELY(list->size == list->room))
            tenon_make_room_after(list);
        if (offset < list->size)
            memmove(list->slots + offset + 1, list->slots + offset,
                    (size_t)(list->size - offset) * sizeof element);
    }
    tenon_copy(&list->slots[offset], &element);
    list->size++;
}

void tenon_list_append(struct descrip list, struct descrip value)
{
    struct b_list *block = expect_list(&list);

    insert(block, block->size, false, &value);
}

void tenon_list_push(const struct descrip *list, const struct descrip *value)
{
    struct b_list *block = expect_list(list);

    /* An empty list may as well be filled from its far end, with the room that it has. */
    if (TENON_UNLIKELY(block->front == 0 && block->size == 0)) {
        block->slots += block->room;
        block->front = block->room;
        block->room = 0;
    }
    insert(block, 0, true, value);
}

void tenon_list_insert(const struct descrip *list, word i, const struct descrip *value)
{
    struct b_list *block = expect_list(list);

    expect_range(i, 1, block->size + 1);
    insert(block, i - 1, i - 1 < block->size / 2, value);
}

int tenon_list_get(const struct descrip *list, dptr out)
{
    struct b_list *block = expect_list(list);

    if (block->size == 0)
        return 0;
    tenon_take_first(block, out);
    return 1;
}

int tenon_list_pull(const struct descrip *list, dptr out)
{
    struct b_list *block = expect_list(list);

    if (block->size == 0)
        return 0;
    tenon_take_last(block, out);
    return 1;
}

void tenon_list_del(const struct descrip *list, word i)
{
    struct b_list *block = expect_list(list);
    struct descrip spare;

    expect_range(i, 1, block->size);
    if (i <= block->size / 2) {
        memmove(block->slots + 1, block->slots, (size_t)(i - 1) * sizeof spare);
        tenon_take_first(block, &spare);
    } else {
        memmove(block->slots + i - 1, block->slots + i, (size_t)(block->size - i) * sizeof spare);
        tenon_take_last(block, &spare);
    }
}

void tenon_list_clear(const struct descrip *list)
{
    struct b_list *block = expect_list(list);

    /* Forgetting all the room lets go of separate storage. */
    block->slots = (dptr)(block + 1);
    block->size = block->room = block->front = 0;
}

dptr tenon_get_element(const struct descrip *structure, word i)
{
    bool is_record = structure->dword == D_Record;
    word size =
        is_record ? RecordBlk(*structure).constructor->n_fields : expect_list(structure)->size;
    word index = tenon_cvpos_item(i, size);

    if (index == tenon_CvtFail)
        return NULL;
    return (is_record ? RecordBlk(*structure).fields : ListBlk(*structure).slots) + index - 1;
}

struct b_lelem *tenon_lginit(struct b_list *list, word i, struct lgstate *state)
{
    if (i < 1 || i > list->size)
        return NULL;
    state->listindex = i;
    state->result = 0;
    state->following = list->size - i;
    return (struct b_lelem *)&list->slots[i - 1];
}

struct b_lelem *tenon_lgfirst(struct b_list *list, struct lgstate *state)
{
    return tenon_lginit(list, 1, state);
}

struct b_lelem *tenon_lglast(struct b_list *list, struct lgstate *state)
{
    return tenon_lginit(list, list->size, state);
}

struct b_lelem *tenon_lgnext(struct b_list *list, struct lgstate *state,
                             TENON_UNUSED struct b_lelem *le)
{
    return tenon_lginit(list, state->listindex + 1, state);
}

struct b_lelem *tenon_lgprev(struct b_list *list, struct lgstate *state,
                             TENON_UNUSED struct b_lelem *le)
{
    return tenon_lginit(list, list->size - state->following - 1, state);
}
