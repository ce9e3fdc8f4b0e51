/* The operations on whole files that are the same on every system. A reader of a file that is being
 * replaced sees all of the old one or all of the new. */
#include "platform/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/interrupt.h"
#include "platform/memory.h"
#include "platform/path.h"
#include "platform/process.h"

/* Reading the whole of a file, which may be a pipe and so have no known size. */

static char *discard(char *bytes, int cause)
{
    free(bytes);
    errno = cause;
    return NULL;
}

enum { WORTH_PREPARING = 32 * 1024 };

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
        if (used == 0 && expected > WORTH_PREPARING)
            platform_prepare_memory(bytes, expected);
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

/* Replacing a file, by writing a new one beside it and renaming that. */

static bool create_beside(struct replacement *replacement, enum file_mode mode)
{
    const char *path = replacement->path;
    int folder = (int)(platform_base_name(path) - path);
    size_t size = (size_t)folder + 48;
    unsigned attempt = 0;

    if (!(replacement->temporary = malloc(size)))
        return false;
    platform_hold_interrupts();
    do {
        snprintf(replacement->temporary, size, "%.*s.tenon-%ld-%u", folder, path,
                 platform_process_id(), attempt++);
        replacement->stream = platform_create(replacement->temporary, mode);
    } while (!replacement->stream && errno == EEXIST);
    return replacement->stream != NULL;
}

bool platform_begin_replacement(struct replacement *replacement, const char *path,
                                enum file_mode mode)
{
    struct file_status status;
    bool exists = platform_file_status(path, &status);

    *replacement = (struct replacement){0};
    if (exists && status.kind != FILE_KIND_REGULAR)
        return (replacement->stream = platform_open(path, "wb")) != NULL;

    /* A symbolic link stays one: it is the file behind it that changes. */
    replacement->path = exists ? platform_real_path(path) : strdup(path);
    return (replacement->path && create_beside(replacement, mode)) ||
           platform_end_replacement(replacement, false);
}

bool platform_end_replacement(struct replacement *replacement, bool keep)
{
    bool has_temporary = replacement->stream && replacement->temporary;
    int cause = errno;
    bool closed = replacement->stream && fclose(replacement->stream) == 0;
    bool replaced = keep && closed &&
                    (!has_temporary || platform_rename(replacement->temporary, replacement->path));

    cause = keep ? errno : cause;
    if (has_temporary && !replaced)
        platform_remove(replacement->temporary);
    if (replacement->temporary)
        platform_release_interrupts();
    free(replacement->temporary);
    free(replacement->path);
    *replacement = (struct replacement){0};
    errno = cause;
    return replaced;
}

bool platform_replace_file(const char *path, const void *bytes, size_t length, enum file_mode mode)
{
    struct replacement replacement;

    if (!platform_begin_replacement(&replacement, path, mode))
        return false;
    return platform_end_replacement(
        &replacement, length == 0 || fwrite(bytes, length, 1, replacement.stream) == 1);
}

bool platform_same_file(const char *first, const char *second)
{
    struct file_status a;
    struct file_status b;

    return platform_file_status(first, &a) && platform_file_status(second, &b) &&
           file_is_same(&a, &b);
}
