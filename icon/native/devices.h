/* The devices that a channel can be over. */
#ifndef TENON_ICON_DEVICES_H
#define TENON_ICON_DEVICES_H

#include "channel.h"

/* These work on the channel's `descriptor`, `below` and `stream`. */
extern const struct device descriptor_device, layer_device, icon_stream_device;

/* Sets &why from errno, which it leaves alone, and gives Failed. */
int system_failure(void);

/* Makes an unbuffered channel that owns the descriptor which `opener` returns. If the process has
 * run out of them, dropped streams are collected first. Returns NULL, with &why set, on failure. */
struct channel *open_channel(const char *name, int (*opener)(void *data), void *data);

/* A descriptor has one owner, which closes it. An earlier owner, but for a standard stream, is left
 * closed. */
void own_descriptor(struct channel *channel, int descriptor);
void disown_descriptor(struct channel *channel);

/* Closes the owners of descriptors from `first` on. */
void close_channels_from(word first);

/* No read is for more than this, so that a careless limit does not take all memory. */
enum { MOST_AT_ONCE = 64 * 1024 * 1024 };

/* The channel of descriptor 0, 1 or 2. */
struct channel *standard_channel(int descriptor);

/* Returns the errno of the first write to standard output that ever failed, or 0. */
int flush_stdout(void);

/* The same, and gives standard input's unused bytes back, for the next process to read. */
int flush_standard_streams(void);

/* A plugin may print to stderr, without a flush of stdout first. From now on, standard output does
 * not wait if the two are the same file. */
void expect_foreign_output(void);

#endif
