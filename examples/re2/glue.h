/* RE2 as C sees it. These may throw: an exception becomes the error of the RTL function. */
#ifndef GLUE_H
#define GLUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct expression *expression_new(const char *source, size_t size);
void expression_delete(struct expression *expression);

/* Finds the first match at or after `*start`, and stores where that starts and how long it is. */
bool expression_find(const struct expression *expression, const char *text, size_t size,
                     size_t *start, size_t *length);

int64_t integer_from(const char *digits, size_t size);

#ifdef __cplusplus
}
#endif

#endif
