/* Compression, checksums and gzip files, through zlib. */
#define ZLIB_CONST
#include <fcntl.h>
#include <zlib.h>

#use "common.lib"

#passthru #ifdef O_BINARY
#passthru #define READ_PRIVATELY (O_RDONLY | O_BINARY | O_NOINHERIT)
#passthru #else
#passthru #define READ_PRIVATELY (O_RDONLY | O_CLOEXEC)
#passthru #endif

enum { ZLIB_FORMAT = MAX_WBITS, GZIP_FORMAT = MAX_WBITS + 16, EITHER_FORMAT = MAX_WBITS + 32 };
enum { CHUNK = 64 << 10 };

/* zlib counts in 32 bits, so it is given a long input or output a piece at a time. */
static uInt piece(const void *start, const void *end)
{
    return (uInt)Min((size_t)((const char *)end - (const char *)start), UINT_MAX);
}

/* The most that so many bytes can become. */
static size_t compressed_bound(z_stream *stream, size_t length)
{
    enum { GIGABYTE = 1 << 30 };

    return length / GIGABYTE * deflateBound(stream, GIGABYTE) +
           deflateBound(stream, (uLong)(length % GIGABYTE));
}

/* Compressed streams that follow one another, which are one file, as they are to gunzip. */
struct members {
    z_stream stream;
    bool between; /* One has ended, and the next has not begun. */
};

/* Expands some of the input up to `end`. Gives Z_OK, Z_BUF_ERROR once more input is needed, or
 * another of zlib's errors. */
static int expand(struct members *members, const char *end, struct bytes *out)
{
    z_stream *stream = &members->stream;

    if (members->between) {
        /* Tapes and block devices pad with zeros, with which no stream begins. */
        while ((const char *)stream->next_in < end && *stream->next_in == 0)
            stream->next_in++;
        if ((const char *)stream->next_in == end)
            return Z_BUF_ERROR;
        inflateReset(stream);
    }
    if (!(stream->next_out = (Bytef *)make_room(out, CHUNK)))
        return Z_MEM_ERROR;
    stream->avail_in = piece(stream->next_in, end);
    stream->avail_out = CHUNK;

    int code = inflate(stream, Z_NO_FLUSH);

    out->length += CHUNK - stream->avail_out;
    members->between = code == Z_STREAM_END;
    return members->between ? Z_OK : code;
}

/* What is wrong if expand() ends with `code`, and there is no more input; NULL if nothing is. */
static const char *damage(const struct members *members, int code)
{
    if (code == Z_BUF_ERROR)
        return members->between ? NULL : "the compressed data is cut short";
    return members->stream.msg ? members->stream.msg : zError(code);
}

#begdef Compressor(name, format)
function name(bytes data[n], int level = 6) returns bytes pure parallel
    declare { z_stream stream; }
    body {
        if (level < 0 || level > 9)
            Raise("The level must be from 0 to 9, not %d", level);

        int code = deflateInit2(&stream, level, Z_DEFLATED, format, 8, Z_DEFAULT_STRATEGY);
        size_t room = code == Z_OK ? compressed_bound(&stream, n) : 0;
        uint8_t *out = result_space(room);

        for (stream.next_in = data, stream.next_out = out; code == Z_OK;) {
            stream.avail_in = piece(stream.next_in, data + n);
            stream.avail_out = piece(stream.next_out, out + room);
            code = deflate(&stream, stream.avail_in < UINT_MAX ? Z_FINISH : Z_NO_FLUSH);
        }
        if (code != Z_STREAM_END)
            Raise("%s", zError(code));
        return string(stream.next_out - out, out);
    }
    cleanup { deflateEnd(&stream); }
end
#enddef

"Compresses `data` in zlib's format, at a level from 0 to 9."
Compressor(compress, ZLIB_FORMAT)

"Compresses `data` as the contents of a .gz file."
Compressor(gzip, GZIP_FORMAT)

"Expands data in zlib's or gzip's format. More than `limit` bytes of result is an error."
function uncompress(bytes data[n], size_t limit = 1073741824) returns bytes pure parallel
    declare { struct members members; struct bytes out; }
    body {
        int code = inflateInit2(&members.stream, EITHER_FORMAT);

        members.stream.next_in = data;
        while (code == Z_OK) {
            code = expand(&members, (const char *)data + n, &out);
            if (out.length > limit)
                Raise("The data expands to more than the limit of %zu bytes", limit);
        }
        if (damage(&members, code))
            Raise("Cannot uncompress the data: %s", damage(&members, code));
        return string(out.length, out.start);
    }
    cleanup {
        inflateEnd(&members.stream);
        free(out.start);
    }
end

"The CRC-32 of `data`. To checksum in pieces, pass each result as the next `start`."
function crc32(bytes data[n], uint32_t start = 0) returns uint32_t pure parallel
    body { return n == 0 ? start : crc32_z(start, data, n); }
end

/* A .gz file or a plain one, being read. gzread() will not do: it drops whatever follows padding or
 * a damaged header, and some releases take a file that is cut short for a whole one. */
