/* The workloads of lib.r with typed headers. */

#include "kernels.r"

function words(bytes s[n]) returns bytes pure parallel
    body {
        for (size_t i = 0; i < n;) {
            while (i < n && s[i] == ' ')
                ++i;

            size_t start = i;

            while (i < n && s[i] != ' ')
                ++i;
            if (i > start)
                suspend string(i - start, (const char *)s + start);
        }
        fail;
    }
end

function squares(size_t n) returns int64_t[] pure parallel
    body {
        int64_t *out = result_space(n);

        for (size_t i = 0; i < n; ++i)
            out[i] = i * i;
        return array(n, out);
    }
end

handle Counter { int64_t count; } end

function counter() returns Counter constructor parallel
    body { Counter made = new Counter; return handle(made); }
end

function Counter_bump(Counter self) returns int64_t parallel
    body { return ++self->count; }
end
