/* Making sets and tables, and finding, adding and removing what a structure holds. */
#include "actions.ri"

#include <builtins/elements.h>
#include <builtins/positions.h>
#include <runtime/values/tables.h>

"A new set, whose members are the arguments."
function set(members[n])
    body {
        struct descrip made;

        create_set(0, n, &made);
        for (int i = 0; i < n; i++)
            tenon_add_entry(&SetBlk(made), &members[i]);
        return made;
    }
end

"A new table, in which an absent key has the value fallback. Keys and their values may follow."
function table(fallback, entries[n])
    body {
        struct descrip made;

        if (n % 2 != 0)
            runerr(168);
        create_table(0, n / 2, &made);
        TableBlk(made).defvalue = fallback;
        for (int i = 0; i < n; i += 2)
            tenon_table_store(&TableBlk(made), &entries[i], &entries[i + 1]);
        return made;
    }
end

"x, if it is a member of the set s; or the variable s[x], if x is a key of the table s."
function member(s, x)
    body {
        if (!icon_has_entries(&s))
            runerr(133, s);

        dptr entry = tenon_find_entry(icon_keys(&s), &x);

        if (!entry)
            fail;
        return icon_entry_element(&s, entry);
    }
end

"Adds x to the set s, gives key x of the table s the value y, or inserts y at position x of the "
"list s. Produces s."
function insert(s, x, y)
    body {
        word position;

        type_case s of {
            set: tenon_add_entry(&SetBlk(s), &x);
            table: tenon_table_store(&TableBlk(s), &x, &y);
            list: {
                Try(icon_to_position(&x, ListBlk(s).size, &position));
                if (position > ListBlk(s).size)
                    list_put(&s, &y);
                else
                    list_insert(&s, position, &y);
            }
            default: runerr(122, s);
        }
        return s;
    }
end

"Removes member, key or element x from the set, table or list s, and produces s. Fails if there is "
"no such thing."
function delete(s, x)
    body {
        word index;

        if (icon_has_entries(&s)) {
            if (!tenon_remove_entry(icon_keys(&s), &x))
                fail;
            return s;
        }
        if (!is:list(s))
            runerr(122, s);
        Try(icon_to_word(&x, NULL, &index));
        index = cvpos_item(index, ListBlk(s).size);
        if (index == CvtFail)
            fail;
        list_del(&s, index);
        return s;
    }
end

"Empties the list, set or table s, and produces it."
function clear(s)
    body {
        type_case s of {
            list: list_clear(&s);
            set: set_clear(&s);
            table: table_clear(&s);
            default: runerr(122, s);
        }
        return s;
    }
end

"Generates the keys of the table t."
function key(t)
    NeedType(table, t, 124)
    body {
        struct tenon_cursor cursor = {0};

        for (dptr entry; (entry = tenon_next_entry(icon_keys(&t), &cursor));)
            suspend *entry;
        fail;
    }
end

"Generates each key of the table t, followed by its value as a variable."
function keyval(t)
    NeedType(table, t, 124)
    body {
        struct tenon_cursor cursor = {0};

        for (dptr entry; (entry = tenon_next_entry(icon_keys(&t), &cursor));) {
            /* A variable follows its entry, which may move while the key is being used. */
            struct descrip value = icon_entry_element(&t, entry);

            suspend *entry;
            suspend value;
        }
        fail;
    }
end

/* equiv(), without a call for the many values that plainly differ. */
static inline bool is_same(const struct descrip *a, const struct descrip *b)
{
    return a->dword == b->dword && (IsCInteger(*a) ? IntVal(*a) == IntVal(*b) : equiv(a, b));
}

"Generates the keys of the table s, or the indexes of the list or record s, whose value is x."
function keyof(s, x)
    body {
        if (is:table(s)) {
            struct tenon_cursor cursor = {0};

            for (dptr entry; (entry = tenon_next_entry(icon_keys(&s), &cursor));) {
                if (is_same(entry + 1, &x))
                    suspend *entry;
            }
            fail;
        }
        if (!is:list(s) && !is:record(s))
            runerr(127, s);
        for (word i = 0; i < icon_sequence_length(&s); i++) {
            if (is_same(icon_slots(&s) + i, &x))
                suspend C_integer i + 1;
        }
        fail;
    }
end
