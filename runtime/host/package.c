/* Opens the one plugin that a package has. Only `tenon package` links this file. */
#include "platform/thread.h"
#include "runtime/call/errors.h"
#include "runtime/call/procs.h"
#include "runtime/host/entry.h"
#include "runtime/loader/library.h"
#include "runtime/table.h"

/* A plugin would have these itself. The table refers to the whole runtime, and this way the
 * linker keeps it only if some of the plugin's code goes through it. */
const struct tenon_table *imported = &tenon_the_table;
tenon_unit *tenon_units;

static void open_plugin(void *library)
{
    static const tenon_manifest manifest = {TENON_ABI, &tenon_units, NULL};

    tenon_library *opened = tenon_open_linked_library(tenon_package_name, &manifest);

    /* Nothing can be made later, when there is no lock to guard it. */
    for (size_t i = 0; !TENON_HAS_HEAP && opened && i < opened->contents.n_functions; i++)
        tenon_proc_for(opened->contents.functions[i]);
    *(tenon_library **)library = opened;
    host_shut_down_at_exit();
}

tenon_library *tenon_package_library(void)
{
    tenon_library *library = NULL;

    if (TENON_HAS_HEAP)
        return host_run(open_plugin, (void *)&library) ? library : NULL;
    platform_lock();
    tenon_protect(open_plugin, (void *)&library);
    platform_unlock();
    return library;
}
