/* The workloads of drive.js. peer.c does the same work. */

#include "kernels.r"
#include "sum_calls.r"

function old_add(C_integer a, C_integer b)
    body { return C_integer a + b; }
end

function last_byte(bytes b[n]) returns int pure parallel
    body { return n ? b[n - 1] : 0; }
end

function impure_count_to(int64_t n) returns int64_t parallel
    body {
        for (int64_t i = 1; i <= n; i++)
            suspend i;
        fail;
    }
end

function words(text s[n]) returns text pure parallel
    body {
        for (size_t start = 0, i = 0; i < n; i++)
            if (s[i] == ' ') {
                suspend string(i - start, s + start);
                start = i + 1;
            }
        fail;
    }
end

function squares(C_integer n)
    body {
        struct descrip list, item;
        create_list(n, &list);
        for (word i = 0; i < n; i++) {
            MakeInt(i * i, &item);
            list_put(&list, &item);
        }
        return list;
    }
end

handle Counter { int64_t count; } end

function counter() returns Counter constructor parallel
    body { Counter made = new Counter; return handle(made); }
end

function Counter_bump(Counter self) returns int64_t parallel
    body { return ++self->count; }
end

function longest_collatz(int64_t last) returns int64_t pure parallel
    body {
        int64_t longest = 0;

        for (int64_t first = 1; first <= last; first++) {
            int64_t steps = 0;

            for (int64_t n = first; n > 1; steps++)
                n = n & 1 ? 3 * n + 1 : n >> 1;
            longest = Max(steps, longest);
        }
        return longest;
    }
end
