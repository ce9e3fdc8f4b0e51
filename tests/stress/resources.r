/* Generators and handles that each hold a descriptor, and results that only take memory. */

static int open_descriptor(void)
{
    int descriptor = dup(STDIN_FILENO);

    if (descriptor < 0)
        ffatalerr("%s", strerror(errno));
    return descriptor;
}

function forever()
    declare { int descriptor; }
    body {
        descriptor = open_descriptor();
        for (;;)
            suspend C_integer descriptor;
    }
    cleanup { if (descriptor) close(descriptor); }
end

handle File { int descriptor; }
    cleanup { if (self->descriptor) close(self->descriptor); }
end

function file()
    body {
        File made = new File;

        made->descriptor = open_descriptor();
        return handle(made);
    }
end

function strings(C_integer n)
    body {
        char text[24] = "some words to be copied";

        for (word i = 0; i < n; i++)
            suspend string(i % sizeof text, text);
        fail;
    }
end

function lists(C_integer n)
    body {
        struct descrip list;

        for (word i = 0; i < n; i++) {
            create_list(2, &list);
            list_put(&list, &onedesc);
            suspend list;
        }
        fail;
    }
end

/* Not getrusage(), whose figure starts at that of the process that forked this one. */
function peak_kilobytes()
    body {
        FILE *status = fopen("/proc/self/status", "r");
        char line[256];
        long peak = 0;

        while (fgets(line, sizeof line, status))
            sscanf(line, "VmHWM: %ld", &peak);
        fclose(status);
        return C_integer peak;
    }
end

handle Megabyte { char *bytes; }
    cleanup { free(self->bytes); }
end

/* Nothing tells the runtime of the memory. Only a page of it is touched, to save time. */
function megabyte() returns Megabyte parallel
    body {
        Megabyte made = new Megabyte;

        if (!(made->bytes = malloc(1 << 20)))
            runerr(309);
        memset(made->bytes, 1, 4096);
        return handle(made);
    }
end
