/* Csets, beyond the plugin API. They are immutable, so a result may be an operand. */
#ifndef RUNTIME_VALUES_CSETS_H
#define RUNTIME_VALUES_CSETS_H

#include <tenon/plugin.h>

struct b_cset *tenon_cset_union(const struct b_cset *a, const struct b_cset *b);
struct b_cset *tenon_cset_intersection(const struct b_cset *a, const struct b_cset *b);
struct b_cset *tenon_cset_difference(const struct b_cset *a, const struct b_cset *b);

/* Relative to &uset. */
struct b_cset *tenon_cset_complement(const struct b_cset *a);

/* The characters of a string or ucs. */
struct b_cset *tenon_cset_of_text(const struct descrip *text);

/* The members `from` to `to`, both included. */
struct b_cset *tenon_cset_of_range(int from, int to);

/* The members of `n` runs, which are in order of `from`, and may touch or overlap. */
struct b_cset *tenon_cset_of_runs(const struct b_cset_range *runs, word n);

/* For a cset that is being made: adds a run, for which it has room, beyond all its others. */
void tenon_extend_cset(struct b_cset *cset, word from, word to);

/* The member that has `offset` smaller ones. */
int tenon_cset_member(const struct b_cset *cset, word offset);

/* How many members are smaller than `c`, or -1 if it is no member. */
word tenon_cset_offset(const struct b_cset *cset, int c);

/* `n` members from `offset`: as a string, or as a ucs if one of them is above 255. */
void tenon_cset_section(const struct b_cset *cset, word offset, word n, dptr out);

static inline bool tenon_cset_is_wide(const struct b_cset *cset)
{
    return cset->n_ranges > 0 && cset->range[cset->n_ranges - 1].to > 255;
}

#endif
