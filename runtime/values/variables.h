/* Icon's variables: reading them, assigning to them, and making the two kinds that are blocks. */
#ifndef RUNTIME_VALUES_VARIABLES_H
#define RUNTIME_VALUES_VARIABLES_H

#include <tenon/plugin.h>

/* D_Tvsubs: `length` characters from `offset`, counting from 0, of the text that `whole` holds. */
struct b_tvsubs {
    const tenon_shape *shape;
    word offset, length;
    struct descrip whole; /* A variable. */
};

/* D_Tvtbl: the key is looked up anew at each use, and added by assignment. */
struct b_tvtbl {
    const tenon_shape *shape;
    struct b_table *table;
    struct descrip key;
};

#define TvsubsBlk(d) (*(struct b_tvsubs *)BlkLoc(d))
#define TvtblBlk(d) (*(struct b_tvtbl *)BlkLoc(d))

/* Where the element that was at `slot` is now. */
static inline dptr tenon_follow(dptr slot)
{
    while (TENON_UNLIKELY(slot->dword == D_Moved))
        slot = VarLoc(*slot);
    return slot;
}

/* `whole` is a variable, and `out` may be it. A substring of a substring refers to the outermost
 * text. */
void tenon_substring_variable(const struct descrip *whole, word offset, word length, dptr out);
void tenon_table_variable(struct b_table *table, const struct descrip *key, dptr out);

/* tenon_read_variable(), but returning false with the error pending where that throws: when a
 * substring's text has become too short, or is text no longer. */
bool tenon_fetch(const struct descrip *variable, dptr out);

/* `variable := value`, where `value` is no variable. Gives Succeeded, Failed (only a keyword
 * refuses) or Error, which is 111 if `variable` is not one. */
int tenon_assign(const struct descrip *variable, const struct descrip *value);

/* What tenon_assign() does with a keyword variable, also on behalf of a substring of one. The host
 * that has keywords sets it. */
extern int (*tenon_assign_keyword)(const struct descrip *variable, const struct descrip *value);

#endif
