/* Makes the strs of a column, or of any other place that gives text again and again.
 *
 * Short texts often recur there, as names, keys and categories do, and a table of the latest ones
 * lets them share a str. A search that may go either way is mispredicted, and costs more than it
 * saves. So each place keeps a score, and one that misses too often does without for a while. */
#include "hosts/python/host.h"

enum { LONGEST_SHARED = 16, TABLE_BITS = 9 };

/* A hit takes 1 off the score. From TOO_MANY on, it counts texts until it wraps round. */
enum { MISS = 6, TOO_MANY = 64 * MISS, PERIOD = 1 << 13 };

static struct recent_text {
    uint64_t head, tail; /* With its size, these determine all its bytes. */
    Py_ssize_t size;
    PyObject *str;
} recent[1 << TABLE_BITS];

static TENON_ALWAYS_INLINE uint64_t four_at(const char *bytes)
{
    uint32_t four;

    memcpy(&four, bytes, sizeof four);
    return four;
}

static TENON_NOINLINE PyObject *replace(struct recent_text *entry, struct recent_text text,
                                        const char *bytes)
{
    if ((text.str = make_string(bytes, text.size, TENON_TEXT))) {
        Py_XDECREF(entry->str);
        *entry = text;
    }
    return Py_XNewRef(text.str);
}

PyObject *make_recurring_str(const char *bytes, Py_ssize_t size, recurrence *score)
{
    struct recent_text text = {.size = size};

    if (!HAS_GIL)
        return make_string(bytes, size, TENON_TEXT);
    if (*score >= TOO_MANY) {
        *score = (*score + 1) % PERIOD;
        return make_string(bytes, size, TENON_TEXT);
    }
    if (size > LONGEST_SHARED) {
        *score += MISS;
        return make_string(bytes, size, TENON_TEXT);
    }

    /* The pieces overlap, so that few branches depend on the size. */
    if (size >= 4) {
        Py_ssize_t step = size / 8 * 4;

        text.head = four_at(bytes) << 32 | four_at(bytes + step);
        text.tail = four_at(bytes + size - 4) << 32 | four_at(bytes + size - 4 - step);
    } else if (size > 0) {
        text.head =
            (uint8_t)bytes[0] << 16 | (uint8_t)bytes[size / 2] << 8 | (uint8_t)bytes[size - 1];
    }

    uint64_t hash = (text.head * 0x9E3779B97F4A7C15U + text.tail + size) * 0xC2B2AE3D27D4EB4FU;
    struct recent_text *entry = &recent[hash >> (64 - TABLE_BITS)];

    if (TENON_UNLIKELY(entry->head != text.head || entry->tail != text.tail ||
                       entry->size != size || !entry->str)) {
        *score += MISS;
        return replace(entry, text, bytes);
    }
    *score -= *score > 0;
    return Py_NewRef(entry->str);
}
