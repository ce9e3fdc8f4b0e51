/* One of many packages in a process. NUMBER tells them apart, and with HEAP it uses the heap. */
handle Box_NUMBER { int64_t held; } end

/* The runtime and the hosts have private names like these. */
int listener = NUMBER, wording = 1;

function box_NUMBER(int64_t n) returns Box_NUMBER parallel
    body {
        Box_NUMBER made = new Box_NUMBER;

        made->held = n * wording + listener;
        return made;
    }
end

function unbox_NUMBER(Box_NUMBER box) returns int64_t parallel
    body { return box->held; }
end

function upto_NUMBER(int64_t n) returns int64_t pure parallel
    body {
        for (int64_t i = 1; i <= n; i++)
            suspend i;
        fail;
    }
end

#ifdef HEAP
function churn_NUMBER(C_integer n)
    body {
        struct descrip kept, item;

        create_list(0, &kept);
        for (word i = 0; i < n; i++) {
            cstr2string("a string that fills the heap", &item);
            list_put(&kept, &item);
        }
        return C_integer ListBlk(kept).size;
    }
end

function through_NUMBER(f, x)
    body {
        struct descrip result;

        every result := f(x) do
            return result;
        fail;
    }
end
#endif
