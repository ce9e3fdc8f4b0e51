/* Arrays of bits. A range runs from `from` up to, and not including, `to`. */
#ifndef RUNTIME_HEAP_BITMAP_H
#define RUNTIME_HEAP_BITMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The place of the highest bit of `n`, which is not 0. */
static inline size_t logarithm(size_t n)
{
    return 63 - (size_t)__builtin_clzll(n);
}

static inline bool bit_is_set(const uint64_t *bits, size_t i)
{
    return bits[i / 64] >> (i % 64) & 1;
}

static inline void set_bit(uint64_t *bits, size_t i)
{
    bits[i / 64] |= (uint64_t)1 << (i % 64);
}

static inline void fill_bits(uint64_t *bits, size_t from, size_t to, bool value)
{
    while (from < to) {
        size_t room = 64 - from % 64, count = to - from < room ? to - from : room;
        uint64_t mask = UINT64_MAX >> (64 - count) << (from % 64);

        bits[from / 64] = value ? bits[from / 64] | mask : bits[from / 64] & ~mask;
        from += count;
    }
}

/* The first bit in the range that has `value`, or `to`. */
static inline size_t find_bit(const uint64_t *bits, size_t from, size_t to, bool value)
{
    while (from < to) {
        uint64_t candidates = (value ? bits[from / 64] : ~bits[from / 64]) >> (from % 64);

        if (candidates) {
            from += (size_t)__builtin_ctzll(candidates);
            break;
        }
        from += 64 - from % 64;
    }
    return from < to ? from : to;
}

/* The bits of `bits` that start a row of `n` set ones, for `n` from 1 to 64. */
static inline uint64_t starts_of_rows(uint64_t bits, size_t n)
{
    for (; n > 1; n -= n / 2)
        bits &= bits >> n / 2;
    return bits;
}

/* The start of the first row of `n` clear bits in the range, or `to`. It goes a word at a time,
 * however many shorter rows there are. */
static inline size_t find_clear_row(const uint64_t *bits, size_t from, size_t to, size_t n)
{
    /* All is clear from `from` up to the word at `at`. */
    for (size_t at = from / 64 * 64; from + n <= to; at += 64) {
        uint64_t set = bits[at / 64] | (from > at ? ~(UINT64_MAX << (from - at)) : 0);
        uint64_t starts = n < 64 ? starts_of_rows(~set, n) : 0;

        if (from + n <= at + (set ? (size_t)__builtin_ctzll(set) : 64))
            return from;
        if (starts) {
            from = at + (size_t)__builtin_ctzll(starts);
            return from + n <= to ? from : to;
        }
        if (set)
            from = at + logarithm(set) + 1;
    }
    return to;
}

#endif
