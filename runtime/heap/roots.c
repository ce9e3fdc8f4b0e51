/* The roots that have been registered, as opposed to those found on stacks. */
#include <stdlib.h>

#include "runtime/heap/collector.h"

struct root {
    struct root *next;
    dptr value;
};

static uword hash_root(struct root *root)
{
    return tenon_hashptr(root->value);
}

static DefineHash(, struct root) roots = {.init = 16, .hash = hash_root};
static tenon_tracer *tracers;

static struct descrip *kept;
static size_t n_kept, kept_capacity;

void tenon_add_root(dptr d)
{
    /* This can throw, so it comes before there is anything to leak. */
    tenon_ensure_hash(&roots);

    struct root *root = tenon_safe_malloc(sizeof *root);

    root->value = d;
    tenon_add_to_hash(&roots, root);
}

void tenon_remove_root(dptr d)
{
    if (roots.size == 0)
        return;
    for (struct root **link = &roots.l[tenon_hashptr(d) % (uword)roots.nbuckets]; *link;
         link = &(*link)->next) {
        struct root *root = *link;

        if (root->value == d) {
            *link = root->next;
            roots.size--;
            free(root);
            return;
        }
    }
}

void tenon_keep(struct descrip value)
{
    if (!TENON_HAS_HEAP)
        return;

    if (n_kept == kept_capacity) {
        size_t capacity = Max(64, 2 * kept_capacity);

        kept = tenon_safe_realloc(kept, capacity * sizeof *kept);
        kept_capacity = capacity;
    }
    kept[n_kept++] = value;
}

void tenon_add_tracer(tenon_tracer *tracer)
{
    for (const tenon_tracer *added = tracers; added; added = added->next)
        if (added == tracer)
            return;
    tracer->next = tracers;
    tracers = tracer;
}

void mark_roots(void)
{
    if (kept)
        tenon_mark_values(kept, (word)n_kept);
    bytes_scanned += n_kept * sizeof *kept + (size_t)roots.nbuckets * sizeof *roots.l;
    for (int i = 0; i < roots.nbuckets; i++)
        for (const struct root *root = roots.l[i]; root; root = root->next)
            tenon_mark(root->value);
    for (const tenon_tracer *tracer = tracers; tracer; tracer = tracer->next)
        tracer->trace();
}
