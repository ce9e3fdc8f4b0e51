/* Has V8's collector keep up with what its objects own, and find the cycles that pass through the
 * runtime's heap.
 *
 * For the length of one collection, a function that only this realm's objects keep alive is held
 * weakly by its callback, and strongly by a mirror of the paths to it from those objects. */
#include "hosts/node/host.h"

/* Node-API has no call for this, but V8 collects at once when it hears of so much memory. */
static void collect_scripts(napi_env env)
{
    const int64_t more_than_any_heap = (int64_t)1 << 40;
    int64_t total;

    napi_adjust_external_memory(env, more_than_any_heap, &total);
    napi_adjust_external_memory(env, -more_than_any_heap, &total);
}

/* What tenon_find_callbacks() starts from; NULL if there is nothing in the heap. */
static const void *holder_in(const struct held *held)
{
    if (!held->object || held->key != held)
        return held->object ? held->ref : NULL;

    const struct call *call = &((const struct run *)held)->call;

    return call->is_direct ? call->record.generator : call->generator;
}

static bool reflect(struct realm *realm, napi_value mirror, napi_value from, napi_value to)
{
    return from == NULL || HELP(realm, reflect, mirror, from, to);
}

static struct callback *callback_at(const struct realm *realm, const tenon_edge *edge)
{
    struct callback *callback = edge->data;

    return !edge->to && callback->realm == realm ? callback : NULL;
}

/* Has each holder's object lead to the functions that it keeps. Gives the edges, if it succeeds. */
static const tenon_edge *build_mirror(struct realm *realm, size_t *n_edges)
{
    napi_env env = realm->env;
    const void **holders = malloc((realm->n_held + 1) * sizeof *holders);
    napi_value mirror = call_helper(realm, HELPER_newMirror, 0, NULL);
    size_t count = 0;
    bool is_whole = holders && mirror;

    for (size_t i = 0; i < realm->n_buckets; i++)
        for (struct held *held = realm->buckets[i]; is_whole && held; held = held->next)
            if ((holders[count] = holder_in(held)))
                is_whole = reflect(realm, mirror, referent(env, held->object),
                                   make_number(env, number_for(holders[count++])));

    const tenon_edge *edges =
        is_whole ? tenon_find_callbacks(&node_callback, holders, count, n_edges) : NULL;

    free(holders);
    for (size_t i = 0; edges && is_whole && i < *n_edges; i++) {
        const struct callback *callback = callback_at(realm, &edges[i]);
        napi_value to =
            callback ? referent(env, callback->object) : make_number(env, number_for(edges[i].to));

        is_whole = !to || reflect(realm, mirror, make_number(env, number_for(edges[i].from)), to);
    }
    return is_whole ? edges : NULL;
}

static void set_weakness(struct realm *realm, const tenon_edge *edges, size_t count, bool is_weak)
{
    for (size_t i = 0; edges && i < count; i++) {
        struct callback *callback = callback_at(realm, &edges[i]);

        if (callback && callback->is_weak != is_weak) {
            callback->is_weak = is_weak;
            (is_weak ? napi_reference_unref : napi_reference_ref)(realm->env, callback->object,
                                                                  NULL);
        }
    }
}

static void collect_with_mirror(struct realm *realm)
{
    napi_handle_scope scope;
    size_t count = 0;

    napi_open_handle_scope(realm->env, &scope);

    const tenon_edge *edges = build_mirror(realm, &count);

    take_exception(realm->env);
    napi_close_handle_scope(realm->env, scope);
    set_weakness(realm, edges, count, true);
    collect_scripts(realm->env);
    set_weakness(realm, edges, count, false);
    call_helper(realm, HELPER_newMirror, 0, NULL);
}

void collect_everything(struct realm *realm)
{
    if (has_callbacks(realm) && tenon_enter()) {
        collect_with_mirror(realm);
        tenon_leave();
    } else {
        collect_scripts(realm->env);
    }
    release_collected(realm);
    tenon_collect_garbage();
    forget_released(realm);
}

void pace(struct realm *realm)
{
    if (!realm->has_new_held)
        return;
    realm->has_new_held = false;
    if (tenon_host_should_collect())
        collect_everything(realm);
    else if (realm->n_held >= realm->sweep_at)
        release_collected(realm);
}

napi_value native_collect(napi_env env, napi_callback_info info)
{
    (void)info;
    collect_everything(realm_of(env));
    return NULL;
}
