/* The work of lib.r as plain C, which koffi calls directly and peer.c wraps. */
#include "plain.h"

#include <stdlib.h>

int64_t add(int64_t a, int64_t b)
{
    return a + b;
}

int spaces(const char *text)
{
    int count = 0;

    while (*text)
        count += *text++ == ' ';
    return count;
}

int last_byte(const uint8_t *bytes, size_t size)
{
    return size ? bytes[size - 1] : 0;
}

struct state *new_state(int64_t end)
{
    struct state *state = malloc(sizeof *state);

    if (state)
        *state = (struct state){0, end};
    return state;
}

void free_state(struct state *state)
{
    free(state);
}

int64_t bump(struct state *state)
{
    return ++state->at;
}

int64_t next_count(struct state *state)
{
    return state->at < state->end ? ++state->at : 0;
}

int64_t next_one(struct state *state)
{
    while (state->end >> state->at)
        if (state->end >> state->at++ & 1)
            return state->at;
    return 0;
}

int64_t longest_collatz(int64_t last)
{
    int64_t longest = 0;

    for (int64_t first = 1; first <= last; first++) {
        int64_t steps = 0;

        for (int64_t n = first; n > 1; steps++)
            n = n & 1 ? 3 * n + 1 : n >> 1;
        longest = steps > longest ? steps : longest;
    }
    return longest;
}
