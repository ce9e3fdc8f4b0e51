/* References: how a host keeps a value in memory of its own.
 *
 * A reference is a heap block, in a list that is a root. Releasing one only sets a flag, so it
 * needs no lock, and the next collection takes it off the list. */
#include <stdatomic.h>

#include "runtime/call/deferred.h"
#include "runtime/heap/drops.h"
#include "runtime/host/entry.h"

struct tenon_ref {
    const tenon_shape *shape;
    tenon_ref *next;
    struct descrip value;
    atomic_bool released;
    struct tenon_task drop;
};

static tenon_ref *refs;

static void trace_ref(void *block)
{
    tenon_mark(&((tenon_ref *)block)->value);
}

static void trace_refs(void)
{
    for (tenon_ref **link = &refs; *link;) {
        tenon_ref *ref = *link;

        if (atomic_load_explicit(&ref->released, memory_order_acquire)) {
            *link = ref->next;
        } else {
            tenon_mark_block(ref);
            link = &ref->next;
        }
    }
}

struct request {
    struct descrip value;
    tenon_ref *ref;
};

static void create_ref(void *data)
{
    static tenon_tracer tracer = {.trace = trace_refs};
    static const tenon_shape shape = {.trace = trace_ref};
    struct request *request = data;
    tenon_ref *ref = tenon_allocate(&shape, sizeof *ref);

    if (!refs)
        tenon_add_tracer(&tracer);
    ref->next = refs;
    ref->value = request->value;
    atomic_init(&ref->released, false);
    request->ref = refs = ref;
}

tenon_ref *tenon_ref_new(tenon_value value)
{
    struct request request = {value, NULL};

    host_run(create_ref, &request);
    return request.ref;
}

tenon_value tenon_ref_value(const tenon_ref *ref)
{
    return ref->value;
}

void tenon_ref_release(tenon_ref *ref)
{
    if (ref)
        atomic_store_explicit(&ref->released, true, memory_order_release);
}

static void finish_drop(struct tenon_task *task)
{
    tenon_ref *ref = (tenon_ref *)((char *)task - offsetof(tenon_ref, drop));

    note_drop(tenon_identity_of(tenon_class_of(ref->value)));
    tenon_ref_release(ref);
}

void tenon_ref_drop(tenon_ref *ref)
{
    if (ref) {
        ref->drop.run = finish_drop;
        tenon_defer(&ref->drop);
    }
}
