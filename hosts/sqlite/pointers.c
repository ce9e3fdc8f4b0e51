/* Handles, and the other values that SQL has no type for, as pointer values. */
#include "hosts/sqlite/host.h"

/* Every copy of Tenon in the process uses this name, so that it can refuse the others' handles. */
static const char pointer_type[] = "tenon handle";

struct pointer {
    const void *copy; /* Its maker's `pointer_type`. Another copy reads nothing else. */
    uint64_t origin;
    size_t references; /* The connection's mutex guards this. */

    void *counted;  /* If it is a counted handle. */
    tenon_ref *ref; /* Once the heap knows it, so that dropping this has the heap let go too. */
};

static bool is_ours(const struct pointer *pointer)
{
    return pointer && pointer->copy == pointer_type;
}

struct pointer *pointer_in(sqlite3_value *value)
{
    static struct pointer foreign;
    struct pointer *pointer = sqlite3_value_pointer(value, pointer_type);

    return pointer && !is_ours(pointer) ? &foreign : pointer;
}

void give_pointer(sqlite3_context *context, const struct routine *routine, tenon_value value,
                  uint64_t origin)
{
    struct pointer *pointer = sqlite3_malloc(sizeof *pointer);

    if (pointer)
        *pointer = (struct pointer){pointer_type, origin, 1, tenon_counted_of(value), NULL};
    if (pointer && (routine->signature->parallel || (pointer->ref = tenon_ref_new(value)))) {
        sqlite3_result_pointer(context, pointer, pointer_type, release_pointer);
    } else {
        release_pointer(pointer);
        sqlite3_result_error_nomem(context);
    }
}

uint64_t origin_of(const struct pointer *pointer)
{
    return pointer ? pointer->origin : 0;
}

bool read_pointer(const struct routine *routine, struct pointer *pointer, tenon_value *out)
{
    static const char foreign[] = "a handle from another extension";
    bool is_parallel = routine->signature->parallel;

    if (pointer->ref)
        *out = tenon_ref_value(pointer->ref);
    else if (is_parallel)
        *out = is_ours(pointer) ? tenon_handle_slot(pointer->counted) : tenon_unfit_slot(foreign);
    else if (is_ours(pointer))
        return tenon_from_counted(pointer->counted, out) && (pointer->ref = tenon_ref_new(*out));
    else
        return tenon_refuse_value(foreign);
    return true;
}

void retain_pointer(struct pointer *pointer)
{
    if (is_ours(pointer))
        pointer->references++;
}

void release_pointer(void *data)
{
    struct pointer *pointer = data;

    if (!is_ours(pointer) || --pointer->references > 0)
        return;
    tenon_counted_release(pointer->counted);
    tenon_ref_drop(pointer->ref);
    sqlite3_free(pointer);
}
