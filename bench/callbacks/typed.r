/* The workloads of lib.r with typed headers. */

#include "sum_calls.r"

handle Box { int64_t total; }
    cleanup { self->total = 0; }
end

function box(int64_t total) returns Box parallel
    body {
        Box made = new Box;

        made->total = total;
        return handle(made);
    }
end

function total(const Box b) returns int64_t parallel
    body { return b->total; }
end

function Box_add(Box self, int64_t n) returns int64_t parallel
    body { return self->total += n; }
end
