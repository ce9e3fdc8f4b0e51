/* The dirty channels: those that hold output, or a loss of output that has not been reported. Each
 * is written back in the end: when it is collected, or when the program finishes. */
#ifndef TENON_ICON_WRITEBACK_H
#define TENON_ICON_WRITEBACK_H

#include "channel.h"

/* Each may be called whether or not the channel is dirty. */
void mark_dirty(struct channel *channel);
void mark_clean(struct channel *channel);

/* Flushes for a program that is no longer listening: what is lost is reported on stderr. */
void write_back(struct channel *channel);

/* Flushes the buffers that write to `channel`, which is about to be closed. */
void write_back_above(const struct channel *channel);

/* A buffer over a user's stream cannot be flushed by the collector, which may have closed that
 * stream's own files first, so it is pinned while it is dirty. These flush all such buffers:
 * always, and only if there are many. Call them where Icon code may run. */
void flush_pinned(void);
void limit_pinned(void);

#endif
