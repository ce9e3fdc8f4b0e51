/* Finds Node-API on Windows, where a module's imports have to name the file that has them.
 *
 * That is node.exe only until someone renames it or embeds it. So the module imports none of them:
 * it defines the pointers that the compiler calls through, and fills those from whatever program
 * has loaded it. The linker names any that is missing here. */
#include "hosts/node/host.h"

#ifdef _WIN32
#include <windows.h>

/* clang-format off */
#define EACH_FUNCTION(X)                                                                         \
    X(add_finalizer) X(adjust_external_memory) X(call_function) X(close_handle_scope)            \
    X(coerce_to_string) X(create_array) X(create_arraybuffer) X(create_async_work)               \
    X(create_bigint_int64) X(create_bigint_uint64) X(create_buffer) X(create_buffer_copy)        \
    X(create_double) X(create_external_buffer) X(create_object) X(create_promise)                \
    X(create_reference) X(create_string_latin1) X(create_string_utf8) X(define_properties)       \
    X(delete_async_work) X(delete_reference) X(get_and_clear_last_exception) X(get_array_length) \
    X(get_boolean) X(get_buffer_info) X(get_cb_info) X(get_element) X(get_instance_data)         \
    X(get_named_property) X(get_null) X(get_reference_value) X(get_typedarray_info)              \
    X(get_undefined) X(get_value_bigint_int64) X(get_value_bigint_uint64) X(get_value_bool)      \
    X(get_value_double) X(get_value_string_utf16) X(get_value_string_utf8) X(is_arraybuffer)     \
    X(is_detached_arraybuffer) X(is_exception_pending) X(is_promise) X(open_handle_scope)        \
    X(queue_async_work) X(reference_ref) X(reference_unref) X(reject_deferred)                   \
    X(resolve_deferred) X(set_element) X(set_instance_data) X(set_named_property) X(throw)       \
    X(throw_error) X(typeof)
/* clang-format on */

#define DEFINE(name) FARPROC __imp_napi_##name;
EACH_FUNCTION(DEFINE)

bool find_node_api(void)
{
    HMODULE program = GetModuleHandleW(NULL);

#define FIND(name) (__imp_napi_##name = GetProcAddress(program, "napi_" #name)) &&
    return EACH_FUNCTION(FIND) true;
}
#else
bool find_node_api(void)
{
    return true;
}
#endif
