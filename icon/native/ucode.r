/* The one native method of Object Icon's package parser, which reads that system's .u files. */
#include "native.ri"

"The signed integer that these bytes hold, the least significant first."
function parser_UReader_raw_convert(bytes)
    NeedString(bytes)
    body {
        word length = StrLen(bytes), value;

        if (length < 1 || length > (word)sizeof value)
            runerr(205, bytes);
        value = ((unsigned char)StrLoc(bytes)[--length] ^ 0x80) - 0x80;
        while (length > 0)
            value = value * 256 + (unsigned char)StrLoc(bytes)[--length];
        return C_integer value;
    }
end
