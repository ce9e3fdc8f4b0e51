/* Operations that look at a variable, or pass it on, without assigning to it. */
#include <builtins/variable_image.h>

".x: the value of x, and not a variable."
function op_value(x)
    body {
        return x;
    }
end

"/x: x, if its value is &null."
function op_null(underef x -> value)
    body {
        if (!is:null(value))
            fail;
        return x;
    }
end

"\\x: x, if its value is not &null."
function op_nonnull(underef x -> value)
    body {
        if (is:null(value))
            fail;
        return x;
    }
end

"a & b: b."
function op_conjunction(underef a, underef b)
    body {
        return b;
    }
end

"Generates x without end, as a variable if it is one."
function echo(underef x)
    body {
        for (;;)
            suspend x;
    }
end

"x, if it is a variable."
function variable(underef x)
    body {
        if (!is:variable(x))
            fail;
        return x;
    }
end

"Says which variable x is, such as \"local n\" or \"list#1(3)[2]\"."
function vimage(underef x)
    if !is:variable(x) then
        runerr(111, x)
    body {
        return icon_variable_image(x);
    }
end
