/* The parts of posix.System that only POSIX has. */
#include "../native.ri"

#include <native/writeback.h>
#include <native/streams.h>
#include <support/arena.h>

#begdef Identity(name)
function posix_System_##name()
    body {
        return C_integer name();
    }
end
#enddef

Identity(getppid)
Identity(getuid)
Identity(geteuid)
Identity(getgid)
Identity(getegid)

#begdef IdentitySetter(name, type)
function posix_System_##name(number)
    NeedInteger(number)
    body {
        if (number != (type)number)
            Irunerr(101, number);
        Ensure(name((type)number) == 0);
        ReturnDefiningClass;
    }
end
#enddef

IdentitySetter(setuid, uid_t)
IdentitySetter(setgid, gid_t)

#begdef NeedProcess(x, fallback)
    DefaultInteger(x, fallback)
    body {
        if (x != (pid_t)x)
            Irunerr(101, x);
    }
#enddef

#begdef GroupGiver(name)
function posix_System_##name(process)
    NeedProcess(process, 0)
    body {
        pid_t group;

        Ensure((group = name((pid_t)process)) >= 0);
        return C_integer group;
    }
end
#enddef

GroupGiver(getsid)
GroupGiver(getpgid)

function posix_System_setsid()
    body {
        pid_t session;

        Ensure((session = setsid()) >= 0);
        return C_integer session;
    }
end

function posix_System_setpgid(process, group)
    NeedProcess(process, 0)
    NeedProcess(group, 0)
    body {
        Ensure(setpgid((pid_t)process, (pid_t)group) == 0);
        ReturnDefiningClass;
    }
end

/* The strings of a list, and then NULL. NULL with the error pending. */
static char **vector_of(struct arena *arena, dptr list)
{
    word count = ListBlk(*list).size;
    char **vector = arena_array(arena, (size_t)count + 1, sizeof *vector);

    for (word i = 0; i < count; i++) {
        tended char *text;

        if (!cnv:C_string(ListBlk(*list).slots[i], text)) {
            tenon_set_error(103, &ListBlk(*list).slots[i]);
            return NULL;
        }
        vector[i] = arena_strndup(arena, text, strlen(text));
    }
    return vector;
}

static void out_of_memory(void *unused)
{
    (void)unused;
    fatalerr(309, NULL);
}

function posix_System_execve(path, arguments, variables)
    NeedCString(path)
    NeedType(list, arguments, 108)
    body {
        struct arena arena = {.exhausted = out_of_memory};
        char **argv, **envp;

        if (!is:null(variables) && !is:list(variables))
            runerr(108, variables);
        if (ListBlk(arguments).size == 0)
            runerr(176, arguments);
        flush_pinned();
        icon_flush_output();
        argv = vector_of(&arena, &arguments);
        envp = !argv || is:null(variables) ? environ : vector_of(&arena, &variables);

        bool converted = argv && (envp || is:null(variables));

        if (converted && execve(path, argv, envp) != 0)
            errno2why();
        arena_free(&arena);
        Must(converted);
        fail;
    }
end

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
function posix_wait_for(process, options)
    NeedProcess(process, -1)
    DefaultInteger(options, 0)
    body {
        struct descrip fields;
        pid_t ended;
        int how;

        icon_flush_output();
        do
            ended = waitpid((pid_t)process, &how, (int)options);
        while (ended < 0 && errno == EINTR);
        Ensure(ended >= 0);
        if (ended == 0)
            C_to_list(&fields, "is", 0, "unavailable");
        else if (WIFEXITED(how))
            C_to_list(&fields, "isi", ended, "exited", WEXITSTATUS(how));
        else if (WIFSIGNALED(how))
            C_to_list(&fields, "isi", ended, "terminated", WTERMSIG(how));
        else if (WIFSTOPPED(how))
            C_to_list(&fields, "isi", ended, "stopped", WSTOPSIG(how));
        else
            C_to_list(&fields, "is", ended, "unknown");
        return fields;
    }
end
