/* The C3 linearisation: a class, then a merge of its parents' orders and the list of its parents.
 * The merge repeatedly takes the first head that no list still has waiting behind another class. */
#include "link/names.h"

struct list {
    icon_class **next, **end;
};

/* `waiting` counts the lists that hold a class anywhere but at their head. */
static void count_waiting(const struct list *lists, int count, int change)
{
    for (int i = 0; i < count; i++)
        for (icon_class **at = lists[i].next; at < lists[i].end; at++)
            if (at > lists[i].next)
                (*at)->waiting += change;
}

static icon_class *take_head(struct list *lists, int count)
{
    icon_class *head = NULL;

    for (int i = 0; i < count && !head; i++)
        if (lists[i].next < lists[i].end && (*lists[i].next)->waiting == 0)
            head = *lists[i].next;
    for (int i = 0; i < count; i++)
        if (lists[i].next < lists[i].end && *lists[i].next == head &&
            ++lists[i].next < lists[i].end)
            (*lists[i].next)->waiting--;
    return head;
}

bool icon_linearise(struct arena *arena, icon_class *type)
{
    int count = type->parent_count + 1;
    struct list *lists = arena_array(arena, count, sizeof *lists);
    size_t most = 1;

    for (int i = 0; i < type->parent_count; i++) {
        const icon_class *parent = type->parents[i];

        lists[i] = (struct list){parent->order, parent->order + parent->order_count};
        most += parent->order_count;
    }
    lists[count - 1] = (struct list){type->parents, type->parents + type->parent_count};
    type->order = arena_array(arena, most, sizeof *type->order);

    count_waiting(lists, count, 1);
    for (icon_class *next = type; next; next = take_head(lists, count))
        type->order[type->order_count++] = next;
    count_waiting(lists, count, -1);

    for (int i = 0; i < count; i++)
        if (lists[i].next < lists[i].end)
            return false;
    return true;
}
