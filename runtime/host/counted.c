/* Counted handles, as hosts hold them. */
#include "runtime/classes/counted.h"

#include "runtime/host/entry.h"

bool tenon_type_is_counted(const tenon_handle_type *type)
{
    return type->runtime_class->is_counted;
}

const tenon_handle_type *tenon_counted_type(const void *body)
{
    return tenon_handle_of(body)->class->handle_type;
}

void tenon_counted_retain(void *body)
{
    tenon_retain(body);
}

void tenon_counted_release(void *body)
{
    tenon_release(body);
}

bool tenon_counted_close(void *body)
{
    return close_counted(counted_of(body), true);
}

bool tenon_counted_is_closed(const void *body)
{
    return tenon_is_closed(body);
}

/* As when an ordinary function makes one, this is the moment to collect those that were dropped. */
static void adopt(void *body)
{
    if (!counted_of(body)->is_reachable)
        tenon_expect_resource();
    tenon_adopt(body);
}

bool tenon_from_counted(void *body, tenon_value *out)
{
    if (!host_run(adopt, body))
        return false;
    MakeDesc(D_Handle, tenon_handle_of(body), out);
    return true;
}

unsigned tenon_number_of(tenon_value value)
{
    return tenon_is_counted_value(value) ? counted_of(HandleBlk(value).body)->number : 0;
}

void *tenon_counted_of(tenon_value value)
{
    if (!tenon_is_counted_value(value))
        return NULL;
    tenon_retain(HandleBlk(value).body);
    return HandleBlk(value).body;
}
