/* How C reaches a Stream: through its channel if it has the library's own behaviour, and otherwise
 * through its methods. */
#ifndef TENON_ICON_METHODS_H
#define TENON_ICON_METHODS_H

#include "channel.h"

enum { STREAM_READ = 1, STREAM_WRITE = 2, STREAM_SEEK = 4, STREAM_TRUNCATE = 8 };

bool is_stream(const struct descrip *value);

/* The channel of a FileStream, BufferStream or the like, or of a subclass. It may be closed.
 * Returns NULL if there is none. */
struct channel *channel_of(const struct descrip *stream);

/* The same, but NULL for a user's subclass too, whose methods must not be bypassed. */
struct channel *plain_channel_of(const struct descrip *value);

/* The first result of `stream.name(*argument)`, or of `stream.name()` if that is NULL, where Stream
 * has such a method. Gives Succeeded, Failed or Error. */
int call_method(const struct descrip *stream, const char *name, const struct descrip *argument,
                dptr result);

/* Gives the running native call to the Icon procedure with that full name, which takes `first` and
 * then `rest`. The native passes the status on at once: Error may be a request to the machine,
 * which makes the call in its place, so that the procedure is free to switch co-expressions. */
int tail_call(const char *name, struct descrip first, const struct descrip *rest, int count,
              dptr result);

#endif
