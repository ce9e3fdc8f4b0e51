/* Tells the library's own streams from users', and calls the methods of either. */
#include "methods.h"

#include "runtime/call/procs.h"
#include "runtime/values/lists.h"
#include "vm/host.h"

bool is_stream(const struct descrip *value)
{
    static struct sdescrip name = {9, "io.Stream"};
    static struct inline_global_cache cache;

    return tenon_c_is(value, (dptr)&name, &cache);
}

struct channel *channel_of(const struct descrip *stream)
{
    static struct sdescrip name = {10, "io_channel"};
    static struct inline_field_cache cache;
    dptr field = tenon_c_get_instance_data(stream, (dptr)&name, &cache);

    return field && field->dword == D_Handle ? (struct channel *)HandleBlk(*field).body : NULL;
}

static bool is_plain_class(const struct b_class *class)
{
    static const char *const names[] = {"io.BufferStream", "io.FileStream", "io.PipeStream",
                                        "io.SocketStream"};
    static const struct b_class *known[ElemCount(names)];
    struct descrip name;

    for (size_t i = 0; i < ElemCount(names); i++)
        if (class == known[i])
            return true;
    for (size_t i = 0; i < ElemCount(names); i++) {
        CMakeStr(names[i], &name);
        if (tenon_equiv(&class->name, &name)) {
            known[i] = class;
            return true;
        }
    }
    return false;
}

struct channel *plain_channel_of(const struct descrip *value)
{
    return value->dword == D_Object && is_plain_class(ObjectBlk(*value).class) ? channel_of(value)
                                                                               : NULL;
}

int call_method(const struct descrip *stream, const char *name, const struct descrip *argument,
                dptr result)
{
    struct descrip key, method, arguments[] = {*stream, argument ? *argument : tenon_nulldesc};

    CMakeStr(name, &key);
    MakeDesc(D_Proc, tenon_find_member(ObjectBlk(*stream).class, &key)->method, &method);
    return call_bounded(&method, argument ? 2 : 1, arguments, result);
}

int tail_call(const char *name, struct descrip first, const struct descrip *rest, int count,
              dptr result)
{
    struct descrip procedure, arguments;

    CMakeStr(name, &procedure);
    if (!icon_global_named(&procedure, &procedure))
        tenon_syserr("The library has no %s", name);
    MakeDesc(D_List, tenon_list_of(rest, count), &arguments);
    tenon_list_push(&arguments, &first);
    if (!icon_machine_is_caller())
        return call_bounded(&procedure, count + 1, ListBlk(arguments).slots, result);
    icon_request_apply(&procedure, &arguments);
    return tenon_Error;
}
