/* Reflection on procedures, and on the running program. */
#include "native.ri"

#include <vm/host.h>

#begdef ProcQuery(name, has_answer, answer)
function lang_Proc_##name(x)
    body {
        struct b_proc *callee = is:methp(x) ? MethpBlk(x).proc : is:proc(x) ? &ProcBlk(x) : NULL;

        if (!callee)
            runerr(631, x);
        if (!(has_answer))
            fail;
        return answer;
    }
end
#enddef

ProcQuery(get_name, true, callee->name)
ProcQuery(get_n_arguments, true, C_integer callee->function->n_parameters)
ProcQuery(has_varargs, callee->function->flags & TENON_VARARGS, nulldesc)
ProcQuery(get_defining_class, callee->owner, class(callee->owner))

function lang_Prog_get_global(name)
    NeedString(name)
    body {
        struct descrip found;

        if (!icon_global_named(&name, &found))
            fail;
        return found;
    }
end

static word clock_millis(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (word)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static word started_at;

__attribute__((constructor)) static void note_start(void)
{
    started_at = clock_millis();
}

function lang_Prog_get_runtime_millis()
    body {
        return C_integer clock_millis() - started_at;
    }
end

"[collections, string bytes in use, their space, block bytes in use, their space]"
function lang_heap_statistics()
    body {
        tenon_heap_statistics heap = tenon_measure_heap();
        struct descrip figures;

        C_to_list(&figures, "wwwww", (word)heap.collections, (word)heap.live_strings,
                  (word)heap.mapped_strings, (word)heap.live_blocks, (word)heap.mapped_blocks);
        return figures;
    }
end

function util_Time_get_system_micros()
    body {
        struct timeval now;

        gettimeofday(&now, NULL);
        return C_integer (word)now.tv_sec * 1000000 + now.tv_usec;
    }
end
