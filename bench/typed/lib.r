#include "kernels.r"

function hypotenuse(double a, double b) returns double pure parallel
    body { return __builtin_sqrt(a * a + b * b); }
end

function dot(const float a[n], const float b[n]) returns double pure parallel
    body {
        double sum = 0;

        for (size_t i = 0; i < n; i++)
            sum += a[i] * b[i];
        return sum;
    }
end

handle Total { int64_t sum; } end

function total() returns Total constructor parallel
    body { Total made = new Total; return handle(made); }
end

function Total_add(Total self, int64_t n) returns int64_t parallel
    body { return self->sum += n; }
end
