void note(const char *word);
const char *take_journal(void);
int provoke(const char *word);
void throw_if(int condition);
void call_from_cxx(void (*callback)(void));
void push_while_handling(const char *text, int (*push)(const char *));
int is_handling(void);

static int push(const char *text)
{
    return yield(C_string text);
}

function handling() returns bool parallel
    body { return is_handling(); }
end

#passthru #define PROVOKED provoke("standard")

function hidden() returns int parallel
    body { return PROVOKED; }
end

function asking(bool should_throw(void)) returns int parallel
    body { throw_if(should_throw()); return 1; }
    cleanup { note("cleanup"); }
end

function journal() returns text
    body { return C_string take_journal(); }
end

function boxed(kind)
    if !cnv:C_string(kind) then
        runerr(103, kind)
    body { return C_integer provoke(kind); }
    cleanup { note("cleanup"); }
end

#begdef Family(mode, promise)
function plain_##mode(C_string kind) returns int promise
    body { return provoke(kind); }
    cleanup { note("cleanup"); }
end

function scalar_##mode(int64_t n) returns int64_t pure promise
    body { throw_if(n > 2); return n; }
end

function counting_##mode(int64_t last) returns int64_t promise
    body {
        for (int64_t i = 1; i <= last; i++)
            suspend i;
        provoke("standard");
        fail;
    }
    cleanup { note("cleanup"); }
end

function untidy_##mode() returns int promise
    body { suspend 1; return 2; }
    cleanup { throw_if(1); }
end

aggregate sum_##mode(int64_t n) returns int64_t promise
    declare { int64_t sum; }
    step { throw_if(n > 2); sum += n; }
    body { throw_if(sum > 4); return sum; }
    cleanup { note("cleanup"); }
end

handle Fragile_##mode { int unused; }
    cleanup { note("released "); throw_if(1); }
end

function fragile_##mode() returns Fragile_##mode promise
    body { return handle(new Fragile_##mode); }
end

function Fragile_##mode##_spill(Fragile_##mode self) returns int promise
    body { suspend 1; fail; }
    cleanup { throw_if(1); }
end

function pushing_##mode(C_string text) returns text stackful promise
    body { push_while_handling(text, push); fail; }
    cleanup { note("cleanup"); throw_if(*text == '!'); }
end
#enddef

Family(locked, )
Family(free, parallel)

function endless() returns int64_t pure parallel
    body {
        for (int64_t i = 1;; i++) {
            throw_if(i > 2);
            suspend i;
        }
    }
end

function in_default(int n = provoke("standard")) returns int
    body { suspend n; fail; }
end

function in_unlocked()
    body {
        unlocked { provoke("standard"); }
        return;
    }
    cleanup { note(word2cstr(7)); }
end

static void protected_body(void *unused)
{
    provoke("standard");
}

function in_protect()
    body {
        bool finished = protect(protected_body, NULL);

        note("after");
        if (!finished)
            runerr(0);
        return;
    }
end

static void give_up(void)
{
    ffatalerr("gave up");
}

function fatal()
    body { call_from_cxx(give_up); return; }
    cleanup { note("cleanup"); }
end

function fatal_aside() returns int stackful
    body { suspend 1; call_from_cxx(give_up); fail; }
    cleanup { note("cleanup"); }
end

function relay(callable f)
    body {
        struct descrip result;

        every result := f() do
            suspend result;
        fail;
    }
end
