/* What takes Cython least to import, since it has no generator or array. */

function hypotenuse(double a, double b) returns double pure parallel
    body { return __builtin_sqrt(a * a + b * b); }
end

handle Total { int64_t sum; } end

function total() returns Total constructor parallel
    body { Total made = new Total; return handle(made); }
end

function Total_add(Total self, int64_t n) returns int64_t parallel
    body { return self->sum += n; }
end
