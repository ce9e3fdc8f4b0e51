/* Lists, beyond the plugin API. Nothing here checks a type or copies a string.
 *
 * A list's elements are `slots[0]` to `slots[size - 1]`. A short list keeps them in its own block.
 * When they outgrow their storage they move, and each old slot becomes a D_Moved forwarder, so
 * re-read `slots` after anything that can add an element. */
#ifndef RUNTIME_VALUES_LISTS_H
#define RUNTIME_VALUES_LISTS_H

#include "runtime/heap/heap.h"

/* The most elements that a list's own block holds, and the room that an empty list starts with. */
enum { TENON_SHORT_LIST = 29, TENON_USUAL_ROOM = 5 };

extern const tenon_shape tenon_list_shape, tenon_list_storage_shape;
extern word tenon_lists_made;

/* Moves the elements to storage with at least this many free slots before and after them. */
void tenon_move_list(struct b_list *list, word before, word after);

/* Each gives a list that is full at that end more room, in proportion to its size. */
void tenon_make_room_after(struct b_list *list);
void tenon_make_room_before(struct b_list *list);

static TENON_ALWAYS_INLINE size_t tenon_list_size(word inside)
{
    return sizeof(struct b_list) + (size_t)inside * sizeof(struct descrip);
}

static TENON_ALWAYS_INLINE struct b_list *tenon_start_list(struct b_list *list, word inside)
{
    list->id = ++tenon_lists_made;
    list->size = 0;
    list->slots = (dptr)(list + 1);
    list->room = inside;
    list->front = 0;
    return list;
}

/* An empty list with room for `room` elements. The caller may fill `slots` and then set `size`,
 * provided that it does not allocate in between. */
static TENON_ALWAYS_INLINE struct b_list *tenon_new_list(word room)
{
    word inside = room <= TENON_SHORT_LIST ? room : 0;
    struct b_list *list =
        tenon_start_list(tenon_allocate(&tenon_list_shape, tenon_list_size(inside)), inside);

    if (TENON_UNLIKELY(room > inside))
        tenon_move_list(list, 0, room);
    return list;
}

/* The same, or NULL if that would take a call, so that its caller need save no registers. */
static TENON_ALWAYS_INLINE struct b_list *tenon_try_new_list(word room)
{
    if (TENON_UNLIKELY((uword)room - 1 >= TENON_SHORT_LIST))
        return NULL;

    struct b_list *list = tenon_try_allocate(&tenon_list_shape, tenon_list_size(room));

    return TENON_LIKELY(list) ? tenon_start_list(list, room) : NULL;
}

/* `[values[0], ...]`, `list(n, value)` and `a ||| b`. */
struct b_list *tenon_list_of(const struct descrip *values, word n);
struct b_list *tenon_filled_list(word n, const struct descrip *value);
struct b_list *tenon_concatenate_lists(const struct b_list *a, const struct b_list *b);

/* The list is not empty. */
static inline void tenon_take_first(struct b_list *list, dptr out)
{
    tenon_copy(out, list->slots++);
    list->size--;
    list->room--;
    list->front++;
}

static inline void tenon_take_last(struct b_list *list, dptr out)
{
    tenon_copy(out, &list->slots[--list->size]);
}

#endif
