/* Declared results in Arrow's layout. Nothing here needs the lock. Whatever gives false has run out
 * of memory, and leaves what it was given fit to be released. */
#ifndef RUNTIME_ARROW_COLUMNS_H
#define RUNTIME_ARROW_COLUMNS_H

#include "runtime/direct/direct.h"

bool arrow_describe(const tenon_signature *signature, struct ArrowSchema *schema);

/* A batch with room for `rows` rows, in which nothing is null. */
bool arrow_begin_batch(const tenon_signature *signature, size_t rows, struct ArrowArray *batch);

/* For a batch entry to fill a column of numbers that are not bools. */
tenon_vector arrow_vector(const struct ArrowArray *column, const tenon_declared *type);

/* Rows come in order, to a batch that holds less than TENON_BATCH_MEMORY. Gives NULL; or else sets
 * `*column`, and gives `arrow_no_memory` or words for what its slot has to be. */
const char *arrow_store_row(struct ArrowArray *batch, const tenon_declared *types, size_t row,
                            const tenon_value *slots, int *column);
extern const char arrow_no_memory[];

void arrow_end_batch(const tenon_signature *signature, size_t rows, struct ArrowArray *batch);

#endif
