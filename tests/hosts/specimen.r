/* The plugin that every host's tests load. */
static int open_resources;

"Adds two integers."
function plus(C_integer a, C_integer b = 1) pure
    body { return C_integer a + b; }
end

"Returns its argument."
function same(x) pure
    body { return x; }
end

function toggle(flag on = yesdesc) pure
    body { return C_string is:null(on) ? "off" : "on"; }
end

"Counts characters, or the bytes of what is not text."
function width(string_or_ucs s) pure
    body { return C_integer is:ucs(s) ? UcsBlk(s).length : StrLen(s); }
end

function spelt(string s = "unsaid") pure
    body { return s; }
end

function listed(list items) pure
    body { return items; }
end

function pair(x) pure
    body {
        struct descrip both;
        C_to_list(&both, "pp", &x, &x);
        return both;
    }
end

function misshapen() returns (a, b)
    body { return C_integer 1; }
end

function misshapen_rows() returns (a, b)
    body { suspend C_integer 1; fail; }
end

function raw(string s) returns bytes
    body { return s; }
end

function power(integer base, integer exponent)
    body {
        struct descrip result;
        if (bigpow(&base, &exponent, &result) == Error)
            runerr(0);
        return result;
    }
end

function count(args[n])
    body { return C_integer n; }
end

function each(args[n])
    body {
        for (int i = 0; i < n; i++)
            suspend args[i];
        fail;
    }
end

"Counts the calls that have been made to it."
function serial()
    body {
        static word issued;
        return C_integer ++issued;
    }
end

"Counts the generators and handles that have not been cleaned up."
function unfinished()
    body { return C_integer open_resources; }
end

"Generates the integers from `from` to `to`."
function span(C_integer from, C_integer to = 3) pure
    declare { int started; }
    body {
        open_resources += started = 1;
        for (word i = from; i <= to; i++)
            suspend C_integer i;
        fail;
    }
    cleanup { open_resources -= started; }
end

"Generates each word of `s`, with its position."
function located(string s) returns (position, word text)
    body {
        for (word i = 0, start = 0; i <= StrLen(s); i++) {
            if (i < StrLen(s) && StrLoc(s)[i] != ' ')
                continue;
            if (i > start) {
                struct descrip row, part;
                MakeStr(StrLoc(s) + start, i - start, &part);
                C_to_list(&row, "wp", start + 1, &part);
                suspend row;
            }
            start = i + 1;
        }
        fail;
    }
end

#begdef EndAs(how)
    if (strcmp(how, "reason") == 0)
        LitWhy("out of luck");
    else if (strcmp(how, "error") == 0)
        Irunerr(205, 7);
    else if (strcmp(how, "fatal") == 0)
        ffatalerr("beyond saving");
    fail;
#enddef

function refuse(C_string how)
    body { EndAs(how) }
end

function one_then(C_string how)
    declare { int started; }
    body {
        open_resources += started = 1;
        suspend C_integer 1;
        EndAs(how)
    }
    cleanup { open_resources -= started; }
end

function untidy()
    body { suspend C_integer 1; fail; }
    cleanup { ffatalerr("cannot flush"); }
end

"A list of a list of ... an empty list. With no depth, a list that holds itself."
function nest(C_integer depth = 0)
    body {
        struct descrip inner, outer;
        create_list(1, &inner);
        if (depth == 0)
            list_put(&inner, &inner);
        for (; depth > 1; depth--, inner = outer)
            C_to_list(&outer, "p", &inner);
        return inner;
    }
end

function assortment()
    body {
        static const char *const fields[] = {"x", "y"};
        struct descrip table, set, point, key;
        create_table(0, 0, &table);
        create_set(0, 0, &set);
        set_insert(&set, &onedesc);
        create_constructor("point", 2, fields, &point);
        create_record(&point, &point);
        C_to_record(&point, "fs", 0.5, "a\"\n");
        LitStr("set", &key);
        table_insert(&table, &key, &set, 1);
        LitStr("point", &key);
        table_insert(&table, &key, &point, 1);
        return table;
    }
end

function sizes(table t, set s)
    body { return C_integer 10 * TableBlk(t).size + SetBlk(s).size; }
end

function apply(f, args[n])
    body {
        struct descrip result;
        int status = call_value(&f, n, args, &result);
        if (status == Error)
            runerr(0);
        if (status == Failed)
            fail;
        return result;
    }
end

function results_of(f, x)
    body {
        struct descrip result;
        every result := f(x) do
            suspend result;
        fail;
    }
end

"A running total."
handle Tally { word total; }
    cleanup { open_resources--; }
end

function tally(C_integer start = 0)
    body {
        Tally made = new Tally;
        made->total = start;
        open_resources++;
        return handle(made);
    }
end

function Tally_add(Tally self, C_integer n)
    body { return C_integer self->total += n; }
end

function Tally_upto(Tally self)
    body {
        for (word i = 1; i <= self->total; i++)
            suspend C_integer i;
        fail;
    }
end

handle Ballast { struct descrip load; } end

"A handle that keeps its argument alive."
function ballast(load)
    body {
        Ballast made = new Ballast;
        made->load = load;
        return handle(made);
    }
end

handle Scratch { FILE *file; }
    cleanup { if (self->file) fclose(self->file); }
end

"A handle that owns a file descriptor."
function scratch()
    body {
        Scratch made = new Scratch;
        if (!(made->file = tmpfile())) {
            errno2why();
            fail;
        }
        return handle(made);
    }
end

function Counter_bump(self)
    body {
        dptr count = c_get_instance_data(&self, (dptr)&ptrf, NULL);
        MakeInt(IntVal(*count) + 1, count);
        return *count;
    }
end
