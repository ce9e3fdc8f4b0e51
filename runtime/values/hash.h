/* Hashing. Every bit of a hash is as good as any other. */
#ifndef RUNTIME_VALUES_HASH_H
#define RUNTIME_VALUES_HASH_H

#include <tenon/plugin.h>

/* Both halves of the full product, combined. */
static inline uint64_t tenon_fold(uint64_t a, uint64_t b)
{
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;

    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* One multiplication is not enough: it leaves some strides of keys in long clusters. */
static inline uint64_t tenon_hash_word(uint64_t n)
{
    return tenon_fold(tenon_fold(n, 0x9E3779B97F4A7C15U), 0xD1B54A32D192ED03U);
}

uint64_t tenon_hash_bytes(const void *bytes, size_t n);

/* Values that are `===` have the same hash. That of a structure comes from its address. */
uint64_t tenon_hash(const struct descrip *value);

#endif
