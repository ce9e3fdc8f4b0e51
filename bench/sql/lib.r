/* What the peers in this folder also do, each in its host's own way. */

#define add plus /* SQL reserves the word. */
#define poly polynomial
#include "kernels.r"

aggregate average(double x) returns double pure parallel
    declare { double sum; int64_t count; }
    step { sum += x; count++; }
    remove { sum -= x; count--; }
    merge { sum += other->sum; count += other->count; }
    body {
        if (!count)
            fail;
        return sum / count;
    }
end

aggregate total_of(double x) returns double pure parallel
    declare { double sum; }
    step { sum += x; }
    body { return sum; }
end
