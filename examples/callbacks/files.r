/* nftw() pushes the files under a folder into a callback. Here they are pulled, one at a time. */
#include <ftw.h>

static int visit(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)place;
    return kind == FTW_F && !yield(row(path, status->st_size));
}

"Generates the files under a folder, and their sizes. It does not follow links."
function files(C_string root) returns (path text, size int64_t) parallel stackful
    body {
        if (nftw(root, visit, 16, FTW_PHYS) < 0)
            errno2why();
        fail;
    }
end
