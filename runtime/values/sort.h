/* Sorting, in the order of tenon_anycmp(). Every sort is stable, and makes a new list. */
#ifndef RUNTIME_VALUES_SORT_H
#define RUNTIME_VALUES_SORT_H

#include <tenon/plugin.h>

/* `sort(structure)` if `field` is 0, and otherwise `sortf(structure, field)`. The caller has
 * checked that it is a list, set or record. */
void tenon_sort(const struct descrip *structure, word field, dptr out);

/* `sort(table, how)`, where `how` is from 1 to 4. */
void tenon_sort_table(const struct descrip *table, int how, dptr out);

#endif
