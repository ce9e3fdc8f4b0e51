/* Stackful functions over a small library that pushes, and that counts what it has to release. */

static int libraries_running, cleanups_run;

/* It is a call deeper than its caller, and has memory that a jump past it would leak. */
static __attribute__((noinline)) void push(int64_t n, bool (*take)(void *, int64_t), void *data)
{
    int64_t *i = malloc(sizeof *i);

    __atomic_add_fetch(&libraries_running, 1, __ATOMIC_RELAXED);
    for (*i = 1; *i <= n && take(data, *i); ++*i)
        continue;
    __atomic_sub_fetch(&libraries_running, 1, __ATOMIC_RELAXED);
    free(i);
}

function running() returns int parallel
    body { return __atomic_load_n(&libraries_running, __ATOMIC_RELAXED); }
end

function cleanups() returns int parallel
    body { return __atomic_exchange_n(&cleanups_run, 0, __ATOMIC_RELAXED); }
end

static bool give_number(TENON_UNUSED void *data, int64_t i)
{
    return yield(i);
}

function count(int64_t n) returns int64_t pure parallel stackful
    body { push(n, give_number, NULL); fail; }
    cleanup { __atomic_add_fetch(&cleanups_run, 1, __ATOMIC_RELAXED); }
end

"Its cleanup has the library call back once more."
function locked_count(int64_t n) returns int64_t stackful
    body { push(n, give_number, NULL); fail; }
    cleanup { push(1, give_number, NULL); __atomic_add_fetch(&cleanups_run, 1, __ATOMIC_RELAXED); }
end

"Its own statements give results too, from among variables that only a stack can hold."
function mixed(int n) stackful
    body {
        int squares[n];

        for (int i = 0; i < n; i++)
            squares[i] = i * i;
        suspend C_string "first";
        for (int i = 0; i < n && yield(C_integer squares[i]); i++)
            continue;
        return C_double 0.5;
    }
end

static bool give_row(void *data, int64_t i)
{
    char *name = data;
    const float halves[] = {i / 2.0f, -i / 2.0f};

    sprintf(name, "n%d", (int)i);
    if (i == 2)
        return yield(row(i, nulldesc, i & 2, i, array(0, halves)));
    return yield(row(i, name, i & 2, 0.1, array(2, halves)));
}

function table(int64_t n) returns (i int64_t, name text, has_two bool, x float, halves float[])
        pure parallel stackful
    body { char name[32]; push(n, give_row, name); fail; }
end

static bool give_name(void *data, int64_t i)
{
    *(char *)data = (char)('0' + i);
    return yield(C_string data);
}

"Each result is in the same bytes, which from Icon are in the heap."
function rewritten(C_string buffer) returns text stackful
    body { push(3, give_name, buffer); fail; }
end

static bool give_letters(void *data, int64_t i)
{
    memset(data, 'a' + i % 26, i);
    return yield(string(i, data));
}

"Each result is in the same bytes, and is one longer. With `spoilt`, the last has a byte 255 there."
function letters(int n, int spoilt = -1) returns text parallel stackful
    body {
        char text[n];

        push(n - 1, give_letters, text);
        memset(text, 'a' + n % 26, n);
        if (spoilt >= 0)
            text[spoilt] = '\377';
        suspend string(n, text);
        fail;
    }
end

"The third result does not fit."
function narrow() returns int8_t parallel stackful
    body {
        push(2, give_number, NULL);
        if (yield(C_integer 1000) || yield(1))
            abort();
        runerr(101);
    }
end

function wrong_number() returns int8_t stackful
    body { push(1000, give_number, NULL); runerr(101); }
end

function wrong_columns() returns (a int, b int) parallel stackful
    body { char name[32]; push(3, give_row, name); fail; }
end

function wrong_elements() returns (i int64_t, name text, b bool, x float, v int32_t[]) stackful
    body { char name[32]; push(3, give_row, name); fail; }
end

static bool give_two_then_complain(TENON_UNUSED void *data, int64_t i)
{
    if (i > 2)
        errorf("item %d is bad", (int)i);
    return i <= 2 && yield(i);
}

