/* util.Math and util.Format. */
#include "native.ri"

#include <runtime/values/numerals.h>

#begdef NeedReal(x)
    if !cnv:C_double(x) then
        runerr(102, x)
#enddef

#begdef ReturnFinite(value)
    do {
        double answer = (value);

        if (!isfinite(answer))
            runerr(204);
        return C_double answer;
    } while (0)
#enddef

#begdef RealFunction(name, in_domain, value)
function util_Math_##name(x)
    NeedReal(x)
    body {
        if (!(in_domain))
            Drunerr(205, x);
        ReturnFinite(value);
    }
end
#enddef

RealFunction(sin, true, sin(x))
RealFunction(cos, true, cos(x))
RealFunction(tan, true, tan(x))
RealFunction(asin, fabs(x) <= 1, asin(x))
RealFunction(acos, fabs(x) <= 1, acos(x))
RealFunction(exp, true, exp(x))
RealFunction(sqrt, x >= 0, sqrt(x))
RealFunction(dtor, true, x * M_PI / 180)
RealFunction(rtod, true, x * 180 / M_PI)

function util_Math_atan(y, x)
    NeedReal(y)
    if !def:C_double(x, 1.0) then
        runerr(102, x)
    body {
        return C_double atan2(y, x);
    }
end

function util_Math_log(x, base)
    NeedReal(x)
    if !def:C_double(base, M_E) then
        runerr(102, base)
    body {
        if (x <= 0)
            Drunerr(205, x);
        if (base <= 1)
            Drunerr(205, base);
        ReturnFinite(base == M_E ? log(x) : log(x) / log(base));
    }
end

function util_digits_of(n, radix)
    NeedInteger(radix)
    body {
        tenon_format_integer(&n, (int)radix, &n);
        return n;
    }
end
