/* The built-in functions that end, pause or leave the process. Each flushes the streams first. */
#include "native.ri"

#include <native/streams.h>
#include <platform/machine.h>
#include <vm/host.h>

"Ends the program with that status (by default, 0)."
function exit(status)
    DefaultInteger(status, 0)
    body {
        icon_exit((int)status);
        fail; /* Not reached, which rtt cannot tell. */
    }
end

"Waits for that many milliseconds."
function delay(milliseconds)
    NeedInteger(milliseconds)
    body {
        if (milliseconds > 0) {
            icon_flush_output();
            platform_sleep(milliseconds);
        }
        return nulldesc;
    }
end

"Has the system's shell run a command, and produces the raw wait status."
function system(command)
    NeedCString(command)
    body {
        icon_flush_output();
        return C_integer system(command);
    }
end
