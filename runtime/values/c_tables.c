/* The lookup tables that plugins keep in C memory: sorted `stringint` arrays, and chained hashes.
 */
#include <stdlib.h>

#include <tenon/plugin.h>

typedef struct chain_link {
    struct chain_link *next;
} chain_link;

typedef DefineHash(chained_hash, chain_link) chained_hash;

static int compare_with_name(const void *name, const void *entry)
{
    return strcmp(name, ((const stringint *)entry)->s);
}

stringint *tenon_stringint_lookup(stringint *table, const char *s)
{
    return bsearch(s, table + 1, (size_t)table->i, sizeof *table, compare_with_name);
}

stringint *tenon_stringint_rev_lookup(stringint *table, int i)
{
    for (stringint *entry = table + 1; entry <= table + table->i; entry++) {
        if (entry->i == i)
            return entry;
    }
    return NULL;
}

int tenon_stringint_str2int(stringint *table, const char *s)
{
    const stringint *entry = tenon_stringint_lookup(table, s);

    return entry ? entry->i : -1;
}

char *tenon_stringint_int2str(stringint *table, int i)
{
    const stringint *entry = tenon_stringint_rev_lookup(table, i);

    return entry ? entry->s : NULL;
}

static void push_link(chained_hash *table, chain_link *item, uword hash)
{
    chain_link **chain = &table->l[hash % (uword)table->nbuckets];

    item->next = *chain;
    *chain = item;
}

static TENON_NOINLINE void add_buckets(chained_hash *hash)
{
    chained_hash old = *hash;
    int nbuckets = old.nbuckets ? 2 * old.nbuckets + 1 : Max(old.init, 1);

    hash->l = tenon_safe_calloc((size_t)nbuckets, sizeof *hash->l);
    hash->nbuckets = nbuckets;
    for (int i = 0; i < old.nbuckets; i++) {
        for (chain_link *item = old.l[i], *next; item; item = next) {
            next = item->next;
            push_link(hash, item, hash->hash(item));
        }
    }
    free(old.l);
}

void tenon_ensure_hash(void *table)
{
    chained_hash *hash = table;

    if (hash->size / 2 >= hash->nbuckets)
        add_buckets(hash);
}

void tenon_add_to_hash_pre(void *table, void *item, uword hash)
{
    tenon_ensure_hash(table);
    push_link(table, item, hash);
    ((chained_hash *)table)->size++;
}

void tenon_add_to_hash(void *table, void *item)
{
    tenon_add_to_hash_pre(table, item, ((chained_hash *)table)->hash(item));
}

void tenon_clear_hash(void *table)
{
    chained_hash *hash = table;

    for (int i = 0; i < hash->nbuckets; i++)
        hash->l[i] = NULL;
    hash->size = 0;
}

void tenon_free_hash(void *table)
{
    chained_hash *hash = table;

    free(hash->l);
    hash->l = NULL;
    hash->size = hash->nbuckets = 0;
}
