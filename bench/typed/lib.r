#include "kernels.r"
#include "scalars.r"

function dot(const float a[n], const float b[n]) returns double pure parallel
    body {
        double sum = 0;

        for (size_t i = 0; i < n; i++)
            sum += a[i] * b[i];
        return sum;
    }
end

function fnv(bytes b[n]) returns uint32_t pure parallel
    body {
        uint32_t hash = 2166136261;

        for (size_t i = 0; i < n; i++)
            hash = (hash ^ b[i]) * 16777619;
        return hash;
    }
end