"Its library calls back twice more after it was told to stop."
function complaining() returns int64_t parallel stackful
    body { push(9, give_two_then_complain, NULL); push(2, give_number, NULL); runerr(0); }
end

function locked_complaining() returns int64_t stackful
    body { push(9, give_two_then_complain, NULL); push(2, give_number, NULL); runerr(0); }
end

function fatal() stackful
    body { suspend C_integer 1; ffatalerr("it is all over"); }
    cleanup { __atomic_add_fetch(&cleanups_run, 1, __ATOMIC_RELAXED); }
end

static void exhaust_heap(TENON_UNUSED void *data)
{
    alcstr(NULL, (word)1 << 40);
}

static bool give_one_then_exhaust(void *data, int64_t i)
{
    return i == 1 ? yield(i) : protect(exhaust_heap, data);
}

function exhausted() returns int64_t stackful
    body { push(9, give_one_then_exhaust, NULL); push(1, give_number, NULL); runerr(0); }
end

function astray()
    body { give_number(NULL, 1); fail; }
end

function parallel_astray() returns int parallel
    body { push(3, give_number, NULL); return 1; }
end

static bool (*const unseen)(void *, int64_t) = give_number;

function unlocking() stackful
    body { suspend C_integer 0; unlocked { push(3, unseen, NULL); } fail; }
end

struct mapping {
    tenon_value function;
    bool has_erred;
};

static bool give_mapped(void *data, int64_t i)
{
    struct mapping *mapping = data;
    tenon_value held, argument, result;

    /* Only this stack has the list, through the callback and through the yield. */
    create_list(0, &held);
    MakeInt(i, &argument);
    list_put(&held, &argument);
    if ((mapping->has_erred = call_value(&mapping->function, 1, &argument, &result) != Succeeded))
        return false;
    list_put(&held, &result);
    return yield(result) && yield(ListBlk(held).slots[0]);
}

"Generates f(1), 1, f(2), 2 and so on."
function mapped(callable f, int64_t n) stackful
    body {
        struct mapping mapping = {f, false};

        push(n, give_mapped, &mapping);
        if (mapping.has_erred)
            runerr(0);
        fail;
    }
end

function applied(callable f)
    body {
        tenon_value result;

        if (call_value(&f, 0, NULL, &result) != Succeeded)
            runerr(0);
        return result;
    }
end

"Generates 0 up to `depth`, each from a generator inside the last."
function nested(int depth) stackful
    body {
        tenon_value inner;

        suspend C_integer 0;
        if (depth > 0)
            every inner := callable(nested)(C_integer depth - 1) do
                suspend C_integer IntVal(inner) + 1;
        fail;
    }
end

static int tokens_alive;

handle Token {
    int64_t number;
}
    cleanup { __atomic_sub_fetch(&tokens_alive, 1, __ATOMIC_RELAXED); }
end

function token(int64_t number) returns Token parallel
    body {
        Token made = new Token;

        __atomic_add_fetch(&tokens_alive, 1, __ATOMIC_RELAXED);
        made->number = number;
        return made;
    }
end

function tokens() returns int parallel
    body { return __atomic_load_n(&tokens_alive, __ATOMIC_RELAXED); }
end

function Token_count(Token self) returns int64_t parallel stackful
    body { push(self->number, give_number, NULL); self->number = 0; fail; }
end

function Token_locked_count(Token self) returns int64_t stackful
    body { push(self->number, give_number, NULL); self->number = 0; fail; }
end

"Only its stack has the handle that it makes."
function keeping(int64_t n) returns int64_t parallel stackful
    body {
        Token kept = new Token;

        __atomic_add_fetch(&tokens_alive, 1, __ATOMIC_RELAXED);
        for (kept->number = 1; kept->number <= n && yield(kept->number);)
            kept->number++;
        fail;
    }
end

static __attribute__((noinline)) int64_t descend(int64_t kilobytes)
{
    volatile char frame[1000] = {1};

    return kilobytes ? descend(kilobytes - 1) + frame[0] : yield(0);
}

function deep(int64_t kilobytes) returns int64_t parallel stackful
    body { return descend(kilobytes); }
end
