/* require("NAME"), for a package. */
#include "hosts/node/host.h"

/* The scripts call this, since they have first to give C its helpers. */
static napi_value describe_package(napi_env env, napi_callback_info info)
{
    struct realm *realm = realm_of(env);
    const tenon_library *library = tenon_package_library();

    (void)info;
    return library ? describe_library(realm, library) : throw_no_memory(realm);
}

TENON_EXPORT napi_value tenon_package_entry(napi_env env, napi_value exports)
{
    static const napi_property_descriptor native = {"describePackage", .method = describe_package};

    if (find_node_api() && open_realm(env, exports))
        napi_define_properties(env, exports, 1, &native);
    return exports;
}
