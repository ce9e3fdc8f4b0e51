/* The table of spellings. The lexer hashes a word as it scans it and finds the name's fields in the
 * entry itself, which is why this is not a support/ map. */
#ifndef RTT_LEX_NAMES_H
#define RTT_LEX_NAMES_H

#include "rtt/token.h"

/* Set `arena` and zero the rest. */
typedef struct rtt_names {
    struct arena *arena;
    rtt_name **slots;
    uint32_t *hashes; /* of each slot, so that a probe need not fetch another name */
    size_t count, capacity;
    unsigned shift; /* takes a mixed hash to a slot */
} rtt_names;

/* A hash starts at 0. */
static inline uint32_t rtt_hash_step(uint32_t hash, char byte)
{
    return (hash ^ (unsigned char)byte) * 16777619U;
}

rtt_name *rtt_intern_hashed(rtt_names *names, const char *text, size_t length, uint32_t hash);

#endif
