/* Reads the whole of a file, which may be a pipe and so have no known size. */
#include "platform/file.h"

#include <errno.h>
#include <stdlib.h>

static char *discard(char *bytes, int cause)
{
    free(bytes);
    errno = cause;
    return NULL;
}

static char *read_expecting(FILE *stream, size_t expected, size_t limit, size_t *length)
{
    char *bytes = NULL;
    size_t used = 0;

    for (size_t capacity = expected + 8192;;
         capacity = capacity > limit / 2 ? limit + 1 : capacity * 2) {
        char *grown = realloc(bytes, capacity);

        if (!grown)
            return discard(bytes, ENOMEM);
        bytes = grown;
        used += fread(bytes + used, 1, capacity - used, stream);
        if (ferror(stream))
            return discard(bytes, errno);
        if (used > limit)
            return discard(bytes, EFBIG);
        if (used < capacity)
            break;
    }
    bytes[used] = '\0';
    *length = used;
    return bytes;
}

char *platform_read_stream(FILE *stream, size_t limit, size_t *length)
{
    return read_expecting(stream, 0, limit, length);
}

char *platform_read_file(const char *path, size_t limit, size_t *length)
{
    struct file_status status = {0};

    if (platform_file_status(path, &status) && status.size > limit)
        return discard(NULL, EFBIG);

    FILE *stream = platform_open(path, "rb");
    if (!stream)
        return NULL;

    char *bytes = read_expecting(stream, (size_t)status.size, limit, length);
    int cause = errno;
    fclose(stream);
    errno = cause;
    return bytes;
}