struct reader {
    int descriptor;
    bool is_open, is_gzip, ended;
    const char *problem; /* Why it ended too soon, if it did, unless `system_error` says. */
    int system_error;
    struct members members;
    struct bytes input, text;
};

/* Appends what the file has ready, which from a pipe may be little. Returns false if nothing. */
static bool read_more(struct reader *reader, struct bytes *into)
{
    char *room = make_room(into, CHUNK);
    ssize_t count = -1;

    while (room && (count = read(reader->descriptor, room, CHUNK)) < 0 && errno == EINTR)
        continue;
    if (count < 0)
        reader->system_error = room ? errno : ENOMEM;
    if (count > 0)
        into->length += (size_t)count;
    reader->ended = count <= 0;
    return count > 0;
}

/* Opens the file, and reads enough to tell which kind it is. */
static void start_reading(struct reader *reader, const char *path)
{
    struct bytes *text = &reader->text;

    reader->descriptor = open(path, READ_PRIVATELY);
    if (!(reader->is_open = reader->descriptor >= 0)) {
        reader->system_error = errno;
        reader->ended = true;
        return;
    }
    while (read_more(reader, text) && text->length == 1 && text->start[0] == '\x1F')
        continue;
    if (text->length == 0 || memcmp(text->start, "\x1F\x8B", Min(text->length, 2)) != 0)
        return;

    int code = inflateInit2(&reader->members.stream, GZIP_FORMAT);

    reader->is_gzip = true;
    reader->input = *text;
    *text = (struct bytes){0};
    reader->members.stream.next_in = (const Bytef *)reader->input.start;
    if (code != Z_OK || reader->ended) {
        reader->problem = damage(&reader->members, code == Z_OK ? Z_BUF_ERROR : code);
        reader->ended = true;
    }
}

/* Takes one step toward more text, or the end. */
static void advance(struct reader *reader)
{
    struct bytes *input = &reader->input;

    if (!reader->is_gzip) {
        read_more(reader, &reader->text);
        return;
    }

    int code = expand(&reader->members, input->start + input->length, &reader->text);

    if (code == Z_BUF_ERROR) {
        input->length = 0;
        if (read_more(reader, input))
            code = Z_OK;
        reader->members.stream.next_in = (const Bytef *)input->start;
    }
    if (code != Z_OK) {
        reader->problem = damage(&reader->members, code);
        reader->ended = true;
    }
}

static void stop_reading(struct reader *reader)
{
    if (reader->is_open)
        close(reader->descriptor);
    inflateEnd(&reader->members.stream);
    free(reader->input.start);
    free(reader->text.start);
}

struct line {
    const char *start;
    size_t length;
};

/* A line without its line ending and, if it is the first, without a byte order mark. */
static struct line trimmed(const struct bytes *text, size_t from, size_t to, bool is_first)
{
    if (is_first && to - from >= 3 && memcmp(text->start + from, "\xEF\xBB\xBF", 3) == 0)
        from += 3;
    if (to > from && text->start[to - 1] == '\r')
        to--;
    return (struct line){text->start + from, to - from};
}

/* `waiting` is what goes before a block that may wait for the file. */
#begdef LineReader(name, promise, waiting)
function name(C_string path, size_t limit = 1073741824) returns text promise
    declare { struct reader reader; }
    body {
        struct bytes *text = &reader.text;
        struct line line;
        size_t searched = 0;
        bool is_first = true;

        waiting { start_reading(&reader, path); }
        for (;;) {
            size_t from = 0;

            for (const char *newline;
                 searched < text->length &&
                 (newline = memchr(text->start + searched, '\n', text->length - searched));
                 is_first = false) {
                line = trimmed(text, from, (size_t)(newline - text->start), is_first);
                from = searched = (size_t)(newline - text->start) + 1;
                CheckLength(line);
                suspend string(line.length, line.start);
            }
            searched = text->length -= from;
            if (from > 0)
                memmove(text->start, text->start + from, text->length);
            line = trimmed(text, 0, text->length, is_first);
            if (text->length > 2) /* Or else it may be the start of a byte order mark. */
                CheckLength(line);
            if (reader.ended)
                break;
            waiting { advance(&reader); }
        }
        errno = reader.system_error;
        if (reader.system_error || reader.problem)
            Raise("%s: %s", path, reader.system_error ? get_system_error() : reader.problem);
        CheckLength(line);
        if (line.length > 0)
            return string(line.length, line.start);
        fail;
    }
    cleanup { stop_reading(&reader); }
end
#enddef

#define CheckLength(line)       \
    if ((line).length > limit) \
    Raise("%s: a line is longer than the limit of %zu bytes", path, limit)

/* Were it parallel, Python would give up the GIL for every line, and not just for each read. */
"Generates the lines of a .gz file, or of a plain one, without their line endings. A line of more "
"than `limit` bytes is an error."
LineReader(lines, , unlocked)

"The same as `lines`, for a host that reads many files at once, on threads of its own."
LineReader(parallel_lines, parallel, )
