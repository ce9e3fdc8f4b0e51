/* What the process was given: its variables, its number and its time zone. */
#include "native.ri"

#include <native/system.h>
#include <platform/process.h>

function posix_System_getenv(name)
    NeedCString(name)
    body {
        const char *value = getenv(name);

        if (!value)
            fail;
        return C_string value;
    }
end

function posix_System_setenv(name, value)
    NeedCString(name)
    NeedCString(value)
    body {
        Ensure(setenv(name, value, 1) == 0);
        ReturnDefiningClass;
    }
end

function posix_System_unsetenv(name)
    NeedCString(name)
    body {
        Ensure(unsetenv(name) == 0);
        ReturnDefiningClass;
    }
end

function posix_System_environ()
    body {
        struct descrip variables, variable;

        create_list(0, &variables);
        for (char **entry = environ; entry && *entry; entry++) {
            cstr2string(*entry, &variable);
            list_put(&variables, &variable);
        }
        return variables;
    }
end

function posix_System_getpid()
    body {
        return C_integer platform_process_id();
    }
end

"[seconds east of UTC, name] at a Unix time."
function util_local_zone(unix_seconds)
    if !cnv:C_integer(unix_seconds) then
        body {
            fail;
        }
    body {
        time_t instant = unix_seconds;
        struct descrip zone;
        const char *name;
        long offset;
        bool is_daylight;

        if (!(name = local_zone(instant, &offset, &is_daylight)))
            fail;
        C_to_list(&zone, "lsi", offset, name, is_daylight);
        return zone;
    }
end
