/* Native functions that let a program watch cleanups, and be called back. */

static int live, cleanups;

function counted(C_integer n)
    declare { word i; }
    body {
        live++;
        for (i = 1; i <= n; i++)
            suspend C_integer i;
        fail;
    }
    cleanup { live--; cleanups++; }
end

function open_now()
    body { return C_integer live; }
end

function closed_so_far()
    body { return C_integer cleanups; }
end

function announced(C_string text)
    body {
        for (;;)
            suspend nulldesc;
    }
    cleanup { printf("%s\n", text); }
end

function apply(f, args[n])
    body {
        struct descrip result;
        int status;

        live++;
        status = call_value(&f, n, args, &result);
        if (status == Error)
            runerr(0);
        if (status == Failed)
            fail;
        return result;
    }
    cleanup { live--; }
end

function swallow(f)
    body {
        struct descrip result;

        return C_integer call_value(&f, 0, NULL, &result) == Error;
    }
end

/* Takes results from two calls in turn, so neither is resumed as the newest. */
function interleave(f, g)
    declare { tenon_generator *calls[2]; }
    body {
        struct descrip result;
        int turn, status;

        calls[0] = start_iterator(&f, 0, NULL);
        calls[1] = start_iterator(&g, 0, NULL);
        for (turn = 0; (status = next_result(calls[turn], &result)) == Succeeded; turn = !turn)
            suspend result;
        if (status == Error)
            runerr(0);
        fail;
    }
    cleanup {
        close_iterator(calls[0]);
        close_iterator(calls[1]);
    }
end

function descriptor()
    declare { int fd; }
    body {
        MemProtect((fd = dup(1)) >= 0);
        for (;;)
            suspend C_integer fd;
    }
    cleanup { close(fd); }
end

function give_up()
    body { fatalerr(309, NULL); }
end

/* Calls f with a string that is in C's memory, and then overwrites that. */
function lend_text(f)
    body {
        static char text[4];
        struct descrip argument, result;
        int status;

        MakeStr(memcpy(text, "lent", sizeof text), sizeof text, &argument);
        status = call_value(&f, 1, &argument, &result);
        memset(text, '?', sizeof text);
        return C_integer status == Succeeded;
    }
end
