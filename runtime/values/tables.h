/* Tables and sets, beyond the plugin API. Nothing here checks a type or copies a string.
 *
 * An entry is a key, followed in a table by its value. Its address holds until a key is next added
 * or removed; after that a value's old slot may be a D_Moved forwarder. A table starts as a set
 * does, so `(struct b_set *)table` stands for its keys. */
#ifndef RUNTIME_VALUES_TABLES_H
#define RUNTIME_VALUES_TABLES_H

#include <tenon/plugin.h>

/* Adding a key beyond this many is error 309. */
enum { TENON_MAX_MEMBERS = 1 << 30 };

extern const tenon_shape tenon_table_shape;

/* The entry whose key is `===` to `key`, or NULL. */
dptr tenon_find_entry(const struct b_set *keys, const struct descrip *key);

/* The same, but an absent key is added, in a table with the default as its value. */
dptr tenon_add_entry(struct b_set *keys, const struct descrip *key);

/* Returns false if the key was absent. */
bool tenon_remove_entry(struct b_set *keys, const struct descrip *key);

/* The next entry in order of insertion, or NULL. Anything may change between steps. Keys that are
 * added after the first step are not visited, so a walk always ends. */
dptr tenon_next_entry(const struct b_set *keys, struct tenon_cursor *cursor);

/* The entry that a random fraction in [0, 1) selects, fairly and in constant time. There is one. */
dptr tenon_pick_entry(const struct b_set *keys, double fraction);

/* `table[key]`, as a value. */
static inline const struct descrip *tenon_table_value(const struct b_table *table,
                                                      const struct descrip *key)
{
    dptr entry = tenon_find_entry((const struct b_set *)table, key);

    return entry ? entry + 1 : &table->defvalue;
}

/* `table[key] := value`. */
static inline void tenon_table_store(struct b_table *table, const struct descrip *key,
                                     const struct descrip *value)
{
    struct descrip copy;

    tenon_copy(&copy, value);
    tenon_copy(tenon_add_entry((struct b_set *)table, key) + 1, &copy);
}

/* `a ++ b`, `a ** b` and `a -- b`, for two sets. */
void tenon_set_union(const struct descrip *a, const struct descrip *b, dptr out);
void tenon_set_intersection(const struct descrip *a, const struct descrip *b, dptr out);
void tenon_set_difference(const struct descrip *a, const struct descrip *b, dptr out);

#endif
