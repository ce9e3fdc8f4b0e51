/* The parts of posix.System that only POSIX has. */
#include "../native.ri"

#include <native/writeback.h>
#include <native/streams.h>

#begdef Identity(name)
function posix_System_##name()
    body {
        return C_integer name();
    }
end
#enddef

Identity(getppid)
Identity(getuid)
Identity(getgid)

function posix_System_fork()
    body {
        pid_t child;

        flush_pinned();
        icon_flush_output();
        Ensure((child = fork()) >= 0);
        return C_integer child;
    }
end

function posix_System_kill(process, signal_number)
    NeedInteger(process)
    NeedInteger(signal_number)
    body {
        if (process != (pid_t)process)
            Irunerr(101, process);
        icon_flush_output();
        Ensure(kill((pid_t)process, (int)signal_number) == 0);
        ReturnDefiningClass;
    }
end

"The fields of an ExitInfo, in order."
function posix_wait_for(process)
    DefaultInteger(process, -1)
    body {
        struct descrip fields;
        pid_t ended;
        int how;

        icon_flush_output();
        do
            ended = waitpid((pid_t)process, &how, 0);
        while (ended < 0 && errno == EINTR);
        Ensure(ended > 0);
        if (WIFEXITED(how))
            C_to_list(&fields, "isi", ended, "exited", WEXITSTATUS(how));
        else
            C_to_list(&fields, "isi", ended, "terminated", WTERMSIG(how));
        return fields;
    }
end
