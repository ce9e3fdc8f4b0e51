/* What the runtime keeps in front of a counted handle, for the files that count it (counted.c),
 * lock it (uses.c) and show it to the collector (heap/adopted.c). */
#ifndef RUNTIME_CLASSES_COUNTED_H
#define RUNTIME_CLASSES_COUNTED_H

#include <stdatomic.h>

#include "runtime/call/deferred.h"
#include "runtime/call/lock.h"
#include "runtime/classes/class.h"

/* The lock's bits, after TENON_EXCLUSIVE and TENON_SHARED_USE. uses.c has their rules. */
enum { STRIPED = 4, WATCHED = 8, CLOSING = 16, CLAIMED = 32 };

/* Up to 64 handles of one class, in a row. A large handle lies alone, with no number, and gets a
 * slab of its own only if it is adopted. */
struct slab {
    char *cells;
    size_t cell_size;
    unsigned first_number;

    /* A bit for each cell. The runtime's lock guards the first two, and the monitor the rest. */
    uint64_t adopted, marked, vacant;
    struct slab *next, **link; /* Among those of its class that have a vacancy. */
};

struct counted {
    atomic_size_t references;
    struct tenon_task task; /* Its cleanup, while that waits for the runtime's lock. */
    struct slab *slab;

    /* The monitor guards these. */
    struct counted *older, *newer;
    int waiting, waiting_to_write;

    atomic_int pins;

    /* The runtime's lock guards these. */
    int depth;           /* Of the holder's calls. */
    int heap_references; /* One while it is reachable, and those whose finalizers are due. */
    bool is_reachable;   /* By values that may still be used. */

    /* Each is set once. An abandoned handle's last reference has been released, and stands only
     * until the collector frees it. */
    atomic_bool is_adopted, is_abandoned;

    /* Every use reads these, so they share a cache line with the handle and not with the counts. */
    _Atomic(struct stripe *) stripes;
    atomic_uintptr_t holder; /* The thread whose ordinary function is using it, or 0. */
    unsigned number;         /* tenon_number_of(). */
    atomic_uint lock;        /* tenon_lock_of(). */
};

_Static_assert((sizeof(struct counted) + sizeof(struct b_handle)) % TENON_HANDLE_ALIGNMENT == 0,
               "the body is aligned as its memory is");
_Static_assert(offsetof(struct counted, lock) + sizeof(unsigned) == sizeof(struct counted),
               "the lock is the last word before the handle");

static inline struct counted *counted_of(const void *body)
{
    return (struct counted *)tenon_handle_of(body) - 1;
}

static inline struct b_handle *handle_after(const struct counted *counted)
{
    return (struct b_handle *)(counted + 1);
}

static inline uint64_t bit_in_slab(const struct counted *counted)
{
    return UINT64_C(1) << (counted->number - counted->slab->first_number);
}

/* heap/adopted.c */
extern const tenon_shape adopted_shape;

/* counted.c */

/* No handle, but the head of a ring of them all, for exit and fork(). Its `older` is the newest. */
extern TENON_HIDDEN struct counted all_counted;

/* A spare's body has at least this much room, since clearing it costs less than a call would. */
enum { LEAST_BODY = 32 };

/* Gives a handle its first reference, its serial number and its place in the ring. */
static TENON_ALWAYS_INLINE void list_counted(struct counted *counted, struct b_class *class)
{
    struct counted *older = all_counted.older;

    atomic_init(&counted->references, 1);
    handle_after(counted)->id = ++class->instances;
    counted->older = older;
    counted->newer = &all_counted;
    older->newer = all_counted.older = counted;
}

static TENON_ALWAYS_INLINE bool has_spare(const struct b_class *class)
{
    return TENON_LIKELY(TENON_HAS_ONE_THREAD && class->spares);
}

/* These are the two ways of tenon_new_counted(). */
void *allocate_counted(struct b_class *class);

static TENON_ALWAYS_INLINE void *take_spare(struct b_class *class)
{
    struct counted *counted = class->spares;
    struct b_handle *handle = handle_after(counted);
    size_t size = class->handle_type->size;

    class->spares = counted->older;
    class->room_for_spares++;
    atomic_init(&counted->pins, 0);
    atomic_init(&counted->lock, 0);
    handle->closed = 0;
    list_counted(counted, class);
    return TENON_LIKELY(size <= LEAST_BODY) ? memset(handle->body, 0, LEAST_BODY)
                                            : memset(handle->body, 0, size);
}

/* Runs the cleanup that the caller has claimed. If that needs the runtime's lock, it either waits,
 * and gives false for an error, or may be queued. */
bool clean_counted(struct counted *counted, bool may_wait);

/* For one that has been adopted, and is abandoned. */
void free_counted(struct counted *counted);

/* Newest first, whoever holds them. It needs no lock. */
void close_all_counted(void);

/* slabs.c. Call these in the monitor. */

/* Zeros, but for `slab` and `number`; or NULL if memory runs out. */
struct counted *take_cell(struct b_class *class, size_t size);
void return_cell(const struct counted *counted);

/* uses.c */

/* Closes the handle, and cleans it up unless that must be left to a user or a pin. */
bool close_counted(struct counted *counted, bool may_wait);

/* In the child of a fork, for the uses of threads that it does not have. */
void forget_lost_uses(struct counted *counted);

#endif
