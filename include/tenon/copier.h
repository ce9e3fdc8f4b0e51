/* Copies nested values between a host and the runtime, with their sharing and cycles. Part of
 * tenon.h.
 *
 * Nothing recurses. A host that meets a container makes an empty counterpart, and the copier hands
 * the pair back later to be filled:
 *
 *     tenon_begin_copy(&copier);
 *     whole = convert(&copier, original);
 *     while ((container = tenon_next_container(&copier)))
 *         convert each part of it, or of copier.structure, and add that to the other;
 *
 * A host names each of its containers by a pointer other than NULL, which the copier never follows,
 * and keeps them alive until it has finished. It holds the lock throughout. A copier is a local
 * variable and owns nothing, so it can be abandoned at any point. */
#ifndef TENON_COPIER_H
#define TENON_COPIER_H

#include <stdbool.h>
#include <stddef.h>

#include "value.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How deep containers may nest, here and in JSON. Any deeper is error 311. */
enum { TENON_MAX_NESTING = 1000 };

typedef struct tenon_copier {
    tenon_value structure; /* The counterpart of the container that is being filled. */
    int depth;             /* How many containers enclose its parts; 0 before the first. */

    /* The rest is private. The outermost pair is apart, so that a flat value needs no tables. */
    unsigned n_waiting;
    void *outermost;
    tenon_value outermost_structure, pairs, unfilled, waiting[32];
} tenon_copier;

static inline void tenon_begin_copy(tenon_copier *copier)
{
    copier->depth = 0;
    copier->n_waiting = 0;
    copier->outermost = NULL;
    copier->pairs.dword = TENON_NULL;
}

/* A container that has yet to be filled, or to be read; NULL once the copy is whole. */
TENON_API void *tenon_next_container(tenon_copier *copier);

/* Into the runtime. */

/* Gives the structure that stands for `container`, or false if it has yet to be given one. */
TENON_API bool tenon_copied_in(const tenon_copier *copier, const void *container, tenon_value *out);

/* Gives it one: an empty TENON_LIST, TENON_SET or TENON_TABLE, with room for `room` members. */
TENON_API bool tenon_copy_in(tenon_copier *copier, void *container, tenon_type type, size_t room,
                             tenon_value *out);

/* Follows the last tenon_put() for each container. Two keys that are the same are error 205. */
TENON_API bool tenon_flush(tenon_copier *copier);

/* Adds an element or member to the structure. For a table, put each key and then its value. */
static inline bool tenon_put(tenon_copier *copier, const tenon_value *part)
{
    tenon_copy(&copier->waiting[copier->n_waiting++], part);
    return copier->n_waiting < sizeof copier->waiting / sizeof *part || tenon_flush(copier);
}

/* A quicker tenon_put(), before the first of those, for parts that are null, yes, small integers,
 * reals or strings. A string may be in the host's memory, and is copied. No key or member may be
 * the same as another that comes this way. `parts` is a local variable, and is overwritten. */
TENON_API bool tenon_put_plain(tenon_copier *copier, tenon_value *parts, size_t count);

/* The whole copy of a container that has only such parts, with no need of a copier. */
TENON_API bool tenon_from_plain(tenon_type type, tenon_value *parts, size_t count,
                                tenon_value *out);

/* Out of the runtime. */

/* The container that stands for `structure`, or NULL if it has yet to be given one. */
TENON_API void *tenon_copied_out(const tenon_copier *copier, tenon_value structure);

/* Gives it one, which is empty. */
TENON_API bool tenon_copy_out(tenon_copier *copier, tenon_value structure, void *container);

#ifdef __cplusplus
}
#endif

#endif
