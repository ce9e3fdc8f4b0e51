/* Callbacks and handles. peer_lua.c and peer_python.c do the same work. */

function sum_calls(f, C_integer n)
    body {
        struct descrip argument, result;
        word sum = 0;
        for (word i = 1; i <= n; i++) {
            MakeInt(i, &argument);
            if (call_value(&f, 1, &argument, &result) != Succeeded || !IsCInteger(result))
                runerr(101, f);
            sum += IntVal(result);
        }
        return C_integer sum;
    }
end

function sum_results(f, n)
    body {
        struct descrip result;
        word sum = 0;
        every result := f(n) do {
            if (!IsCInteger(result))
                runerr(101, result);
            sum += IntVal(result);
        }
        return C_integer sum;
    }
end

static word cleanups;

handle Box { word total; }
    cleanup { cleanups++; }
end

function box(C_integer total)
    body {
        Box made = new Box;
        made->total = total;
        return handle(made);
    }
end

function total(Box b)
    body { return C_integer b->total; }
end

function Box_add(Box self, C_integer n)
    body { return C_integer self->total += n; }
end
