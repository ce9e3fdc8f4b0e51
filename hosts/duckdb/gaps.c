/* Closes the gaps that NULLs leave in a pure function's chunk, so that its loop runs over plain
 * arrays. The order of its calls cannot matter, so the last rows move into the gaps, and their
 * results move back. That costs a little for each NULL, and nothing for the other rows. */
#include "hosts/duckdb/host.h"

/* Lists the rows from `first` to `end` whose bits, once flipped, are set. Gives how many. */
static size_t list_rows(const uint64_t *words, uint64_t flip, size_t first, size_t end,
                        uint32_t *rows)
{
    size_t count = 0;

    for (size_t start = first / 64 * 64; start < end; start += 64) {
        uint64_t bits = words[start / 64] ^ flip;

        if (start < first)
            bits &= UINT64_MAX << first % 64;
        if (end - start < 64)
            bits &= ~(UINT64_MAX << end % 64);
        for (; bits; bits &= bits - 1)
            rows[count++] = (uint32_t)start + (uint32_t)__builtin_ctzll(bits);
    }
    return count;
}

static TENON_ALWAYS_INLINE void move_each(char *data, size_t size, const uint32_t *from,
                                          const uint32_t *to, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(data + to[i] * size, data + from[i] * size, size);
}

static void move(const tenon_vector *vector, const uint32_t *from, const uint32_t *to, size_t count)
{
    if (vector->stride == 8)
        move_each(vector->data, 8, from, to, count);
    else if (vector->stride == 4)
        move_each(vector->data, 4, from, to, count);
    else
        move_each(vector->data, (size_t)vector->stride, from, to, count);
}

static void plan_moves(struct gaps *gaps, const struct inputs *inputs, size_t n_rows)
{
    gaps->n_whole = 0;
    for (size_t start = 0; start < n_rows; start += 64) {
        uint64_t beyond = n_rows - start < 64 ? UINT64_MAX << n_rows % 64 : 0, whole = ~beyond;

        for (int i = 0; i < inputs->count; i++)
            if (inputs->columns[i].validity)
                whole &= inputs->columns[i].validity[start / 64];
        gaps->whole[start / 64] = whole | beyond;
        gaps->n_whole += (size_t)__builtin_popcountll(whole);
    }
    gaps->n_moves = list_rows(gaps->whole, UINT64_MAX, 0, gaps->n_whole, gaps->places);
    list_rows(gaps->whole, 0, gaps->n_whole, n_rows, gaps->rows);
}

bool close_gaps(struct gaps *gaps, struct inputs *inputs, size_t n_rows, tenon_vector *args)
{
    size_t most = n_rows / 2; /* Each move takes a row that is whole, and one that is not. */

    gaps->whole = tenon_direct_allocate(&inputs->scratch, words_for(n_rows) * sizeof *gaps->whole +
                                                              2 * most * sizeof *gaps->rows);
    if (!gaps->whole)
        return false;
    gaps->places = (uint32_t *)(gaps->whole + words_for(n_rows));
    gaps->rows = gaps->places + most;
    plan_moves(gaps, inputs, n_rows);
    for (int i = 0; i < inputs->count; i++) {
        size_t size = n_rows * (size_t)args[i].stride;

        if (gaps->n_moves > 0 && args[i].data == inputs->columns[i].data) {
            if (!(args[i].data = tenon_direct_allocate(&inputs->scratch, size)))
                return false;
            memcpy(args[i].data, inputs->columns[i].data, size);
        }
        move(&args[i], gaps->rows, gaps->places, gaps->n_moves);
        args[i].validity = NULL;
    }
    return true;
}

void reopen_gaps(const struct gaps *gaps, struct outputs *outputs, size_t n_rows)
{
    for (int i = 0; i < outputs->count; i++) {
        uint64_t *validity = validity_of(outputs, i);

        move(&outputs->vectors[i], gaps->places, gaps->rows, gaps->n_moves);
        if (has_null(validity, n_rows))
            for (size_t j = 0; j < gaps->n_moves; j++)
                if (!is_valid(validity, gaps->places[j]))
                    make_output_null(outputs, i, gaps->rows[j]);
        for (size_t word = 0; word * 64 < n_rows; word++)
            validity[word] &= gaps->whole[word];
    }
}
