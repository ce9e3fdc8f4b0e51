/* A stable merge sort. Where the keys are all of one type, each is abbreviated to a word that has
 * the same order, and most comparisons never visit a value. */
#include "sort.h"

#include "lists.h"
#include "tables.h"
#include "text.h"

enum { SHORT_RUN = 6 };

typedef struct item {
    uint64_t abbreviation;
    const struct descrip *value; /* In the structure that is being sorted. */
} item;

typedef struct ordering {
    word field; /* For `sortf`, or else 0. */
    bool exact; /* Keys with the same abbreviation are equal. */
} ordering;

/* The items, and half as many again to merge in. It is in the heap so that a throw leaks nothing.
 */
typedef struct workspace {
    const tenon_shape *shape;
    item items[];
} workspace;

/* What `sortf` orders a value by, or NULL if it has no such field. */
static const struct descrip *field_of(const struct descrip *value, word field)
{
    return value->dword == D_List || value->dword == D_Record ? tenon_get_element(value, field)
                                                              : NULL;
}

static int compare_fields(const struct descrip *a, const struct descrip *b, word field)
{
    const struct descrip *left = field_of(a, field), *right = field_of(b, field);

    return left && right ? tenon_anycmp(left, right) : (left != NULL) - (right != NULL);
}

static int compare_values(const struct descrip *a, const struct descrip *b, ordering order)
{
    int result = tenon_Equal;

    if (order.field != 0 && !order.exact && a->dword == b->dword)
        result = compare_fields(a, b, order.field);
    return result ? result : tenon_anycmp(a, b);
}

static const struct descrip *key_of(const item *each, word field)
{
    return field ? field_of(each->value, field) : each->value;
}

/* How many of the first `limit` bytes two texts have in common. */
static word shared_bytes(const struct descrip *a, const struct descrip *b, word limit)
{
    const struct descrip *left = tenon_text_bytes(a), *right = tenon_text_bytes(b);

    limit = Min(limit, Min(StrLen(*left), StrLen(*right)));
    return tenon_common_prefix(StrLoc(*left), StrLoc(*right), limit);
}

static uint64_t abbreviate(const struct descrip *key, word shared)
{
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits = (uint64_t)key->vword.integer;

    if (key->dword == D_Real)
        return RealVal(*key) < 0 ? ~bits : bits | sign;
    if (!tenon_is_text(key))
        return IsCInteger(*key) ? bits ^ sign : 0;
    key = tenon_text_bytes(key);
    bits = 0;
    for (word i = 0; i < Min(StrLen(*key) - shared, 8); i++)
        bits |= (uint64_t)(unsigned char)StrLoc(*key)[shared + i] << (56 - 8 * i);
    return bits;
}

/* Text is abbreviated from the first byte at which any two keys differ. */
static ordering abbreviate_all(item *items, word n, word field)
{
    const struct descrip *first = key_of(items, field);
    word shared = MaxWord;
    bool alike = first != NULL;

    for (word i = 0; alike && i < n; i++) {
        const struct descrip *key = key_of(&items[i], field);

        alike = key && tenon_type_of(*key) == tenon_type_of(*first) &&
                tenon_type_of(*items[i].value) == tenon_type_of(*items->value);
        if (alike && tenon_is_text(key))
            shared = shared_bytes(first, key, shared);
    }
    for (word i = 0; i < n; i++)
        items[i].abbreviation = alike ? abbreviate(key_of(&items[i], field), shared) : 0;
    return (ordering){field, alike && (IsCInteger(*first) || first->dword == D_Real)};
}

static TENON_ALWAYS_INLINE bool precedes(const item *a, const item *b, ordering order)
{
    if ((!order.exact || order.field != 0) && TENON_UNLIKELY(a->abbreviation == b->abbreviation))
        return compare_values(a->value, b->value, order) < 0;
    return a->abbreviation < b->abbreviation;
}

static void insertion_sort(item *items, word n, ordering order)
{
    for (word i = 1; i < n; i++) {
        item next = items[i];
        word j = i;

        for (; j > 0 && precedes(&next, &items[j - 1], order); j--)
            items[j] = items[j - 1];
        items[j] = next;
    }
}

/* `spare` has room for half of the items. */
static void merge_sort(item *items, word n, item *spare, ordering order)
{
    item *left = spare, *left_end = spare + n / 2, *right = items + n / 2, *end = items + n;

    if (n <= SHORT_RUN) {
        insertion_sort(items, n, order);
        return;
    }
    merge_sort(items, n / 2, spare, order);
    merge_sort(right, n - n / 2, spare, order);
    if (!precedes(right, right - 1, order))
        return;
    memcpy(spare, items, (size_t)(n / 2) * sizeof *items);
    while (left < left_end && right < end) {
        /* Arithmetic in place of a branch, which would be mispredicted half the time. */
        word take_right = precedes(right, left, order);

        *items++ = *(take_right ? right : left);
        right += take_right;
        left += 1 - take_right;
    }
    memcpy(items, left, (size_t)(left_end - left) * sizeof *items);
}

static item *new_items(word n)
{
    workspace *space = tenon_allocate_array(&tenon_leaf_shape, sizeof *space,
                                            (size_t)(n + n / 2 + 1), sizeof(item));

    return space->items;
}

static item *sort_items(item *items, word n, word field)
{
    if (n > 1)
        merge_sort(items, n, items + n, abbreviate_all(items, n, field));
    return items;
}

static item *sort_array(const struct descrip *values, word n, word field)
{
    item *items = new_items(n);

    for (word i = 0; i < n; i++)
        items[i].value = &values[i];
    return sort_items(items, n, field);
}

/* `column` is 0 for the keys, and 1 for a table's values. */
static item *sort_entries(const struct b_set *keys, int column, word field)
{
    item *items = new_items(keys->size);
    struct tenon_cursor cursor = {0};

    for (word i = 0; i < keys->size; i++)
        items[i].value = tenon_next_entry(keys, &cursor) + column;
    return sort_items(items, keys->size, field);
}

void tenon_sort(const struct descrip *structure, word field, dptr out)
{
    struct b_list *sorted;
    item *items;
    word n;

    if (structure->dword == D_Set) {
        n = SetBlk(*structure).size;
        items = sort_entries(&SetBlk(*structure), 0, field);
    } else {
        n = structure->dword == D_List ? ListBlk(*structure).size
                                       : RecordBlk(*structure).constructor->n_fields;
        items = sort_array(tenon_get_element(structure, 1), n, field);
    }
    sorted = tenon_new_list(n);
    for (word i = 0; i < n; i++)
        sorted->slots[i] = *items[i].value;
    sorted->size = n;
    MakeDesc(D_List, sorted, out);
}

void tenon_sort_table(const struct descrip *table, int how, dptr out)
{
    const struct b_set *keys = (const struct b_set *)BlkLoc(*table);
    int column = how % 2 == 0;
    bool as_pairs = how <= 2;
    item *items = sort_entries(keys, column, 0);
    struct b_list *sorted = tenon_new_list(as_pairs ? keys->size : 2 * keys->size);

    for (word i = 0; i < keys->size; i++) {
        const struct descrip *entry = items[i].value - column;

        if (as_pairs) {
            struct b_list *pair = tenon_list_of(entry, 2);

            MakeDesc(D_List, pair, &sorted->slots[sorted->size++]);
        } else {
            sorted->slots[sorted->size++] = entry[0];
            sorted->slots[sorted->size++] = entry[1];
        }
    }
    MakeDesc(D_List, sorted, out);
}
