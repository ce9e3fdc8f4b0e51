/* Tables and sets as values: the plugin API's operations on them, and set algebra. */
#include "tables.h"

#include "checks.h"
#include "members.h"

static void trace_table(void *block)
{
    tenon_mark(&((struct b_table *)block)->defvalue);
    tenon_trace_members(block);
}

const tenon_shape tenon_table_shape = {trace_table, NULL};
static const tenon_shape set_shape = {tenon_trace_members, NULL};

static word tables_made, sets_made;

static struct b_set *expect_table(const struct descrip *d)
{
    return expect_block(d, D_Table, 124);
}

static struct b_set *expect_set(const struct descrip *d)
{
    return expect_block(d, D_Set, 119);
}

static struct b_set *new_table(word hint, struct descrip defvalue)
{
    struct b_table *table = tenon_allocate(&tenon_table_shape, sizeof *table);

    table->defvalue = defvalue;
    tenon_start_members((struct b_set *)table, 2, ++tables_made, hint);
    return (struct b_set *)table;
}

static struct b_set *new_set(word hint)
{
    struct b_set *set = tenon_allocate(&set_shape, sizeof *set);

    tenon_start_members(set, 1, ++sets_made, hint);
    return set;
}

/* A key that is already there needs no copy. */
static dptr add_key(struct b_set *keys, const struct descrip *key)
{
    struct descrip copy;
    dptr entry;

    if (!IsString(*key) || tenon_in_string_space(StrLoc(*key)))
        return tenon_add_entry(keys, key);
    entry = tenon_find_entry(keys, key);
    if (entry)
        return entry;
    make_storable(key, &copy);
    return tenon_add_entry(keys, &copy);
}

void tenon_create_table(TENON_UNUSED word slots, word hint, dptr out)
{
    MakeDesc(D_Table, new_table(hint, tenon_nulldesc), out);
}

void tenon_table_insert(const struct descrip *table, const struct descrip *key,
                        const struct descrip *value, int overwrite)
{
    struct b_set *keys = expect_table(table);
    word size = keys->size;
    struct descrip copy;
    dptr entry;

    make_storable(value, &copy);
    entry = add_key(keys, key);
    if (overwrite || keys->size > size)
        tenon_copy(entry + 1, &copy);
}

dptr tenon_table_lookup(const struct descrip *table, const struct descrip *key)
{
    dptr entry = tenon_find_entry(expect_table(table), key);

    return entry ? entry + 1 : NULL;
}

int tenon_table_del(const struct descrip *table, const struct descrip *key)
{
    return tenon_remove_entry(expect_table(table), key);
}

static TENON_ALWAYS_INLINE int read_entry(dptr entry, dptr key, dptr value)
{
    if (entry && key)
        tenon_copy(key, entry);
    if (entry && value)
        tenon_copy(value, entry + 1);
    return entry != NULL;
}

static TENON_NOINLINE int read_any_next(const struct descrip *table, struct tenon_cursor *cursor,
                                        dptr key, dptr value)
{
    return read_entry(tenon_next_entry(expect_table(table), cursor), key, value);
}

int tenon_table_next(const struct descrip *table, struct tenon_cursor *cursor, dptr key, dptr value)
{
    dptr entry = TENON_LIKELY(table->dword == D_Table)
                     ? tenon_adjacent_entry(TableBlk(*table).members, 2, cursor)
                     : NULL;

    return TENON_LIKELY(entry) ? read_entry(entry, key, value)
                               : read_any_next(table, cursor, key, value);
}

void tenon_table_clear(const struct descrip *table)
{
    tenon_clear_members(expect_table(table));
}

void tenon_cptable(const struct descrip *table, dptr out, word hint)
{
    struct b_set *keys = expect_table(table);
    struct b_set *copy = new_table(Max(hint, keys->size), TableBlk(*table).defvalue);

    tenon_copy_members(copy, keys, NULL, true);
    MakeDesc(D_Table, copy, out);
}

void tenon_create_set(TENON_UNUSED word slots, word hint, dptr out)
{
    MakeDesc(D_Set, new_set(hint), out);
}

void tenon_set_insert(const struct descrip *set, const struct descrip *value)
{
    add_key(expect_set(set), value);
}

int tenon_set_member(const struct descrip *set, const struct descrip *value)
{
    return tenon_find_entry(expect_set(set), value) != NULL;
}

int tenon_set_del(const struct descrip *set, const struct descrip *value)
{
    return tenon_remove_entry(expect_set(set), value);
}

int tenon_set_next(const struct descrip *set, struct tenon_cursor *cursor, dptr out)
{
    dptr entry = tenon_next_entry(expect_set(set), cursor);

    if (entry && out)
        tenon_copy(out, entry);
    return entry != NULL;
}

void tenon_set_clear(const struct descrip *set)
{
    tenon_clear_members(expect_set(set));
}

static struct b_set *select_members(const struct b_set *from, const struct b_set *filter,
                                    bool wanted, word hint)
{
    struct b_set *set = new_set(hint);

    tenon_copy_members(set, from, filter, wanted);
    return set;
}

void tenon_cpset(const struct descrip *set, dptr out, word hint)
{
    struct b_set *keys = expect_set(set);

    MakeDesc(D_Set, select_members(keys, NULL, true, Max(hint, keys->size)), out);
}

void tenon_set_union(const struct descrip *a, const struct descrip *b, dptr out)
{
    struct b_set *left = expect_set(a), *right = expect_set(b);
    struct b_set *set = select_members(left, NULL, true, left->size + right->size);

    tenon_copy_members(set, right, left, false);
    MakeDesc(D_Set, set, out);
}

void tenon_set_intersection(const struct descrip *a, const struct descrip *b, dptr out)
{
    struct b_set *left = expect_set(a), *right = expect_set(b);
    bool left_is_smaller = left->size <= right->size;

    MakeDesc(
        D_Set,
        select_members(left_is_smaller ? left : right, left_is_smaller ? right : left, true, 0),
        out);
}

void tenon_set_difference(const struct descrip *a, const struct descrip *b, dptr out)
{
    struct b_set *left = expect_set(a), *right = expect_set(b);

    MakeDesc(D_Set, select_members(left, right, false, left->size - right->size), out);
}
