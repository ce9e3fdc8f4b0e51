/* What JavaScript's objects own in C, in a table that also gives a value the same object each time.
 *
 * Node runs finalizers only between turns of its event loop, which is too late for a loop that
 * drops a million objects in one. But a weak reference is cleared by the collection itself, so
 * release_collected() need not wait for them. Deleting a reference cancels its finalizer. */
#include "hosts/node/host.h"

enum { FEWEST_BUCKETS = 64, FEWEST_TO_SWEEP = 256 };

static struct held **bucket_of(const struct realm *realm, const void *key)
{
    return &realm->buckets[((uintptr_t)key * 0x9E3779B97F4A7C15U >> 32) & (realm->n_buckets - 1)];
}

static void add_to(struct held **list, struct held *held)
{
    held->next = *list;
    *list = held;
}

static bool grow(struct realm *realm)
{
    struct held **old = realm->buckets;
    size_t n_old = realm->n_buckets, n_new = n_old ? 2 * n_old : FEWEST_BUCKETS;
    struct held **buckets = calloc(n_new, sizeof(struct held *));

    if (!buckets)
        return false;
    realm->buckets = buckets;
    realm->n_buckets = n_new;
    for (size_t i = 0; i < n_old; i++)
        for (struct held *held; (held = old[i]); add_to(bucket_of(realm, held->key), held))
            old[i] = held->next;
    free(old);
    return true;
}

bool hold(struct held *held)
{
    struct realm *realm = held->realm;

    if (realm->n_held == realm->n_buckets && !grow(realm)) {
        held->release(held);
        return throw_no_memory(realm);
    }
    add_to(bucket_of(realm, held->key), held);
    realm->n_held++;
    return true;
}

static void detach(struct held **link)
{
    struct held *held = *link;

    *link = held->next;
    held->realm->n_held--;
    if (held->object)
        napi_delete_reference(held->realm->env, held->object);
}

void let_go(struct held *held)
{
    struct held **link = bucket_of(held->realm, held->key);

    while (*link != held)
        link = &(*link)->next;
    detach(link);
    held->release(held);
}

static void finalize(napi_env env, void *held, void *hint)
{
    (void)hint;
    let_go(held);
    take_exception(env);
}

bool watch(struct held *held, napi_value object)
{
    held->realm->has_new_held = true;
    return !napi_add_finalizer(held->realm->env, object, held, finalize, NULL, &held->object);
}

napi_value find_held(struct realm *realm, const void *key)
{
    napi_value object = NULL;

    if (realm->n_held > 0)
        for (struct held *held = *bucket_of(realm, key); held && !object; held = held->next)
            if (held->key == key && held->object)
                object = referent(held->realm->env, held->object);
    return object;
}

/* All leave the table before any is released, since a cleanup may call a script that changes it. */
static void release_those(struct realm *realm, bool (*is_unwanted)(const struct held *held))
{
    struct held *unwanted = NULL, *held;
    napi_handle_scope scope;

    napi_open_handle_scope(realm->env, &scope);
    for (size_t i = 0; i < realm->n_buckets; i++) {
        for (struct held **link = &realm->buckets[i]; (held = *link);) {
            if (is_unwanted(held)) {
                detach(link);
                add_to(&unwanted, held);
            } else {
                link = &held->next;
            }
        }
    }

    /* A sweep looks at every bucket, so enough must come between two to pay for that. */
    realm->sweep_at = 2 * realm->n_held + realm->n_buckets / 8 + FEWEST_TO_SWEEP;
    while ((held = unwanted)) {
        unwanted = held->next;
        held->release(held);
        take_exception(realm->env);
    }
    napi_close_handle_scope(realm->env, scope);
}

static bool is_collected(const struct held *held)
{
    return held->object && !referent(held->realm->env, held->object);
}

void release_collected(struct realm *realm)
{
    release_those(realm, is_collected);
}

static bool is_any(const struct held *held)
{
    return held != NULL;
}

void release_all(struct realm *realm)
{
    release_those(realm, is_any);
    free(realm->buckets);
}
