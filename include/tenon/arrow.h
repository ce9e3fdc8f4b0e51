/* A generator's results as an Arrow C stream. tenon.h includes this.
 *
 * Each batch is a struct with a nullable field for each column, or else one that is called "value".
 * It owns its memory, and outlives the stream. Any thread may read or release a stream, one at a
 * time. An error, or a failure with a reason, comes after the batch of the rows before it. */
#ifndef TENON_ARROW_H
#define TENON_ARROW_H

#include "direct.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Arrow's interface fixes these three layouts, and the guards that let any header declare them. */

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};
#endif

/* A call that a host lends to a stream. The stream does not touch the call until it is first asked
 * for rows, since some readers take a stream only for its schema. From then on it closes the call
 * as soon as that ends, or the stream is released. */
typedef struct tenon_source tenon_source;

struct tenon_source {
    const tenon_signature *signature;
    const tenon_wording *wording;

    /* One of these, or neither if there are no more rows. Closing a generator here is tenon_stop().
     */
    tenon_direct *call;
    struct tenon_generator *generator;

    /* Of `call`: its arguments, and whether it has been given them. */
    const tenon_value *args;
    int argc;
    bool has_begun;

    /* These two, which may be NULL, go round each batch on the reader's thread. The first may still
     * set the members above. It gives NULL, or else a message that is then the stream's error. */
    const char *(*begin_batch)(tenon_source *source);
    void (*end_batch)(tenon_source *source);

    /* The stream's last use of the source. It may be NULL. */
    void (*release)(tenon_source *source);
};

/* Whether it is a generator, and all that it gives is declared as numbers, text, bytes or arrays.
 */
TENON_API bool tenon_is_streamable(const tenon_signature *signature);

/* The signature must be streamable. Gives false, and does not release the source, if memory runs
 * out. */
TENON_API bool tenon_make_stream(tenon_source *source, struct ArrowArrayStream *stream);

#ifdef __cplusplus
}
#endif

#endif
