/* All that libtenon.dll has of its own. Windows would look for the target of a forwarded export by
 * the program's search path; as an import, it is found in the same way as libtenon.dll was. */
#include <tenon/api.h>

extern TENON_IMPORT const struct tenon_table tenon_the_table;

const void *forwarder_anchor(void)
{
    return &tenon_the_table;
}
