/* What plain.c has. */
#ifndef BENCH_NODE_PLAIN_H
#define BENCH_NODE_PLAIN_H

#include <stddef.h>
#include <stdint.h>

struct state {
    int64_t at, end;
    char text[];
};

int64_t add(int64_t a, int64_t b);
int spaces(const char *text);
int last_byte(const uint8_t *bytes, size_t size);
int64_t longest_collatz(int64_t last);

struct state *new_state(int64_t end);
void free_state(struct state *state);
int64_t bump(struct state *state);

/* These give 0 at the end. */
int64_t next_count(struct state *state);
int64_t next_one(struct state *state);

#endif
